package toolchain

import (
	"cmp"
	"slices"
	"strings"

	"assay/pipeline/evidence"
)

// Bounds on what is kept of a run, however much it prints.
const (
	maxTests   = 200_000
	maxName    = 512
	maxMessage = 1500
	maxDetail  = 4000
)

// exitNoTool is the shell's exit code for a program that it cannot find.
const exitNoTool = 127

// tally is what runners have reported.
type tally struct {
	// ran is set once any runner is known to have started.
	ran     bool
	crashed bool
	tests   []evidence.Test
	broken  []evidence.Test
	index   map[string]int
}

// badness orders outcomes. A pass outweighs a skip, and nothing else.
func badness(outcome evidence.Outcome) int {
	return slices.Index([]evidence.Outcome{evidence.Skipped, evidence.Passed, evidence.Unfinished, evidence.Failed}, outcome)
}

// add records a test. Of several with one key, the worst stands.
func (t *tally) add(test evidence.Test) {
	test.Name, test.Message = clip(test.Name, maxName), clip(strings.TrimSpace(test.Message), maxMessage)
	if test.Outcome == evidence.Passed {
		test.Message = ""
	}
	if i, seen := t.index[test.Key()]; seen {
		if badness(test.Outcome) > badness(t.tests[i].Outcome) {
			t.tests[i] = test
		}
		return
	}
	if len(t.tests) >= maxTests {
		t.crashed = t.crashed || badness(test.Outcome) > badness(evidence.Passed)
		return
	}
	if t.index == nil {
		t.index = map[string]int{}
	}
	t.index[test.Key()] = len(t.tests)
	t.tests = append(t.tests, test)
}

func (t *tally) addBroken(suite, message string) {
	if len(t.broken) < maxComplaints {
		t.broken = append(t.broken, evidence.Test{Suite: suite, Outcome: evidence.NoBuild, Message: clip(strings.TrimSpace(message), maxMessage)})
	}
}

func (t *tally) merge(other tally) {
	t.ran, t.crashed = t.ran || other.ran, t.crashed || other.crashed
	t.broken = append(t.broken, other.broken...)
	for _, test := range other.tests {
		t.add(test)
	}
}

func (t *tally) has(outcome evidence.Outcome) bool {
	return slices.ContainsFunc(t.tests, func(test evidence.Test) bool { return test.Outcome == outcome })
}

func (t *tally) judge(exitCode int, output *excerpt) Report {
	if t.ran && exitCode != 0 && len(t.tests)+len(t.broken) == 0 && exitCode != exitNoTool && !output.lacksRunner() && (t.crashed || output.compileErrors) {
		t.crashed = false
		t.addBroken("", "")
	}
	report := Report{Outcome: t.outcome(exitCode, output), Tests: t.tests, Broken: t.broken, Crashed: t.crashed}
	if report.Outcome == evidence.Passed {
		return report
	}
	if !t.ran || len(t.broken) > 0 {
		report.Complaints = output.complaints()
	}
	for i, broken := range t.broken {
		t.broken[i].Message = cmp.Or(broken.Message, output.errors())
	}
	report.Detail = t.detail(report.Outcome, output)
	return report
}

func (t *tally) outcome(exitCode int, output *excerpt) evidence.Outcome {
	switch {
	case exitCode == exitNoTool && len(t.tests) == 0, exitCode != 0 && len(t.tests) == 0 && output.lacksRunner():
		return evidence.NoTool
	case len(t.broken) > 0:
		return evidence.NoBuild
	case t.has(evidence.Failed):
		return evidence.Failed
	case t.crashed || t.has(evidence.Unfinished):
		return evidence.Unfinished
	case t.ran && len(t.tests) == 0:
		return evidence.NoTests
	case exitCode != 0:
		return evidence.Failed
	case t.ran && !t.has(evidence.Passed):
		return evidence.Skipped
	default:
		return evidence.Passed
	}
}

// detail prefers what the runner said of each failure to the raw output.
func (t *tally) detail(outcome evidence.Outcome, output *excerpt) string {
	var parts []string
	for _, test := range slices.Concat(t.broken, t.tests) {
		if test.Outcome == evidence.Passed || test.Outcome == evidence.Skipped && outcome != evidence.Skipped {
			continue
		}
		part := strings.TrimPrefix(cmp.Or(test.Name, test.Suite)+": "+cmp.Or(test.Message, string(test.Outcome)), ": ")
		if parts = append(parts, part); len(parts) == 8 {
			break
		}
	}
	switch {
	case len(parts) > 0:
	case outcome == evidence.NoTests:
		parts = []string{"the runner reported no test", output.text()}
	case outcome == evidence.Unfinished:
		parts = []string{"the process ended before its tests did", output.text()}
	default:
		return output.text()
	}
	return clip(strings.TrimSpace(strings.Join(parts, "\n")), maxDetail)
}

// clip cuts text to at most limit bytes of valid UTF-8.
func clip(text string, limit int) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), limit)], ""))
}

// note adds a line to a message that is not yet full.
func note(message *string, line string) {
	if len(*message) < maxMessage {
		*message += clip(line, maxMessage) + "\n"
	}
}
