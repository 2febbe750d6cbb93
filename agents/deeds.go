package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/edit"
	"assay/agents/reply"
)

// deeds is what came of one reply's actions.
type deeds struct {
	work    *workspace
	library *library
	// results has an entry for each action, which may be empty.
	results, refusals []string
	// noted is true when an edit's result has more to say than that it applied.
	edited, noted, asked, finished bool
}

// mostAsked bounds the reads, searches and commands of one turn.
const mostAsked = 8

// perform takes the actions in order. together makes a run of edits to one file apply all or none.
func (d *deeds) perform(actions []reply.Action, together bool) error {
	d.results = make([]string, len(actions))
	if at := slices.IndexFunc(actions, func(a reply.Action) bool { return a.Verb == reply.Cannot }); at >= 0 {
		return fmt.Errorf("%w: %s", ErrCannot, actions[at].Text)
	}
	questions := 0
	for i := 0; i < len(actions); i++ {
		switch a := actions[i]; a.Verb {
		case reply.Edit:
			edits := []edit.Edit{a.Edit}
			for together && i+1 < len(actions) && actions[i+1].Verb == reply.Edit && actions[i+1].Edit.Path == a.Edit.Path {
				i++
				edits = append(edits, actions[i].Edit)
			}
			d.results[i] = d.edit(edits)
		case reply.Rename:
			d.results[i] = d.rename(a)
		case reply.Malformed:
			d.results[i] = d.refuse(a.Text)
		case reply.Done:
			d.finished = true
		case reply.Read, reply.Search, reply.Run:
			var err error
			if questions++; questions > mostAsked {
				d.results[i] = fmt.Sprintf("Not answered: at most %d reads, searches and commands a turn.", mostAsked)
			} else if d.results[i], err = d.answer(a); err != nil {
				return err
			}
		case reply.Cannot:
		}
	}
	return nil
}

func (d *deeds) refuse(why string) string {
	d.refusals = append(d.refusals, why)
	return "Refused: " + why
}

func (d *deeds) edit(edits []edit.Edit) string {
	file := edits[0].Path
	notes, err := d.work.edit(file, edits)
	if errors.Is(err, edit.ErrUnchanged) && len(d.results) > len(edits) {
		return file + " is as it was."
	} else if err != nil {
		return d.refuse(file+": "+err.Error()) + "\nNone of those edits to " + file + " was applied."
	}
	d.edited, d.noted = true, d.noted || slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, "\n") })
	return strings.Join(append([]string{"Edited " + file + "."}, notes...), " ")
}

func (d *deeds) rename(a reply.Action) string {
	result, err := d.work.rename(a.Name, a.Text)
	if err != nil {
		return d.refuse("the rename: " + err.Error())
	}
	d.edited = true
	return result
}

func (d *deeds) answer(a reply.Action) (string, error) {
	d.asked = true
	switch {
	case a.Verb == reply.Read:
		return d.library.read(a), nil
	case a.Verb == reply.Search:
		return d.library.search(a.Text), nil
	case !d.work.grant.reads(theCode) || !d.work.grant.reads(theTests):
		return "A command could read what your grant withholds, so none is run.", nil
	}
	output, err := d.work.order.Bench.Run(d.work.files, a.Text)
	return "$ " + a.Text + "\n" + clipMiddle(output, d.library.room/2), err
}

// clipMiddle keeps both ends of a command's output, where the news is.
func clipMiddle(text string, room int) string {
	if len(text) <= room {
		return text
	}
	return strings.ToValidUTF8(text[:room/2]+"\n(The middle is not shown, for lack of room.)\n"+text[len(text)-room/2:], "")
}

// take applies the edits of a reply that gets no answer.
func (w *workspace) take(actions []reply.Action) error {
	done := deeds{work: w}
	actions = slices.DeleteFunc(actions, func(a reply.Action) bool {
		return a.Verb == reply.Read || a.Verb == reply.Search || a.Verb == reply.Run
	})
	switch err := done.perform(actions, true); {
	case err != nil || done.edited:
		return err
	case len(done.refusals) > 0:
		return errors.New(strings.Join(done.refusals, "; "))
	}
	return fmt.Errorf("it holds no new code for %s", strings.Join(w.order.Step.Files, ", "))
}
