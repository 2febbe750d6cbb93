package ui

import (
	"fmt"
	"path/filepath"

	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/evidence"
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

func amend(_ *runScreen, o order) event { return ask("Amend. What should change?", true, o.withText) }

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
