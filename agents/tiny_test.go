package agents

import (
	"slices"
	"testing"

	"assay/pipeline/lang"
	"assay/specs"
)

func TestAGistKeepsAGoalThatSaysWhatToDo(t *testing.T) {
	c := specs.Contract{Goal: "Halve a number.", Files: []string{"half.py"}, Context: []specs.Section{{Text: "Round down."}}}
	contains(t, gist(c), "Halve a number. Round down.")
	c.Goal = "Implement it in `half.py`."
	lacks(t, gist(c), "half.py")
}

func TestAWrappedLineIsOneSentence(t *testing.T) {
	got := sentencesOf("Limits\nA request may hold\nten parcels. It is\nsigned.\n- no cache")
	if want := []string{"Limits", "A request may hold ten parcels", "It is signed", "no cache"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestGoLeadsLeaveTheStartingValueToTheModel(t *testing.T) {
	contains(t, leads(lang.Go, "func LongestRun(steps []int) int {", "LongestRun")[0], "longestRun :=")
	contains(t, leads(lang.Go, "func Any(steps []int) bool {", "Any")[0], "range steps")
}
