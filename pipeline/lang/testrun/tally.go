package testrun

import (
	"slices"
	"strings"

	"assay/pipeline/evidence"
)

// Bounds on what is kept of a run, however much it prints.
const (
	MaxTests      = 200_000
	MaxName       = 512
	MaxMessage    = 1500
	MaxDetail     = 4000
	MaxComplaints = 2000
)

// Tally is what runners have reported.
type Tally struct {
	// Ran is set once any runner is known to have started.
	Ran     bool
	Crashed bool
	Tests   []evidence.Test
	Broken  []evidence.Test
	index   map[string]int
}

// Badness orders outcomes. A pass outweighs a skip, and nothing else.
func Badness(outcome evidence.Outcome) int {
	return slices.Index([]evidence.Outcome{evidence.Skipped, evidence.Passed, evidence.Unfinished, evidence.Failed}, outcome)
}

// Add records a test. Of several with one key, the worst stands.
func (t *Tally) Add(test evidence.Test) {
	test.Name, test.Message = Clip(test.Name, MaxName), Clip(strings.TrimSpace(test.Message), MaxMessage)
	if test.Outcome == evidence.Passed {
		test.Message = ""
	}
	if i, seen := t.index[test.Key()]; seen {
		if Badness(test.Outcome) > Badness(t.Tests[i].Outcome) {
			t.Tests[i] = test
		}
		return
	}
	if len(t.Tests) >= MaxTests {
		t.Crashed = t.Crashed || Badness(test.Outcome) > Badness(evidence.Passed)
		return
	}
	if t.index == nil {
		t.index = map[string]int{}
	}
	t.index[test.Key()] = len(t.Tests)
	t.Tests = append(t.Tests, test)
}

func (t *Tally) AddBroken(suite, message string) {
	if len(t.Broken) < MaxComplaints {
		t.Broken = append(t.Broken, evidence.Test{Suite: suite, Outcome: evidence.NoBuild, Message: Clip(strings.TrimSpace(message), MaxMessage)})
	}
}

func (t *Tally) Merge(other Tally) {
	t.Ran, t.Crashed = t.Ran || other.Ran, t.Crashed || other.Crashed
	t.Broken = append(t.Broken, other.Broken...)
	for _, test := range other.Tests {
		t.Add(test)
	}
}

func (t *Tally) Has(outcome evidence.Outcome) bool {
	return slices.ContainsFunc(t.Tests, func(test evidence.Test) bool { return test.Outcome == outcome })
}

// Clip cuts text to at most limit bytes of valid UTF-8.
func Clip(text string, limit int) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), limit)], ""))
}

// Note adds a line to a message that is not yet full.
func Note(message *string, line string) {
	if len(*message) < MaxMessage {
		*message += Clip(line, MaxMessage) + "\n"
	}
}
