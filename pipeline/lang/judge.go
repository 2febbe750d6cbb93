package lang

import (
	"cmp"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/testrun"
)

// exitNoTool is the shell's exit code for a program that it cannot find.
const exitNoTool = 127

func judge(t *testrun.Tally, exitCode int, output *excerpt) Report {
	if t.Ran && exitCode != 0 && len(t.Tests)+len(t.Broken) == 0 && exitCode != exitNoTool && !output.lacksRunner() && (t.Crashed || output.compileErrors) {
		t.Crashed = false
		t.AddBroken("", "")
	}
	report := Report{Outcome: outcome(t, exitCode, output), Tests: t.Tests, Broken: t.Broken, Crashed: t.Crashed}
	if report.Outcome == evidence.Passed {
		return report
	}
	if !t.Ran || len(t.Broken) > 0 {
		report.Complaints = output.complaints()
	}
	if !t.Ran && output.hasTrace {
		report.Complaints = []string{crashComplaint}
	}
	for i, broken := range t.Broken {
		t.Broken[i].Message = cmp.Or(broken.Message, output.errors())
	}
	report.Detail = detail(t, report.Outcome, output)
	return report
}

func outcome(t *testrun.Tally, exitCode int, output *excerpt) evidence.Outcome {
	switch {
	case exitCode == exitNoTool && len(t.Tests) == 0, exitCode != 0 && len(t.Tests) == 0 && output.lacksRunner():
		return evidence.NoTool
	case len(t.Broken) > 0:
		return evidence.NoBuild
	case t.Has(evidence.Failed):
		return evidence.Failed
	case t.Crashed || t.Has(evidence.Unfinished):
		return evidence.Unfinished
	case t.Ran && len(t.Tests) == 0:
		return evidence.NoTests
	case exitCode != 0:
		return evidence.Failed
	case t.Ran && !t.Has(evidence.Passed):
		return evidence.Skipped
	default:
		return evidence.Passed
	}
}

// detail prefers what the runner said of each failure to the raw output.
func detail(t *testrun.Tally, outcome evidence.Outcome, output *excerpt) string {
	var parts []string
	for _, test := range slices.Concat(t.Broken, t.Tests) {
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
	return testrun.Clip(strings.TrimSpace(strings.Join(parts, "\n")), testrun.MaxDetail)
}
