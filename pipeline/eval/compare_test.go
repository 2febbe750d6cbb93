package eval

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// scored has a task for each letter of each seed's string, correct where it is y.
func scored(contender string, seeds ...string) []Result {
	var results []Result
	for seed, marks := range seeds {
		for i, mark := range marks {
			key := Key{Contender: contender, Task: fmt.Sprint("task", i), Seed: seed + 1}
			results = append(results, Result{Key: key, Correct: mark == 'y', Claimed: true, Seconds: 60})
		}
	}
	return results
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		a, b            []Result
		mean, low, high float64
		says            string
	}{
		{scored("a", "nnnnnnnnyy"), scored("b", "yyyyyyyyyy"), 0.8, 0.354, 0.979, "B solves more."},
		{scored("a", "yyyyyyyyyy"), scored("b", "nnnnnnnnyy"), -0.8, -0.979, -0.354, "A solves more."},
		{scored("a", "yn"), scored("b", "yny"), 0, -0.49, 0.49, "lacks the same task: 1."},
		{scored("a", "n", "n", "n", "n"), scored("b", "y", "y", "y", "y"), 1, -0.510, 1, "cannot tell them apart"},
	} {
		got, err := Compare(c.a, c.b)
		off := math.Abs(got.Difference-c.mean) + math.Abs(got.Low-c.low) + math.Abs(got.High-c.high)
		if err != nil || off > 0.002 || !strings.Contains(got.Table(), c.says) {
			t.Errorf("%.3f to %.3f, %v\n%s", got.Low, got.High, err, got.Table())
		}
	}
}

func TestCompareRefusesWhatItCannotPair(t *testing.T) {
	changed := scored("b", "y")
	changed[0].Digest = "edited"
	for _, b := range [][]Result{nil, changed, append(scored("b", "y"), scored("c", "y")...)} {
		if _, err := Compare(scored("a", "y"), b); err == nil {
			t.Errorf("compared with %+v", b)
		}
	}
}

func TestTable(t *testing.T) {
	const want = `tool

task   seed  result       seconds  calls  tokens in  tokens out
task0  1     correct      60.0     -      -          -
task1  1     WRONG CLAIM  60.0     -      -          -

correct  wrong claims  seconds  correct an hour  contender
1 of 2   1 of 2        120      30.0             tool
`
	if got := Table(scored("tool", "yn")); got != want {
		t.Errorf("got\n%s", got)
	}
}
