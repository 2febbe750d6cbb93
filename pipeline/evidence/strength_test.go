package evidence

import "testing"

func TestIsWeak(t *testing.T) {
	wrong, missing, green := Result{Outcome: Failed, Detail: "got 1, want 2"}, Result{Outcome: Failed, Detail: "TypeError: f is not a function"}, Result{Outcome: Passed}
	for name, c := range map[string]struct {
		base Result
		stub Outcome
		weak bool
	}{
		"it fails the stub":                    {green, Failed, false},
		"it failed on the old code":            {wrong, "", false},
		"it only missed new code":              {missing, Passed, true},
		"it failed on code that is unfinished": {Result{Outcome: Failed, Detail: "NotImplementedError"}, Passed, true},
		"the stub does not build":              {missing, NoBuild, false},
		"it was red, and reaches no stub":      {Result{Outcome: NoBuild}, NotReached, false},
		"it never failed":                      {green, NotReached, true},
	} {
		trial := Trial{Stubs: Results{"id": {Outcome: c.stub}}}
		if got := trial.IsWeak(Check{ID: "id", Base: &c.base}); got != c.weak {
			t.Errorf("%s: weak is %v", name, got)
		}
	}
}
