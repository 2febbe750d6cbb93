package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/trial"
	"assay/worktree/patch"
)

// candidate is a state of the implementer's files, and how it fared.
type candidate struct {
	files []patch.File
	trial.Screening
}

// workbench measures the implementer's edits as they come, and keeps the best state that it has seen.
type workbench struct {
	ctx     context.Context
	bench   trial.Bench
	journal record
	start   trial.Layout
	terms   trial.Terms
	// label names the candidate in logs. showsTests adds the text of a failing test of the tester's.
	label      string
	showsTests bool

	seen map[string]candidate
	best *candidate
}

func (b *workbench) layout(files []patch.File) trial.Layout {
	return trial.Layout{Commit: b.start.Commit, Files: patch.Layered(b.start.Files, files)}
}

// screen measures each state once. Of equals the later is the best, since it is the more finished.
func (b *workbench) screen(files []patch.File) (candidate, error) {
	layout := b.layout(files)
	key := fmt.Sprint(layout.Files)
	c, known := b.seen[key]
	if !known {
		screening, err := b.bench.Screen(b.ctx, b.label, layout, b.terms)
		if err != nil {
			return c, err
		}
		c = candidate{patch.Layered(layout.Files, screening.Locks), screening}
		b.seen[key] = c
	}
	if b.best == nil || !b.best.Score().Beats(c.Score()) {
		b.best = &c
	}
	return c, nil
}

// Try implements agents.Workbench.
func (b *workbench) Try(files []patch.File) ([]string, error) {
	c, err := b.screen(files)
	if err != nil {
		return nil, err
	}
	return told(b.journal, fmt.Sprint(c.files), func() ([]string, error) { return faultsOf(c.Screening, b.showsTests), nil })
}

// Run implements agents.Workbench.
func (b *workbench) Run(files []patch.File, command string) (string, error) {
	layout := b.layout(files)
	said, err := told(b.journal, fmt.Sprint(layout.Files, command), func() ([]string, error) {
		out, err := b.bench.Run(b.ctx, b.label+" runs", layout, b.terms.Checks, command)
		ending := fmt.Sprintf("(exit %d)", out.ExitCode)
		if out.TimedOut {
			ending = "(stopped at the time limit)"
		}
		return []string{out.Text + ending}, err
	})
	if err != nil {
		return "", err
	}
	return said[0], nil
}

// told keeps an answer beside the journal. Output varies from run to run, and a
// resumed conversation finds its recorded replies only if it is told the same again.
func told[T any](journal record, question string, answer func() (T, error)) (T, error) {
	name := fmt.Sprintf("calls/%03d-answer-%.16s.json", journal.State().Turn, digest(question))
	var kept T
	if data, err := os.ReadFile(filepath.Join(journal.Dir, name)); err == nil && json.Unmarshal(data, &kept) == nil {
		return kept, nil
	}
	fresh, err := answer()
	if err != nil {
		return kept, err
	}
	data, _ := json.Marshal(fresh) // Answers are text and numbers, which always encode.
	if _, err = journal.Save(name, data); err != nil {
		return kept, err
	}
	err = json.Unmarshal(data, &kept)
	return kept, err
}

// faultsOf words each failure for the implementer, with the output that shows it.
func faultsOf(s trial.Screening, showsTests bool) []string {
	var faults []string
	for _, failure := range s.Failures() {
		faults = append(faults, strings.TrimSpace(failure.What+"\n"+failure.Output))
	}
	failing := slices.IndexFunc(s.Checks, func(c evidence.Check) bool { return c.IsWritten() && s.Results[c.ID].Outcome.Broken() })
	if showsTests && failing >= 0 {
		faults = append(faults, "The test of "+s.Checks[failing].Criterion+", which a model wrote from the spec, is:\n"+s.Checks[failing].Source)
	}
	return faults
}

// redOutput words how the checks failed on the base. A test of the tester's that could not even build says nothing yet.
func redOutput(checks []evidence.Check) []string {
	red := trial.Screening{Checks: checks, Results: evidence.Results{}}
	for _, check := range checks {
		if check.Base != nil && check.Base.Outcome == evidence.Failed {
			red.Results[check.ID] = *check.Base
		}
	}
	return faultsOf(red, false)
}
