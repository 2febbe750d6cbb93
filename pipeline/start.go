package pipeline

import (
	"cmp"
	"errors"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/specs"
)

// Start begins a run, which goes on in the background. Bad input is refused
// before anything is stored.
func (s *Service) Start(request run.Request) (string, error) {
	return s.begin(request, true, func() (run.Origin, error) { return fromHead(s.ctx, s.repo, s.Options) })
}

// StartVerify begins a run that only judges the commit at HEAD. The tester takes
// part only if the request names a model.
func (s *Service) StartVerify(request run.Request, base string) (string, error) {
	return s.begin(request, request.Model != "", func() (run.Origin, error) { return fromBase(s.ctx, s.repo, base) })
}

// CheckSpec says whether a request's spec can be found and compiled, without a model.
func (s *Service) CheckSpec(request run.Request) error {
	_, err := s.Preview(request)
	if errors.Is(err, specs.ErrProse) {
		return nil
	}
	return err
}

func (s *Service) begin(request run.Request, useModel bool, findOrigin func() (run.Origin, error)) (string, error) {
	found, err := s.compiler.resolve(request)
	if err != nil {
		return "", err
	}
	basis, err := s.compiler.basis(s.store, request, found)
	if err != nil {
		return "", err
	}
	if request.After != "" {
		// The file lacks the earlier spec, so only the run's copy says all that the contract does.
		found.Path = ""
	}
	contract, err := s.compiler.compile(found.Document, basis, nil)
	prose := useModel && errors.Is(err, specs.ErrProse)
	if err != nil && !prose {
		return "", err
	}
	if _, err := sandboxOf(s.Config); err != nil || s.repoErr != nil {
		return "", cmp.Or(s.repoErr, err)
	}
	origin, err := findOrigin()
	if err != nil {
		return "", err
	}
	if origin.Language, err = chosenLanguage(request.Language, contract.Language, s.Languages); err != nil {
		return "", err
	}
	if useModel {
		if origin.Model, err = s.models.Choose(s.ctx, request.Model); err != nil {
			return "", err
		}
	}
	origin.ShowPlan = request.ShowPlan
	origin.Subdir, origin.Seed, origin.Replay = s.repo.Subdir, s.Config.Seed, s.Replay != nil
	if s.Notice != "" {
		origin.Notices = append(origin.Notices, strings.Split(s.Notice, "\n")...)
	}
	if found.How != "" {
		s.Say("Spec: " + found.How + ".")
	}
	for _, notice := range linkNotices(basis) {
		// A run shows its notices once it has a contract, and drafting can take long.
		if origin.Notices = append(origin.Notices, notice); prose {
			s.Say(notice)
		}
	}
	number, writer, err := s.store.Claim()
	if err != nil {
		return "", err
	}
	w := s.newWorker(writer, s.repo)
	spec := run.Spec{Path: found.Path, Digest: digest(found.Text)}
	if prose {
		if err = storeProse(w.journal, number, origin, found.Document, basis, spec); err == nil && !request.Watched {
			// The loop meets any fault but bad input again, and records it.
			if drafting := w.stage(run.Action{Stage: run.StageSpec}); errors.As(drafting, &InputError{}) {
				err = drafting
			}
		}
	} else if _, err = writer.Append(run.Event{Started: &origin}); err == nil {
		err = w.perform(run.Action{Stage: run.StageSpec}, func(w *worker) (run.Event, error) {
			return w.reviser.assignID(number, contract, found.Name, spec, found.Editable && found.Path != "")
		})
	}
	if err != nil {
		return "", errors.Join(err, writer.Abandon())
	}
	s.live.launch(w)
	return w.state().ID, nil
}

// storeProse stores a run whose contract the analyst has yet to draft. That can
// take long, so the run goes by its number alone, and can be resumed from here on.
func storeProse(journal record, number string, origin run.Origin, doc specs.Document, basis specs.Contract, spec run.Spec) (err error) {
	if origin.Language != "" {
		doc.Text += "\n\nWrite it in " + lang.TraitsNamed(origin.Language).Title + ".\n"
	}
	if spec.Copy, err = journal.Save("prose.txt", []byte(doc.Text)); err != nil {
		return err
	}
	origin.ID, basis.Title = number, doc.Name
	prose := run.Revision{Spec: spec, Contract: basis}
	_, err = journal.Append(run.Event{Started: &origin, Revision: &prose})
	return err
}
