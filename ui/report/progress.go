package report

import (
	"fmt"
	"strings"

	"assay/pipeline/run"
)

// Progress gives the line that tells of an event, with no newline, or "" for an
// event that is not worth one. s is the state after the event.
func Progress(s run.State, e run.Event) string {
	var line string
	switch {
	case e.Started != nil:
		line = strings.Join(append([]string{started(*e.Started)}, e.Started.Notices...), " ")
	case e.Began != nil:
		s.Live, s.Stop = true, nil
		line = fmt.Sprintf("%s: %s", e.Began.Stage, s.Sentence())
	case e.Call != nil:
		line = fmt.Sprintf("  %s on %s: %s in, %d out, %s", e.Call.Role, e.Call.Model, count(e.Call.PromptTokens, "token"), e.Call.OutputTokens, span(e.Call.Took))
	case e.Log != nil && !e.Log.Done:
		line = "  $ " + e.Log.Command
		if e.Log.Label != "" {
			line += "  (" + e.Log.Label + ")"
		}
	case e.Ended != nil && len(s.Stages) > 0:
		line = ended(s.Stages[len(s.Stages)-1], *e.Ended)
	}
	if strings.HasPrefix(line, "  ") {
		return "  " + oneLine(line)
	}
	return oneLine(line)
}

func started(o run.Origin) string {
	switch {
	case o.Verify != "":
		return fmt.Sprintf("Verifying %s.", short(o.Verify))
	case o.Replay:
		return fmt.Sprintf("Run %s, on branch %s, replays a recording of %s.", o.ID, o.Branch, o.Model)
	}
	return fmt.Sprintf("Run %s, on branch %s, with %s.", o.ID, o.Branch, o.Model)
}

func ended(stage run.StageRun, ending run.Ending) string {
	word := "done"
	if ending.Failed {
		word = "failed"
	}
	line := fmt.Sprintf("%s: %s in %s", stage.Stage, word, span(stage.Took))
	if ending.Note != "" {
		line += ", " + ending.Note
	}
	if ending.Fallback != "" {
		line += " (fell back: " + ending.Fallback + ")"
	}
	return line
}
