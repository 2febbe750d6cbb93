package pipeline

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/journal"
	"assay/pipeline/lang"
	"assay/pipeline/models"
	"assay/pipeline/run"
	"assay/specs"
	"assay/specs/source"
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
		err = w.obey(command)
	}
	if err != nil || w.state().Stop != nil {
		defer s.notify()
		return errors.Join(err, writer.Close())
	}
	s.launch(w)
	if command.Kind != run.Merge {
		return nil
	}
	if state, err = s.Wait(id); err == nil && state.Status() != string(run.Merged) {
		err = NotMergedError{state.Sentence()}
	}
	return err
}

func (s *Service) interrupt(id string) error {
	w := s.workerOf(id)
	if w == nil {
		return fmt.Errorf("cancel: this process is not running it. If %w", journal.ErrBusy)
	}
	w.cancel()
	<-w.done
	return w.err
}

func (w *worker) obey(command run.Command) (err error) {
	defer w.calls.EndStage()
	var event run.Event
	switch command.Kind {
	case run.Discard:
		return errors.Join(discard(w.ctx, w.pool(w.repo), w.journal), os.RemoveAll(w.scratch()))
	case run.Escalate:
		event, err = w.escalate(&command)
		event.Revision = w.noteInstalledTools()
	case run.FixSpec:
		event, err = w.recompile()
	case run.Amend:
		event, err = w.amend(command.Text)
	case run.Approve:
		err = w.checkPin(command.Kind)
	case run.Resume, run.Retry, run.Recheck:
		err = w.checkPin(command.Kind)
		// A merge that is resumed takes on no new work.
		if command.Kind != run.Resume || w.state().Merging == nil {
			event.Revision = w.noteInstalledTools()
		}
	}
	if err != nil {
		return err
	}
	event.Command = &command
	return w.journal.Record(event)
}

func (w *worker) escalate(command *run.Command) (event run.Event, err error) {
	state := w.state()
	if err := w.checkPin(run.Escalate); err != nil {
		return event, err
	}
	if command.Model == "" {
		if command.Model, err = w.models.Stronger(w.ctx, models.RungOf(state)); err != nil {
			return event, err
		}
	}
	if command.Model == "" {
		message := fmt.Sprintf("No model is stronger than %s, so it is your turn. What you change in the worktree is verified afterwards.", state.Model)
		return run.Event{Stop: &run.Stop{Kind: run.HandedOver, Message: message}}, nil
	}
	_, err = w.models.Seat(w.ctx, models.Rung{Model: command.Model, Escalated: true}, agents.Implementer)
	return event, err
}

// reread compiles the spec's file again, keeping the IDs that the run has given.
func (w *worker) reread(path string, analyst func() (agents.Seat, error)) (specs.Contract, source.Found, error) {
	state := w.state()
	if _, err := os.Stat(path); err != nil {
		return specs.Contract{}, source.Found{}, InputError{fmt.Errorf("read the spec again: %w", err)}
	}
	found, err := w.resolve(run.Request{Spec: path})
	if err != nil || digest(found.Text) == state.Spec.Digest && path == state.Spec.Path {
		return state.Contract, found, err
	}
	contract, err := w.compile(found.Document, analyst)
	return contract.KeepIDs(state.Contract, state.Retired), found, err
}

func (w *worker) recompile() (run.Event, error) {
	state := w.state()
	spec := state.Spec
	path, err := w.editedSpec()
	if err != nil {
		return run.Event{}, err
	}
	contract, found, err := w.reread(path, w.analyst)
	if err != nil {
		return run.Event{}, err
	}
	if path == spec.Path {
		spec.Digest = digest(found.Text)
	}
	event, err := w.revision(contract, spec, spec.Edit == spec.Path)
	if contract.Hash != state.Contract.Hash {
		event.Decisions = append(event.Decisions, evidence.Decision{Kind: evidence.EditSpec, Subject: contract.Hash, Why: fmt.Sprintf("it replaces %.12s", state.Contract.Hash), ByPerson: true})
	}
	return event, err
}

// editedSpec is the file to compile again. A run that keeps its own copy still
// takes a change to the original, unless that would drop a change made since.
func (w *worker) editedSpec() (string, error) {
	state := w.state()
	spec := state.Spec
	if spec.Path == "" || spec.Path == spec.Edit {
		return spec.Edit, nil
	}
	original, originalErr := w.resolve(run.Request{Spec: spec.Path})
	copied, _, copyErr := w.reread(spec.Edit, nil)
	onlyOriginalChanged := originalErr == nil && digest(original.Text) != spec.Digest && copyErr == nil && copied.Hash == state.Contract.Hash
	switch {
	case !onlyOriginalChanged:
		return spec.Edit, nil
	case slices.ContainsFunc(state.Decisions, func(d evidence.Decision) bool { return d.Kind == evidence.Amend || d.Kind == evidence.EditSpec }):
		return "", InputError{fmt.Errorf("cannot take in %s: the run's spec has been revised since. Make the change in %s", spec.Path, spec.Edit)}
	}
	return spec.Path, nil
}

// checkPin fails closed when a run that needs approval has a spec that has moved or cannot be read.
func (w *worker) checkPin(kind run.CommandKind) error {
	state := w.state()
	if !state.Gated {
		return nil
	}
	for _, path := range slices.Compact([]string{state.Spec.Path, state.Spec.Edit}) {
		if path == "" {
			continue
		}
		contract, _, err := w.reread(path, nil)
		if err == nil && contract.Hash != state.Contract.Hash {
			err = errors.New("it has changed since the plan was made")
		}
		if err != nil {
			return InputError{fmt.Errorf("cannot %s: approval pins %s: %w. Put it back, or take the new text with `assay amend %s --spec`", kind, path, err, state.ID)}
		}
	}
	return nil
}

// amend classes a follow-up. Any doubt, a model's failure included, makes it a scope change.
func (w *worker) amend(request string) (run.Event, error) {
	state := w.state()
	if strings.TrimSpace(request) == "" {
		return run.Event{}, InputError{errors.New("cannot amend: say what should change")}
	}
	if state.Best != nil && state.Plan != nil && w.isTweak(request) {
		return run.Event{}, nil
	}
	if err := w.ctx.Err(); err != nil {
		return run.Event{}, err
	}
	return w.revision(state.Contract.Amend(request, lang.Known{}).KeepIDs(state.Contract, state.Retired), state.Spec, false)
}

func (w *worker) isTweak(request string) bool {
	team, err := agents.Load(os.DirFS(w.repo.Dir()))
	seat, seatErr := w.analyst()
	if err != nil || seatErr != nil {
		return false
	}
	scopeChange, err := team.Classify(w.ctx, seat, w.state().Contract, request)
	return err == nil && !scopeChange
}
