package agents

import (
	"fmt"
	"slices"
	"strings"

	"assay/agents/locate"
	"assay/specs"
)

// placeSignatures sees to it that the plan gives a file for each function that
// an example calls, and carries the spec's own signatures. It fills in what
// code can tell, and returns the problems that are left.
func placeSignatures(plan *specs.Plan, brief Brief) []string {
	var problems []string
	for i := range plan.Steps {
		step := &plan.Steps[i]
		called := calledBy(brief.Contract, plan.Due(i))
		for _, wanted := range brief.Contract.Signatures {
			if !planned(*plan, wanted.Name) && (slices.Contains(called, wanted.Name) || belongsIn(*plan, i, brief, wanted)) {
				step.Signatures = append(step.Signatures, wanted)
			}
		}
		for _, name := range called {
			if !planned(*plan, name) && !strings.Contains(name, ".") {
				step.Signatures = append(step.Signatures, specs.Signature{Name: name})
			}
		}
		for j := range step.Signatures {
			signature := &step.Signatures[j]
			if signature.File = home(brief, *step, *signature); signature.File == "" {
				problems = append(problems, fmt.Sprintf("step %d must give the signature of %s, with its file", i+1, signature.Name))
			}
			completeText(brief, signature)
		}
	}
	return problems
}

// belongsIn reports whether step i is the last that could hold a signature which no example calls.
func belongsIn(plan specs.Plan, i int, brief Brief, s specs.Signature) bool {
	holds := func(step specs.Step) bool { return slices.Contains(step.Files, home(brief, step, s)) }
	called := slices.Contains(calledBy(brief.Contract, each(brief.Contract.Criteria, criterionID)), s.Name)
	return !called && holds(plan.Steps[i]) && !slices.ContainsFunc(plan.Steps[i+1:], holds)
}

func planned(plan specs.Plan, name string) bool {
	return slices.Contains(signatureNames(planSignatures(plan)), name)
}

// calledBy lists the functions that the examples of some criteria call.
func calledBy(c specs.Contract, ids []string) []string {
	var names []string
	for _, id := range ids {
		k, _ := c.Criterion(id)
		names = append(names, each(k.Examples, func(e specs.Example) string { return e.Func })...)
	}
	return distinct(names)
}

// home is the file of a declaration: the one given, the one that has it
// already, or the step's only source file.
func home(brief Brief, step specs.Step, s specs.Signature) string {
	if s.File != "" {
		return s.File
	}
	places := brief.Index.Declared(s.Name)
	if len(places) == 0 {
		places = brief.Index.Called([]string{s.Name + "()"})
	}
	found := sources(distinct(each(places, func(p locate.Place) string { return p.File })))
	if i := slices.IndexFunc(found, func(file string) bool { return slices.Contains(step.Files, file) }); i >= 0 {
		return found[i]
	}
	if len(found) == 1 && !slices.Contains(step.Delete, found[0]) {
		return found[0]
	}
	if files := sources(step.Files); len(files) == 1 {
		return files[0]
	}
	return ""
}

// completeText gives a bare name the signature that it has in the tree.
func completeText(brief Brief, s *specs.Signature) {
	if s.Text != "" && s.Text != s.Name {
		return
	}
	s.Text = s.Name
	if decl, ok := declared(brief, s.File, s.Name); ok {
		s.Text = strings.TrimSpace(decl.Signature)
	}
}
