package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"assay/agents"
	"assay/agents/locate"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/specs"
	"assay/specs/source"
	"assay/worktree"
	"assay/worktree/proc"
)

// compiler finds a project's specs, and makes contracts of them.
type compiler struct {
	ctx context.Context
	// root is the project's folder, and dir the one that assay was started in.
	root, dir string
	// repo is nil outside a repository.
	repo    *worktree.Repo
	noModel bool
	say     func(line string)
}

// in is the compiler for the project that a run was started in.
func (c compiler) in(repo *worktree.Repo) compiler {
	c.repo, c.root = repo, repo.Dir()
	return c
}

// analyst is who drafts free prose, and the commit whose code it may see.
type analyst struct {
	seat   func() (agents.Seat, error)
	commit string
}

func (c compiler) resolve(request run.Request) (source.Found, error) {
	found, err := source.Resolve(source.Query{Root: c.root, Dir: c.dir, Arg: request.Spec, Text: request.Text, Stdin: os.Stdin})
	if err != nil {
		return found, InputError{err}
	}
	return found, nil
}

// read finds a request's spec and compiles it.
func (c compiler) read(request run.Request, by *analyst) (specs.Contract, source.Found, error) {
	found, err := c.resolve(request)
	if err != nil {
		return specs.Contract{}, found, err
	}
	contract, err := c.compile(found.Document, c.linked(found.Document, found.Path, nil), by)
	return c.blockMissingTools(contract), found, err
}

func (c compiler) rulebook() (specs.Rulebook, error) {
	text, err := os.ReadFile(filepath.Join(c.root, ".assay", "rulebook.md"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return specs.Rulebook{}, err
	}
	return specs.NewRulebook(string(text), lang.Known{})
}

// compile makes a contract by code, on a basis of what the spec links or follows.
// Free prose goes to the analyst, and with none it returns specs.ErrProse.
func (c compiler) compile(doc specs.Document, basis specs.Contract, by *analyst) (specs.Contract, error) {
	book, err := c.rulebook()
	if err != nil {
		return specs.Contract{}, InputError{err}
	}
	contract, err := specs.Compile(doc, book)
	if errors.Is(err, specs.ErrProse) && by != nil && !c.noModel {
		var draft specs.Draft
		if draft, err = c.draft(doc, basis, *by); err != nil {
			return contract, err
		}
		contract, err = specs.FromDraft(doc, draft, book)
	}
	if err != nil {
		return contract, InputError{err}
	}
	return contract.On(basis), nil
}

func (c compiler) draft(doc specs.Document, basis specs.Contract, by analyst) (specs.Draft, error) {
	team, err := agents.Load(os.DirFS(c.root))
	if err != nil {
		return specs.Draft{}, InputError{err}
	}
	brief := agents.Brief{Contract: basis}
	if by.commit != "" {
		tree, err := c.repo.Tree(c.ctx, by.commit)
		if err != nil {
			return specs.Draft{}, err
		}
		brief.Tree, brief.Paths, brief.Index = tree, tree.Paths(), locate.New(tree, tree.Paths())
	}
	seat, err := by.seat()
	if err != nil {
		return specs.Draft{}, err
	}
	c.say(fmt.Sprintf("%s has no acceptance criteria, so the analyst (%s) is drafting them from its text", doc.Name, seat.Model.Name))
	draft, err := team.Draft(c.ctx, seat, doc, brief)
	if errors.Is(err, agents.ErrUnusable) {
		err = InputError{fmt.Errorf("%s has no acceptance criteria, and the analyst could draft none: %w. List them under `## Acceptance criteria`, or use a stronger model", doc.Name, err)}
	}
	return draft, err
}

// blockMissingTools blocks criteria whose checks need a program that is neither installed
// nor the project's own.
func (c compiler) blockMissingTools(contract specs.Contract) specs.Contract {
	return contract.BlockMissingTools(func(tool string) bool {
		project := os.DirFS(c.root)
		return proc.Installed(tool) || exists(project, "node_modules/.bin/"+tool) || exists(project, ".venv/bin/"+tool) || exists(project, "venv/bin/"+tool)
	})
}
