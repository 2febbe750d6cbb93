package agents

import (
	"context"

	"assay/agents/llm"
	"assay/agents/tiny"
	"assay/pipeline/evidence"
	"assay/specs"
	"assay/worktree/patch"
)

// form is a way to put each role to a model. Grants are checked before it is used.
type form interface {
	// mostDrafted is how many bytes of prose one call of draft may read.
	mostDrafted() int
	draft(ctx context.Context, seat Seat, order draftOrder) (specs.Draft, error)
	classify(ctx context.Context, seat Seat, c specs.Contract, request string) (scopeChange bool, err error)
	plan(ctx context.Context, seat Seat, brief Brief, frozen func(string) bool) (specs.Plan, error)
	writeTest(ctx context.Context, seat Seat, brief Brief, order TestOrder) (Test, error)
	implement(ctx context.Context, seat Seat, work *workspace) (lacked string, err error)
	review(ctx context.Context, seat Seat, brief Brief, criteria []string, changed change) ([]evidence.Opinion, error)
	document(ctx context.Context, seat Seat, job docsJob) ([]patch.File, error)
}

// fullForm is for every model of 1B and more. Its methods stand with their roles.
type fullForm struct{ *Team }

func (t *Team) formFor(m llm.Model) form {
	if tiny.Is(m) {
		return tinyForm{t}
	}
	return fullForm{t}
}
