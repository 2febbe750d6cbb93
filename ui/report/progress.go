package report

import (
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/run"
)

// Progress tells of an event, with no final newline, or gives "" for an
// event that is not worth one. s is the state after the event.
func Progress(s run.State, e run.Event) string {
	switch {
	case e.Started != nil:
		return strings.Join(each(append([]string{started(*e.Started)}, e.Started.Notices...), oneLine), "\n")
	case e.Place != nil:
		return strings.Join(each(e.Place.Notes, oneLine), "\n")
	case len(e.Marks) > 0:
		return "  " + oneLine(marked(e.Marks))
	case e.Heard != nil:
		return "  hint taken in: " + oneLine(e.Heard.Text)
	case e.Ended != nil && len(s.Stages) > 0 && (*e.Ended != run.Ending{} || e.Stop == nil):
		return ended(s, *e.Ended)
	}
	return ""
}

func marked(marks []run.Mark) string {
	if marks[0].Phase == run.Writing {
		return marks[0].Criterion + ": " + marks[0].String()
	}
	red := each(slices.DeleteFunc(slices.Clone(marks), func(m run.Mark) bool { return m.Phase != run.Red }), func(m run.Mark) string { return m.Criterion })
	return strings.TrimSuffix(fmt.Sprintf("after an edit: %d of %d green; red: %s", len(marks)-len(red), len(marks), strings.Join(red, ", ")), "; red: ")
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

func ended(s run.State, ending run.Ending) string {
	stage, word := s.Stages[len(s.Stages)-1], "done"
	if ending.Failed {
		word = "failed"
	}
	note := ending.Note
	if stage.Stage == run.StageImplement {
		note = fmt.Sprintf("step %d of %d, round %d: %s", stage.Step+1, len(s.Work), stage.Round, note)
	}
	if ending.Fallback != "" {
		note += " (without the model: " + ending.Fallback + ")"
	}
	return strings.TrimSpace(fmt.Sprintf("%-10s%-7s%6s  %s", stage.Stage, word, span(stage.Took), oneLine(note)))
}
