package specs

import (
	"slices"
	"strings"
	"testing"
)

func TestLintPlan(t *testing.T) {
	c := compile(t, nativeSpec)
	frozen := func(path string) bool { return strings.HasSuffix(path, "_test.go") }
	for want, spoil := range map[string]func(*Plan, *Step){
		"":                                  func(*Plan, *Step) {},
		"AC-001 is not accounted for":       func(_ *Plan, s *Step) { s.Criteria = s.Criteria[1:] },
		"AC-001 is a MUST and cannot be de": func(p *Plan, s *Step) { p.Deferred, s.Criteria = s.Criteria[:1], s.Criteria[1:] },
		"AC-001 is a MUST and cannot be fo": func(p *Plan, s *Step) { p.Foundation, s.Criteria = s.Criteria[:1], s.Criteria[1:] },
		"both covered and deferred":         func(p *Plan, _ *Step) { p.Deferred = []string{"AC-004"} },
		`"AC-009" is not a criterion`:       func(p *Plan, _ *Step) { p.Deferred = []string{"AC-009"} },
		"names no file":                     func(_ *Plan, s *Step) { s.Files = nil },
		`"../a.go" is not a plain path`:     func(_ *Plan, s *Step) { s.Files = []string{"../a.go"} },
		`"/a.go" is not a plain path`:       func(_ *Plan, s *Step) { s.Files = []string{"/a.go"} },
		`".GIT/config" is not a plain path`: func(_ *Plan, s *Step) { s.Delete = []string{".GIT/config"} },
		"is frozen":                         func(_ *Plan, s *Step) { s.Delete = []string{"a_test.go"} },
		"deletes":                           func(_ *Plan, s *Step) { s.Delete = s.Files },
		"OUT-001 excludes":                  func(_ *Plan, s *Step) { s.Files = []string{"hyphenation.go"} },
		"two steps have the ID":             func(p *Plan, s *Step) { p.Steps = append(p.Steps, *s) },
		"contradicts": func(_ *Plan, s *Step) {
			s.Signatures = append(s.Signatures, Signature{File: "wrap.go", Name: "Wrap", Text: "Wrap(text string) string"})
		},
	} {
		plan := Plan{Steps: []Step{{ID: "S1", Files: c.Files, Signatures: slices.Clone(c.Signatures)}}}
		plan.Steps[0].Signatures[0].File = "wrap.go"
		for _, k := range c.Criteria {
			plan.Steps[0].Criteria = append(plan.Steps[0].Criteria, k.ID)
		}
		spoil(&plan, &plan.Steps[0])
		if got := LintPlan(c, plan, frozen); len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("got %q, want one problem with %q", got, want)
		}
	}
}

func TestPlanQueries(t *testing.T) {
	plan := Plan{Steps: []Step{
		{Files: []string{"a"}, Criteria: []string{"1", "2"}},
		{Files: []string{"b", "a"}, Delete: []string{"c"}, Criteria: []string{"2"}},
	}}
	same(t, "due", [][]string{plan.Due(0), plan.Due(1), plan.Due(2)}, [][]string{{"1"}, {"2"}, nil})
	same(t, "files", [][]string{plan.Files(), plan.FilesOf("1")}, [][]string{{"a", "b", "c"}, {"a"}})
}
