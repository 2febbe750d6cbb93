package checks

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"assay/agents"
	"assay/agents/locate"
	"assay/pipeline/evidence"
	"assay/pipeline/lang/testfile"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree/patch"
)

// Tester is the model that writes tests. It is shown Home, and never an implementer's code.
type Tester interface {
	WriteTest(order agents.TestOrder) (agents.Test, error)
	UpdateTest(order agents.UpdateOrder) (agents.Test, error)
}

// Runner runs things on the base.
type Runner interface {
	// HasTest reports whether the base has a test whose name contains this one.
	HasTest(name string) bool
	// Try gives the checks' results.
	Try(checks []evidence.Check) (evidence.Results, error)
	// Format gives a file's text after a command has rewritten it.
	Format(file patch.File, command string) (string, error)
}

// Maker makes the checks of one stage.
type Maker struct {
	Layer
	// Index is of Home.
	Index  *locate.Index
	Runner Runner
	// Tester is nil when there is no model. It writes a test for each criterion that has no check,
	// with WritesNamed each that a command names and the base lacks, and it updates the Released tests.
	Tester      Tester
	WritesNamed bool
	Released    []string
	// Judged is what a commit under judgement says of itself.
	Judged Commit
}

// Make gives each criterion its checks, runs the new ones on the base, and
// freezes them all. Checks that have not changed keep their results.
func (m Maker) Make() (run.Event, error) {
	event := run.Event{Frozen: &run.Frozen{Replaced: m.Judged.exampleFiles(m.Layer)}, Ended: &run.Ending{}}
	m.State.Frozen.Replaced = event.Frozen.Replaced
	names := newNames(m.Layer)
	writing := newWriting(m, names, &event)
	checks := m.exampleChecks(names)
	for _, criterion := range m.State.Contract.Criteria {
		if criterion.Blocked != "" || m.State.Plan != nil && slices.Contains(m.State.Plan.Deferred, criterion.ID) {
			continue
		}
		more, err := m.otherChecks(criterion, writing)
		if err != nil {
			return event, err
		}
		checks = append(checks, more...)
	}
	writing.settleWhole(checks)
	var err error
	if event.Frozen.Updated, event.Ended.Fallback, err = m.updateReleased(); err != nil {
		return event, err
	}
	if event.Frozen.Formatted, err = m.formatExamples(checks); err != nil {
		return event, err
	}
	if err = m.freeze(checks); err == nil {
		err = writing.correct(checks)
	}
	event.Frozen.Checks = checks
	if unusable := len(evidence.Only(checks, func(c evidence.Check) bool { return !c.IsUsable() && c.Origin == evidence.FromModel })); unusable > 0 && m.Tester != nil {
		event.Ended.Fallback = fmt.Sprintf("the tester gave no usable test for %d of the criteria", unusable)
	}
	event.Ended.Note = fmt.Sprintf("%s, %d red on the base", english.Plural(len(checks), "check", ""), len(evidence.Only(checks, evidence.Check.WasRed)))
	return event, err
}

// otherChecks makes a criterion's checks that are not examples.
func (m Maker) otherChecks(criterion specs.Criterion, writing *writing) ([]evidence.Check, error) {
	var checks []evidence.Check
	own := evidence.Check{Criterion: criterion.ID, Origin: evidence.FromSpec}
	if len(criterion.Console) > 0 {
		console := own
		console.Kind, console.Console = evidence.Console, criterion.Console
		checks = append(checks, console)
	}
	if criterion.Check == specs.CheckNone || m.namesMissingTest(criterion.Command) {
		written, ok, err := writing.test(criterion)
		if ok || err != nil {
			return append(checks, written), err
		}
	}
	if ref, missing := m.missingOtherTest(criterion); missing {
		written, ok, err := writing.wholeTest(criterion, ref)
		if ok || err != nil {
			return append(checks, written), err
		}
	}
	if criterion.Command != "" {
		own.Kind, own.Command = evidence.Command, criterion.Command
		checks = append(checks, own)
	}
	return checks, nil
}

// namesMissingTest reports whether a command selects a test, or a file of tests, that the base lacks.
func (m Maker) namesMissingTest(command string) bool {
	if ref, named := m.Project.NamedTest(command); named {
		return !m.Runner.HasTest(ref.Name)
	}
	file, named := m.Project.NamedFile(command)
	_, onBase := read(m.Base, file)
	return named && !onBase
}

// freeze gives each check its ID, and its result on the base if it has none.
func (m Maker) freeze(checks []evidence.Check) error {
	for i := range checks {
		checks[i].ID = idOf(checks[i], m.State.Contract)
		if old := slices.IndexFunc(m.State.Frozen.Checks, func(c evidence.Check) bool { return c.ID == checks[i].ID }); old >= 0 && checks[i].Base == nil {
			checks[i].Base = m.State.Frozen.Checks[old].Base
		}
	}
	if m.Base == nil {
		return nil
	}
	found, err := m.Runner.Try(evidence.Only(checks, func(c evidence.Check) bool { return c.Base == nil && c.IsUsable() }))
	for i, check := range checks {
		if result, ok := found[check.ID]; ok {
			checks[i].Base = &result
		}
	}
	return err
}

// idOf derives an ID from all that a check demands.
func idOf(check evidence.Check, contract specs.Contract) string {
	criterion, _ := contract.Criterion(check.Criterion)
	content := fmt.Sprintf("%q %q %q %q %v", check.Command, check.Console, check.Source, check.Target, criterion.Examples)
	return fmt.Sprintf("%s/%s/%.8s", check.Criterion, check.Kind, digest(content))
}

// formatExamples has the project's formatter write each test of examples, and keeps what it changed.
func (m Maker) formatExamples(checks []evidence.Check) (map[string]string, error) {
	formatted := map[string]string{}
	maps.Copy(formatted, m.State.Frozen.Formatted)
	m.State.Frozen.Formatted = nil
	seen := map[evidence.TestID]bool{}
	for _, check := range evidence.Only(checks, evidence.Check.IsExample) {
		test := evidence.TestID{File: check.File, Name: check.Test}
		if seen[test] {
			continue
		}
		seen[test] = true
		source, err := m.sourceOf(check, checks)
		if _, done := formatted[digest(source)]; done || err != nil || m.writer(check.Target, check.File).Formatter() == "" {
			continue
		}
		if formatted[digest(source)], err = m.format(check.Target, check.File, check.Test, source); err != nil {
			return nil, err
		}
	}
	return formatted, nil
}

// format runs the project's formatter on a fragment alone, so that no old line changes.
// A formatter that is missing or fails leaves it as it is.
func (m Maker) format(target, path, name, source string) (string, error) {
	command := m.writer(target, path).Formatter()
	if command == "" {
		return source, nil
	}
	text, err := m.Runner.Format(patch.File{Path: path, Text: source}, command)
	if file, _ := testfile.Read(path, text); err != nil || file.TestText(name) == "" {
		return source, err
	}
	return text, nil
}
