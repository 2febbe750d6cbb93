package pipeline

import (
	"errors"
	"fmt"
	"os"

	"assay/agents"
	"assay/pipeline/journal"
	"assay/pipeline/models"
	"assay/pipeline/run"
)

// NotMergedError says why a merge left the target alone.
type NotMergedError struct{ Why string }

func (e NotMergedError) Error() string { return e.Why }

// Do carries out a person's command, and lets the run go on in the background.
// Cancel, Merge and Discard return when they are over.
func (s *Service) Do(id string, command run.Command) error {
	if command.Kind == run.Cancel {
		return s.interrupt(id)
	}
	if command.Kind == run.Hint {
		return s.sendHint(id, command.Text)
	}
	writer, err := s.store.Open(id)
	if err != nil {
		return err
	}
	state := writer.State()
	state.Live = false
	w := s.newWorker(writer, s.repoOf(state))
	if err = run.Allowed(state, command); err != nil {
		err = InputError{fmt.Errorf("cannot %s: %w", command.Kind, err)}
	} else {
		err = obey(w.reviser, s.models, command)
	}
	if err != nil || w.state().Stop != nil {
		defer s.live.notify()
		return errors.Join(err, writer.Close())
	}
	s.live.launch(w)
	if command.Kind != run.Merge {
		return nil
	}
	if state, err = s.Wait(id); err == nil && state.Status() != string(run.Merged) {
		err = NotMergedError{state.Sentence()}
	}
	return err
}

func (s *Service) interrupt(id string) error {
	w := s.live.workerOf(id)
	if w == nil {
		return fmt.Errorf("cancel: this process is not running it. If %w", journal.ErrBusy)
	}
	w.cancel()
	<-w.done
	return w.err
}

// obey records a command, with whatever it makes of the spec or the model.
func obey(r reviser, servers *models.Servers, command run.Command) (err error) {
	defer r.calls.EndStage()
	var event run.Event
	switch command.Kind {
	case run.Discard:
		return errors.Join(discard(r.ctx, poolOf(r.repo), r.journal), os.RemoveAll(r.journal.scratch()))
	case run.Escalate:
		event, err = escalate(r, servers, &command)
		event.Revision = r.noteInstalledTools()
	case run.FixSpec:
		event, err = r.recompile()
	case run.EditPlan:
		event, err = editPlan(r, command)
	case run.Amend:
		event, err = r.amend(command.Text)
	case run.EditCriterion, run.DropCriterion:
		event, err = r.reword(command)
	case run.Merge:
		if err := r.checkUnedited(r.journal.State()); err != nil {
			return InputError{fmt.Errorf("cannot merge: %w", err)}
		}
	case run.Approve:
		err = r.checkPin(command.Kind)
	case run.Resume, run.Retry, run.Recheck:
		err = r.checkPin(command.Kind)
		// A merge that is resumed takes on no new work.
		if command.Kind != run.Resume || r.journal.State().Merging == nil {
			event.Revision = r.noteInstalledTools()
		}
	}
	if err != nil {
		return err
	}
	event.Command = &command
	keepEditedPlan(r.journal.State(), &event)
	return r.journal.Record(event)
}

func escalate(r reviser, servers *models.Servers, command *run.Command) (event run.Event, err error) {
	state := r.journal.State()
	if err := r.checkPin(run.Escalate); err != nil {
		return event, err
	}
	if command.Model == "" {
		if command.Model, err = servers.Stronger(r.ctx, models.RungOf(state)); err != nil {
			return event, err
		}
	}
	if command.Model == "" {
		message := fmt.Sprintf("No model is stronger than %s, so it is your turn. What you change in the worktree is verified afterwards.", state.Model)
		return run.Event{Stop: &run.Stop{Kind: run.HandedOver, Message: message}}, nil
	}
	_, err = servers.Seat(r.ctx, models.Rung{Model: command.Model, Escalated: true}, agents.Implementer)
	return event, err
}
