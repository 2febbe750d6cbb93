package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/agents/locate"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
)

// exampleChecks turns every literal example into a test, by code alone. The
// examples of one function share a test, unless the spec labels them.
func (m Maker) exampleChecks(names *names) []evidence.Check {
	var checks []evidence.Check
	shared := map[string]evidence.Check{}
	for _, criterion := range m.State.Contract.Criteria {
		if len(criterion.Examples) == 0 || criterion.Blocked != "" {
			continue
		}
		check, err := m.exampleCheck(criterion, names, shared)
		if check.Kind = evidence.Example; err != nil {
			check = evidence.Check{Kind: evidence.Unusable, Unusable: err.Error()}
		}
		check.Criterion, check.Origin = criterion.ID, evidence.FromSpec
		if err == nil || criterion.Check == specs.CheckExample {
			checks = append(checks, check)
		}
	}
	return checks
}

func (m Maker) exampleCheck(criterion specs.Criterion, names *names, shared map[string]evidence.Check) (evidence.Check, error) {
	example, contract := criterion.Examples[0], m.State.Contract
	target := cmp.Or(m.declaringFile(example.Func), m.sourceFile(criterion.ID))
	switch {
	case target == "":
		return evidence.Check{}, fmt.Errorf("no file declares %s", example.Func)
	case !m.Project.CanTest(target):
		return evidence.Check{}, fmt.Errorf("its example cannot become a test, since assay writes none for %q in this project; give it a check: command", target)
	}
	function, label := subjectOf(contract, example), labelOf(criterion)
	key := target + " " + function + " " + label
	check, known := shared[key]
	if claim, ok := m.Judged.find(m.Layer, criterion, evidence.FromSpec); ok && m.writer(target, claim.File).Fits([]string{rootOf(example.Func)}) {
		check = evidence.Check{Target: target, File: claim.File, Test: claim.Name}
	} else if !known {
		near := m.Index.Tests([]locate.Place{{File: target, Name: function}}, contract.Title+"\n"+criterion.Text, mostNearTests)
		file := m.hostOf(hostWish{target: target, needs: []string{rootOf(example.Func)}, subjects: []string{function}, near: near})
		name := m.writer(target, file).Name(function, cmp.Or(label, topicOf(contract, function), "examples"))
		check = evidence.Check{Target: target, File: file, Test: names.free(file, name)}
		shared[key] = check
	}
	if _, err := m.examples(check, criterion.Examples); err != nil {
		return check, fmt.Errorf("its example cannot become a test: %w; write it as %s code in the spec", err, lang.TraitsOf(target).Title)
	}
	return check, nil
}

func rootOf(name string) string {
	root, _, _ := strings.Cut(name, ".")
	return root
}

// declaringFile finds the source file that declares a name, or is to: by the
// spec's word, then by what is there, then by the plan's.
func (m Maker) declaringFile(name string) string {
	declares := func(signatures []specs.Signature) string {
		for _, s := range signatures {
			if s.File != "" && (s.Name == name || strings.HasSuffix(name, "."+s.Name) || strings.HasPrefix(name, s.Name+".")) {
				return s.File
			}
		}
		return ""
	}
	planned, preferred := "", m.State.Contract.Files
	if plan := m.State.Plan; plan != nil {
		preferred = plan.Files()
		for _, step := range plan.Steps {
			planned = cmp.Or(planned, declares(step.Signatures))
		}
	}
	named := declares(m.State.Contract.Signatures)
	if _, exists := read(m.Home, named); exists || slices.Contains(preferred, named) && m.State.Plan != nil {
		return named
	}
	var found []string
	for _, place := range m.Index.Declared(name) {
		// A method is not what a bare name calls.
		if lang.IsSource(place.File) && (strings.Contains(name, ".") || !strings.Contains(place.Name, ".")) {
			found = append(found, place.File)
		}
	}
	if i := slices.IndexFunc(found, func(file string) bool { return slices.Contains(preferred, file) }); i >= 0 {
		return found[i]
	}
	// Of several, the one nearest the top is likeliest to be what users call.
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return cmp.Or(slices.Concat([]string{planned}, found)...)
}

// sourceFiles are those that are planned for a criterion or, with no plan, that changed or that the spec names.
func (m Maker) sourceFiles(criterion string) []string {
	files := slices.Concat(m.Judged.Sources, m.State.Contract.Files)
	if m.State.Plan != nil {
		files = slices.Clone(m.State.Plan.FilesOf(criterion))
	}
	return slices.DeleteFunc(files, func(file string) bool { return !lang.IsSource(file) })
}

func (m Maker) sourceFile(criterion string) string {
	m.Judged.Sources = nil
	return cmp.Or(m.sourceFiles(criterion)...)
}
