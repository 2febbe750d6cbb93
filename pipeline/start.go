package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/agents"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree"
)

// Start begins a run, which goes on in the background. Bad input is refused
// before anything is stored.
func (s *Service) Start(request run.Request) (string, error) {
	return s.begin(request, true, s.fromHead)
}

// StartVerify begins a run that only judges the commit at HEAD. The tester takes
// part only if the request names a model.
func (s *Service) StartVerify(request run.Request, base string) (string, error) {
	return s.begin(request, request.Model != "", func() (run.Origin, error) { return s.fromBase(base) })
}

// CheckSpec says whether a request's spec can be found and compiled, without a model.
func (s *Service) CheckSpec(request run.Request) error {
	_, err := s.Preview(request)
	if errors.Is(err, specs.ErrProse) {
		return nil
	}
	return err
}

func (s *Service) begin(request run.Request, useModel bool, locate func() (run.Origin, error)) (string, error) {
	found, err := s.resolve(request)
	if err != nil {
		return "", err
	}
	contract, err := s.compile(found.Document, nil)
	prose := useModel && errors.Is(err, specs.ErrProse)
	if err != nil && !prose {
		return "", err
	}
	if _, err := s.sandbox(); err != nil || s.repoErr != nil {
		return "", cmp.Or(s.repoErr, err)
	}
	origin, err := locate()
	if err != nil {
		return "", err
	}
	if useModel {
		if origin.Model, err = s.models.Choose(s.ctx, request.Model); err != nil {
			return "", err
		}
	}
	origin.Subdir, origin.Seed, origin.Replay = s.repo.Subdir, s.Config.Seed, s.Replay != nil
	if s.Notice != "" {
		origin.Notices = append(origin.Notices, strings.Split(s.Notice, "\n")...)
	}
	if found.How != "" {
		s.Say("Spec: " + found.How + ".")
	}
	number, writer, err := s.store.Claim()
	if err != nil {
		return "", err
	}
	w := s.newWorker(writer, s.repo)
	spec := run.Spec{Path: found.Path, Digest: digest(found.Text)}
	if prose {
		err = w.openProse(number, origin, found.Document, spec)
	} else if _, err = writer.Append(run.Event{Started: &origin}); err == nil {
		err = w.stage(run.Action{Stage: run.StageSpec}, func(w *worker) (run.Event, error) {
			return w.assignID(number, contract, found.Name, spec, found.Editable && found.Path != "")
		})
	}
	if err != nil {
		return "", errors.Join(err, writer.Abandon())
	}
	s.launch(w)
	return w.state().ID, nil
}

// openProse has the analyst draft a contract. That can take long, so the run is
// stored first, under its number alone, and can be resumed from here on.
func (w *worker) openProse(number string, origin run.Origin, doc specs.Document, spec run.Spec) (err error) {
	if spec.Copy, err = w.journal.Save("prose.txt", []byte(doc.Text)); err != nil {
		return err
	}
	origin.ID = number
	prose := run.Revision{Spec: spec, Contract: specs.Contract{Title: doc.Name}}
	if _, err := w.journal.Append(run.Event{Started: &origin, Revision: &prose}); err != nil {
		return err
	}
	if err := w.draftContract(); errors.As(err, &InputError{}) {
		return err
	}
	// The loop meets any other fault again, and records it.
	return nil
}

// draftContract does the spec stage of a run that has only its prose so far.
func (w *worker) draftContract() error {
	state := w.state()
	if state.Contract.Hash != "" {
		return nil
	}
	return w.stage(run.Action{Stage: run.StageSpec}, func(w *worker) (run.Event, error) {
		text, err := os.ReadFile(state.Spec.Copy)
		if err != nil {
			return run.Event{}, err
		}
		contract, err := w.compile(specs.Document{Name: state.Contract.Title, Text: string(text)}, w.analyst)
		if err != nil {
			return run.Event{}, err
		}
		return w.assignID(state.ID, contract, state.Contract.Title, state.Spec, false)
	})
}

// assignID ends the spec stage: it gives the run its contract, and from that its ID and branch.
func (w *worker) assignID(number string, contract specs.Contract, from string, spec run.Spec, ownFile bool) (run.Event, error) {
	origin := w.state().Origin
	origin.ID = number + "-" + contract.Slug()
	if origin.Verify == "" {
		origin.Branch = w.freeBranch("assay/" + origin.ID)
	}
	event, err := w.revision(contract, spec, ownFile)
	event.Started, event.Ended = &origin, &run.Ending{Note: english.Plural(len(contract.Criteria), "criterion", "criteria") + " from " + from}
	return event, err
}

func (w *worker) analyst() (agents.Seat, error) { return w.seat("analyst") }

// freeBranch never names a branch that is there already, such as one from another clone.
func (w *worker) freeBranch(name string) string {
	for n, free := 2, name; ; n, free = n+1, fmt.Sprintf("%s-%d", name, n) {
		if _, err := w.repo.Resolve(w.ctx, "refs/heads/"+free); err != nil {
			return free
		}
	}
}

func (s *Service) fromHead() (run.Origin, error) {
	origin := run.Origin{Gated: s.Gated, Yes: s.Yes}
	var err error
	if origin.Start, origin.Target, err = s.repo.Head(s.ctx); err != nil {
		return origin, err
	}
	if s.Dirty {
		origin.Start, err = s.repo.Snapshot(s.ctx)
	} else {
		origin.Notices, err = s.uncommitted("The run starts from HEAD, without %s. --dirty includes them.")
	}
	if err == nil && origin.Start == "" {
		origin.Start, err = s.repo.Commit(s.ctx, worktree.NewCommit{Message: "Start the repository"})
	}
	return origin, err
}

func (s *Service) fromBase(base string) (run.Origin, error) {
	head, _, err := s.repo.Head(s.ctx)
	origin := run.Origin{Verify: head}
	switch {
	case err != nil:
		return origin, err
	case head == "":
		return origin, InputError{errors.New("there is no commit to verify. Commit the work first")}
	case base == "":
		origin.Start, err = s.repo.History().ForkPoint(s.ctx)
	default:
		if origin.Start, err = s.repo.Resolve(s.ctx, base); err != nil {
			return origin, InputError{err}
		}
	}
	if err == nil {
		origin.Notices, err = s.uncommitted("Only the commit at HEAD is judged, without %s.")
	}
	return origin, err
}

func (s *Service) uncommitted(format string) ([]string, error) {
	paths, err := s.repo.Uncommitted(s.ctx)
	switch len(paths) {
	case 0:
		return nil, err
	case 1:
		return []string{fmt.Sprintf(format, "your uncommitted changes to "+paths[0])}, err
	}
	return []string{fmt.Sprintf(format, fmt.Sprintf("your uncommitted changes to %s and %d more", paths[0], len(paths)-1))}, err
}
