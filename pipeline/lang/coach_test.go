package lang

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestACoachBeginsAFunctionAndAddsWhatIsLeftOut(t *testing.T) {
	complete := func(w Written) string { return CoachOf(w.File).Complete(fstest.MapFS{}, w) }
	for got, want := range map[string]string{
		CoachOf("a.go").Leads("func LongestRun(steps []int) int {", "LongestRun", "steps")[0]: "longestRun :=",
		CoachOf("a.go").Leads("func Any(steps []int) bool {", "Any", "steps")[0]:              "range steps",
		complete(Written{File: "a.py", Code: "def f(x):\n    return math.sqrt(x)\n"}):         "import math\n",
		complete(Written{File: "a.cjs", Name: "f", Code: "function f() {}\n"}):                "module.exports.f = f",
		complete(Written{File: "a.c", Code: "int f();"}):                                      "int f();",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from %q", want, got)
		}
	}
}
