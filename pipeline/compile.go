package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/models"
	"assay/pipeline/run"
	"assay/specs"
	"assay/specs/source"
)

func (s *Service) projectDir() string {
	if s.repoErr != nil {
		return s.Dir
	}
	return s.repo.Dir()
}

// Specs lists the likely specs of the project.
func (s *Service) Specs() []string { return source.List(s.projectDir()) }

func (s *Service) resolve(request run.Request) (source.Found, error) {
	found, err := source.Resolve(source.Query{Root: s.projectDir(), Dir: s.Dir, Arg: request.Spec, Text: request.Text, Stdin: os.Stdin})
	if err != nil {
		return found, InputError{err}
	}
	return found, nil
}

func (s *Service) rulebook() (specs.Rulebook, error) {
	text, err := os.ReadFile(filepath.Join(s.projectDir(), ".assay", "rulebook.md"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return specs.Rulebook{}, err
	}
	return specs.NewRulebook(string(text), lang.Known{})
}

// compile makes a contract by code. For free prose it asks for the analyst's
// seat, and with a nil one returns specs.ErrProse.
func (s *Service) compile(doc specs.Document, analyst func() (agents.Seat, error)) (specs.Contract, error) {
	book, err := s.rulebook()
	if err != nil {
		return specs.Contract{}, InputError{err}
	}
	contract, err := specs.Compile(doc, book)
	if errors.Is(err, specs.ErrProse) && analyst != nil && !s.NoModel {
		var draft specs.Draft
		if draft, err = s.draft(doc, analyst); err != nil {
			return contract, err
		}
		contract, err = specs.FromDraft(doc, draft, book)
	}
	if err != nil {
		return contract, InputError{err}
	}
	return contract, nil
}

func (s *Service) draft(doc specs.Document, analyst func() (agents.Seat, error)) (specs.Draft, error) {
	team, err := agents.Load(os.DirFS(s.projectDir()))
	if err != nil {
		return specs.Draft{}, InputError{err}
	}
	seat, err := analyst()
	if err != nil {
		return specs.Draft{}, err
	}
	s.Say(fmt.Sprintf("%s has no acceptance criteria, so the analyst (%s) is drafting them from its text", doc.Name, seat.Model.Name))
	draft, err := team.Draft(s.ctx, seat, doc)
	if errors.Is(err, agents.ErrUnusable) {
		err = InputError{fmt.Errorf("%s has no acceptance criteria, and the analyst could draft none: %w. List them under `## Acceptance criteria`, or use a stronger model", doc.Name, err)}
	}
	return draft, err
}

// Compile resolves and compiles a spec without starting a run.
func (s *Service) Compile(request run.Request) (specs.Contract, source.Found, error) {
	found, err := s.resolve(request)
	if err != nil {
		return specs.Contract{}, found, err
	}
	contract, err := s.compile(found.Document, func() (agents.Seat, error) {
		name, err := s.models.Choose(s.ctx, request.Model)
		if err != nil {
			return agents.Seat{}, err
		}
		return s.models.Seat(s.ctx, models.Rung{Model: name}, agents.Analyst)
	})
	return s.blockMissingTools(contract), found, err
}

// Preview is the contract that a run of this request would have. It calls no
// model, so for free prose it returns specs.ErrProse.
func (s *Service) Preview(request run.Request) (specs.Contract, error) {
	found, err := s.resolve(request)
	if err != nil {
		return specs.Contract{}, err
	}
	contract, err := s.compile(found.Document, nil)
	return s.blockMissingTools(contract), err
}

// revision keeps a contract's normalised text with the run. The person edits
// their own file only while it says all that the contract does.
func (w *worker) revision(contract specs.Contract, spec run.Spec, ownFile bool) (run.Event, error) {
	contract = w.blockMissingTools(contract)
	path, err := w.journal.Save("SPEC.md", []byte(contract.Markdown()))
	spec.Copy, spec.Edit = path, path
	if ownFile {
		spec.Edit = spec.Path
	}
	event := run.Event{Revision: &run.Revision{Spec: spec, Contract: contract}}
	for _, criterion := range contract.Criteria {
		if criterion.Blocked != "" {
			event.Decisions = append(event.Decisions, evidence.Decision{Kind: evidence.Block, Subject: criterion.ID, Why: criterion.Blocked})
		}
	}
	return event, err
}
