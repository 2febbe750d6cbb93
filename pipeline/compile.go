package pipeline

import (
	"assay/agents"
	"assay/pipeline/models"
	"assay/pipeline/run"
	"assay/specs"
	"assay/specs/source"
)

// Specs lists the likely specs of the project.
func (s *Service) Specs() []string { return source.List(s.compiler.root) }

// Compile resolves and compiles a spec without starting a run.
func (s *Service) Compile(request run.Request) (specs.Contract, source.Found, error) {
	return s.compiler.read(request, func() (agents.Seat, error) {
		name, err := s.models.Choose(s.ctx, request.Model)
		if err != nil {
			return agents.Seat{}, err
		}
		return s.models.Seat(s.ctx, models.Rung{Model: name}, agents.Analyst)
	})
}

// Preview is the contract that a run of this request would have. It calls no
// model, so for free prose it returns specs.ErrProse.
func (s *Service) Preview(request run.Request) (specs.Contract, error) {
	contract, _, err := s.compiler.read(request, nil)
	return contract, err
}
