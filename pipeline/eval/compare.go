package eval

import (
	"errors"
	"math"
	"slices"
)

// z95 is the normal quantile of a two-sided 95% interval.
const z95 = 1.96

// Comparison sets two contenders side by side on the tasks that both ran.
type Comparison struct {
	A     Summary `json:"a"`
	B     Summary `json:"b"`
	Tasks []Pair  `json:"tasks"`
	// Difference is B's share of correct results less A's, as a mean over tasks.
	// Low and High bound it with 95% confidence.
	Difference float64 `json:"difference"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
	// Unpaired counts the results left out because the other side lacks that task.
	Unpaired int `json:"unpaired"`
}

// Pair is both sides' results on one task, over all their seeds.
type Pair struct {
	Task string  `json:"task"`
	A    Summary `json:"a"`
	B    Summary `json:"b"`
}

func (p Pair) difference() float64 {
	return float64(p.B.Correct)/float64(p.B.Trials) - float64(p.A.Correct)/float64(p.A.Trials)
}

// Compare pairs two contenders' results task by task. The task is the unit, so
// more seeds steady each task's share and do not pass for more tasks.
func Compare(a, b []Result) (Comparison, error) {
	if len(ByContender(a)) > 1 || len(ByContender(b)) > 1 {
		return Comparison{}, errors.New("one side of the comparison holds several contenders; compare files that hold one each")
	}
	var c Comparison
	var pairedA, pairedB []Result
	for _, r := range a {
		inA, inB := onTask(a, r.Key), onTask(b, r.Key)
		if len(inB) == 0 || len(onTask(pairedA, r.Key)) > 0 {
			continue
		}
		pairedA, pairedB = append(pairedA, inA...), append(pairedB, inB...)
		c.Tasks = append(c.Tasks, Pair{Task: r.Task, A: summarize(inA), B: summarize(inB)})
	}
	if len(c.Tasks) == 0 {
		return Comparison{}, errors.New("the results have no task in common; run both on the same, unchanged tasks")
	}
	c.A, c.B = summarize(pairedA), summarize(pairedB)
	c.Unpaired = len(a) + len(b) - len(pairedA) - len(pairedB)
	c.Difference, c.Low, c.High = interval(c.Tasks)
	return c, nil
}

func onTask(results []Result, key Key) []Result {
	return slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Task != key.Task || r.Digest != key.Digest })
}

// interval is Agresti and Min's for matched pairs. It adds half a task to each
// of the four outcomes, so that a few tasks that agree never give a width of zero.
func interval(pairs []Pair) (mean, low, high float64) {
	sum, squares := 0.0, 1.0
	for _, p := range pairs {
		sum += p.difference()
		squares += p.difference() * p.difference()
	}
	n := float64(len(pairs)) + 2
	centre := sum / n
	margin := z95 * math.Sqrt((squares/n-centre*centre)/n)
	return sum / float64(len(pairs)), max(centre-margin, -1), min(centre+margin, 1)
}
