package ui

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
)

// A decision turns the order that a key leads to into what happens first: a
// question, one of the person's programs, or the order itself. It changes nothing.
type decision func(r *runScreen, o order) event

func atOnce(_ *runScreen, o order) event { return o }

// withText is the order with the text that the person gives.
func (o order) withText(text string) event {
	o.Text = text
	return o
}

func retryWithHint(_ *runScreen, o order) event {
	return ask("Retry. A hint for the implementer, if you have one:", false, o.withText)
}

// followUp is what Amend becomes on a merged run: a new run that carries its spec forward.
const followUp run.CommandKind = "follow-up"

func aimAmend(r *runScreen, c run.Command) (run.Command, error) {
	if r.stopped(run.Merged) {
		c.Kind = followUp
	}
	return c, nil
}

func amend(_ *runScreen, o order) event {
	if o.Kind == followUp {
		return ask("Follow up, in a new run that keeps this spec. What should change?", true, func(text string) event { return wish{Text: text, After: o.run} })
	}
	return ask("Follow up. What should change?", true, o.withText)
}

func sendHint(_ *runScreen, o order) event {
	return ask("A hint, which the implementer gets at its next turn:", true, o.withText)
}

func aimRelease(r *runScreen, c run.Command) (run.Command, error) {
	if !r.selected().waits {
		return c, errors.New("select an old test that waits to be released")
	}
	c.Subject = r.selected().finding.Test
	return c, nil
}

// aimEdit makes a command for a criterion one for the plan, if a part of that is selected.
func aimEdit(r *runScreen, c run.Command) (run.Command, error) {
	switch it := r.selected(); {
	case it.part != nil:
		c.Kind = run.EditPlan
	case it.row == nil:
		return c, errors.New("select a criterion, or a part of a plan that waits for approval")
	}
	return c, nil
}

func reword(r *runScreen, o order) event {
	question, text := "Reword "+o.Subject+":", ""
	switch it := r.selected(); {
	case it.row != nil:
		text = it.row.Criterion.Wording()
	case it.part.Kind == specs.PartChange:
		question, text = "Where to change the code: FILE, FILE:NAME or FILE:FROM-TO, with commas between several.", it.part.Text
	default:
		question, text = "Reword this part of the plan:", it.part.Text
	}
	// The prompt has one line, and would turn a tab into a space.
	if strings.ContainsFunc(text, unicode.IsControl) {
		return draft{"criterion.md", text, o.withText}
	}
	p := ask(question, true, func(edited string) event {
		if edited == text {
			return notice{text: "Nothing was changed."}
		}
		return o.withText(edited)
	})
	p.input.SetValue(text)
	return p
}

func drop(r *runScreen, o order) event {
	if part := r.selected().part; part != nil {
		return confirm("Drop "+part.Text+" from the plan?", o)
	}
	return confirm("Drop "+o.Subject+" from this run's spec?", o)
}

func accept(_ *runScreen, o order) event {
	return ask("Accept "+o.Subject+" by hand. How did you check it?", false, o.withText)
}

func waive(_ *runScreen, o order) event {
	return ask("Waive "+o.Subject+". Why is it safe?", false, o.withText)
}

func dropTest(_ *runScreen, o order) event {
	return confirm("Drop the model's test for "+o.Subject+"? The row is then left without a check.", o)
}

func merge(r *runScreen, o order) event {
	question := fmt.Sprintf("Merge %s into %s?", r.summary.Branch, r.State.Target)
	if verdict := r.summary.Verdict; verdict != evidence.Pass {
		question = fmt.Sprintf("This run is %s: %s. %s", verdict, ansi.Strip(r.score(look{})), question)
	}
	return confirm(question, o)
}

func discard(r *runScreen, o order) event {
	return confirm("Discard this run? Its branch "+r.State.Branch+" and its worktree are deleted.", o)
}

func fixSpec(r *runScreen, o order) event { return editor(r.State.Spec.Edit, always(o)) }

func takeOver(r *runScreen, o order) event { return shell(r.State.Worktree, always(o)) }

// editCode opens the first file planned for the selected row, or else the worktree.
func editCode(r *runScreen, o order) event {
	path := r.State.Worktree
	if plan := r.State.Plan; plan != nil {
		if files := plan.FilesOf(r.selected().id()); len(files) > 0 {
			path = filepath.Join(path, files[0])
		}
	}
	return editor(path, always(o))
}

func editTest(r *runScreen, o order) event {
	check, _ := r.State.ModelTest(o.Subject)
	return draft{check.File, check.Source, o.withText}
}
