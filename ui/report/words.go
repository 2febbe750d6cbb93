package report

import (
	"cmp"
	"fmt"
	"strings"

	"assay/pipeline/run"
)

// GaveUp is the implementer's reason for stopping, as a sentence, or "".
func GaveUp(s run.State) string {
	if s.GaveUp == "" {
		return ""
	}
	return "The implementer gave up: " + s.GaveUp
}

func (f Fallback) String() string {
	return fmt.Sprintf("The %s stage could not use the model's work: %s", f.Stage, f.Why)
}

const onStub, onBase = "wrong stub", "base"

// MeantToFail reports whether a command ran new tests on code that should not pass them.
func MeantToFail(log run.Log) bool {
	return log.Label == onStub || log.Label == onBase && log.Stage != run.StageBaseline
}

// RanOn says what code a command was given, unless it was the run's own.
func RanOn(log run.Log) string {
	return cmp.Or(map[string]string{onBase: "before the change", onStub: "on wrong code"}[log.Label], log.Label)
}

// LogHeading is the line that comes before a log.
func LogHeading(log run.Log) string {
	if !log.IsTranscript() {
		return fmt.Sprintf("── %s ── %s ── exit %d", strings.TrimSpace(string(log.Stage)+" "+log.Label), log.Command, log.ExitCode)
	}
	heading := fmt.Sprintf("── %s ── transcript of the %s", log.Stage, log.Role)
	if log.Round > 0 {
		heading += fmt.Sprintf(" ── step %d, round %d", log.Step+1, log.Round)
	}
	return heading
}
