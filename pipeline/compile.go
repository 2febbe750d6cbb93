package pipeline

import (
	"fmt"
	"slices"

	"assay/agents"
	"assay/pipeline/journal"
	"assay/pipeline/models"
	"assay/pipeline/run"
	"assay/specs"
	"assay/specs/source"
)

// Specs lists the likely specs of the project.
func (s *Service) Specs() []string { return source.List(s.compiler.root) }

// Compile resolves and compiles a spec without starting a run.
func (s *Service) Compile(request run.Request) (specs.Contract, source.Found, error) {
	by := analyst{seat: func() (agents.Seat, error) {
		name, err := s.models.Choose(s.ctx, request.Model)
		if err != nil {
			return agents.Seat{}, err
		}
		return s.models.Seat(s.ctx, models.Rung{Model: name}, agents.Analyst)
	}}
	if s.repoErr == nil {
		by.commit, _, _ = s.repo.Head(s.ctx) // With no commit there is no code to show.
	}
	return s.compiler.read(request, &by)
}

// Preview is the contract that a run of this request would have. It calls no
// model, so for free prose it returns specs.ErrProse.
func (s *Service) Preview(request run.Request) (specs.Contract, error) {
	contract, _, err := s.compiler.read(request, nil)
	return contract, err
}

// basis is what a request's spec builds on: the documents that it links, and the merged run that it follows.
func (c compiler) basis(store journal.Store, request run.Request, found source.Found) (specs.Contract, error) {
	basis := c.linked(found.Document, found.Path, nil)
	if request.After == "" {
		return basis, nil
	}
	earlier, _, err := store.Follow(request.After).Read()
	if err != nil {
		return basis, err
	}
	if earlier.Status() != string(run.Merged) {
		return basis, InputError{fmt.Errorf("cannot follow up on %s: it is not merged. Add to it with `assay amend %[1]s`", earlier.ID)}
	}
	sequel := earlier.Contract.Sequel()
	for _, document := range sequel.Documents {
		if !slices.ContainsFunc(basis.Documents, func(r specs.Reference) bool { return r.File == document.File }) {
			basis.Documents = append(basis.Documents, c.refreshed(document))
		}
	}
	basis.Context, basis.Language = sequel.Context, sequel.Language
	return basis, nil
}
