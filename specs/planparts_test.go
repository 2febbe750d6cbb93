package specs_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"assay/specs"
)

func TestEditingAPlanPartByPart(t *testing.T) {
	plan := specs.Plan{Steps: []specs.Step{
		{Title: "One", Files: []string{"a", "b"}, Criteria: []string{"AC-001"}, Places: []specs.Place{{File: "a", Name: "f", Line: 1}},
			Signatures: []specs.Signature{{File: "b", Name: "T.g", Text: "func (t T) g(n int)"}}},
		{Title: "Two", Delete: []string{"c"}, Criteria: []string{"AC-002"}},
	}}
	find := func(text string) (specs.Place, error) {
		file, name, _ := strings.Cut(text, ":")
		if name == "absent" {
			return specs.Place{}, errors.New("absent")
		}
		return specs.Place{File: file, Name: name, Line: len(name)}, nil
	}
	describe := func(p specs.Plan) (all string) {
		for _, part := range p.Parts() {
			all += part.ID + " " + part.Text + "; "
		}
		return fmt.Sprint(all, p.Due(0), p.Steps[0].Signatures)
	}
	before := describe(plan)
	for _, c := range []struct{ id, text, want string }{
		{"1", "First", "1 First; 1.1 a:f; 1.2 b; 1.3 func (t T) g(n int); 2 Two; 2.1 c; [AC-001] [{b T.g func (t T) g(n int)}]"},
		{"1", "", "1 Two; 1.1 c; [AC-002 AC-001] []"},
		{"1.1", "a:h, d", "1 One; 1.1 a:h; 1.2 b; 1.3 d; 1.4 func (t T) g(n int); 2 Two; 2.1 c; [AC-001] [{b T.g func (t T) g(n int)}]"},
		{"1.2", "", "1 One; 1.1 a:f; 2 Two; 2.1 c; [AC-001] []"},
		{"1.2", "e", "1 One; 1.1 a:f; 1.2 e; 1.3 func (t T) g(n int); 2 Two; 2.1 c; [AC-001] [{e T.g func (t T) g(n int)}]"},
		{"1.3", "func (t T) k()", "1 One; 1.1 a:f; 1.2 b; 1.3 func (t T) k(); 2 Two; 2.1 c; [AC-001] [{b T.k func (t T) k()}]"},
		{"2.1", "", "1 One; 1.1 a:f; 1.2 b; 1.3 func (t T) g(n int); [AC-001 AC-002] [{b T.g func (t T) g(n int)}]"},
		{"1.1", "a:absent", "absent"},
		{"3", "", "the plan has no part 3"},
	} {
		edited, err := plan.Edit(c.id, c.text, find)
		got := fmt.Sprint(err)
		if err == nil {
			got = describe(edited)
		}
		if got != c.want || describe(plan) != before {
			t.Errorf("%s to %q:\n got %s\nwant %s", c.id, c.text, got, c.want)
		}
	}
	if _, err := (specs.Plan{Steps: plan.Steps[1:]}).Edit("1.1", "", find); err == nil {
		t.Error("the whole plan was dropped")
	}
}
