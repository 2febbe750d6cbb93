package pipeline

import (
	"context"
	"slices"

	"assay/agents"
	"assay/agents/locate"
	"assay/pipeline/lang"
	"assay/pipeline/models"
	"assay/worktree"
)

// cast gives each role of a run its seat, and what it may know.
type cast struct {
	ctx     context.Context
	repo    *worktree.Repo
	journal record
	calls   *models.Recorder
	team    *agents.Team
	// project is the worker's, which follows the change.
	project *lang.Project
	// index is kept for the tree whose ID is indexed, since stages in a row share it.
	index   *locate.Index
	indexed string
}

func (c *cast) seat(role string) (agents.Seat, error) { return c.calls.Seat(c.ctx, role) }

// brief is what a role may know of the run, with the code as it is at a commit.
func (c *cast) brief(commit string) (agents.Brief, error) {
	tree, err := c.repo.Tree(c.ctx, commit)
	if err != nil {
		return agents.Brief{}, err
	}
	state := c.journal.State()
	if c.indexed != tree.ID {
		c.index, c.indexed = locate.New(tree, tree.Paths()), tree.ID
	}
	brief := agents.Brief{Contract: state.Contract, Tree: tree, Paths: tree.Paths(), Index: c.index, Language: c.project.Language, Framework: c.project.Framework}
	if state.Plan != nil {
		brief.Plan = *state.Plan
	}
	return brief, nil
}

// showChange seats a role before the delivered code, and its diff in some files.
func (c *cast) showChange(role string, files []string) (seat agents.Seat, brief agents.Brief, diff string, err error) {
	state := c.journal.State()
	if seat, err = c.seat(role); err != nil {
		return seat, brief, "", err
	}
	if brief, err = c.brief(state.Delivery.Commit); err != nil {
		return seat, brief, "", err
	}
	files = slices.DeleteFunc(slices.Clone(files), lang.IsSecret)
	if len(files) > 0 {
		diff, err = c.repo.Diff(c.ctx, state.Base(), state.Delivery.Commit, files...)
	}
	return seat, brief, diff, err
}
