package pipeline

import (
	"testing"

	"assay/specs"
)

func TestASubjectFollowsTheProject(t *testing.T) {
	plain, prefixed, lower := []string{"Add a"}, []string{"fix(a): b", "feat: c", "Release"}, []string{"add a", "drop b"}
	for want, c := range map[string]struct {
		title  string
		plan   *specs.Plan
		theirs []string
	}{
		"Area":                      {"Area", nil, nil},
		"Fix: parsing crashes":      {"Parsing crashes", nil, plain},
		"Fix: NumDigits is wrong":   {"NumDigits is wrong", nil, plain},
		"fix: keep the last digit":  {"Digits vanish", &specs.Plan{Kind: specs.Fix, Subject: "Keep the last digit."}, prefixed},
		"feat: add a circle":        {"Circles", &specs.Plan{Kind: specs.Feature, Subject: "feat: Add a circle"}, prefixed},
		"Add a circle":              {"Circles", &specs.Plan{Subject: "add a circle"}, plain},
		"rename _args to arguments": {"Rename _args to arguments", nil, lower},
	} {
		if got := subjectOf(specs.Contract{Title: c.title}, c.plan, c.theirs); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
