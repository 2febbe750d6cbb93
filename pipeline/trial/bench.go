// Package trial gathers evidence: it runs gates, checks and rules on a commit or
// a candidate, in the sandbox. It knows nothing of runs, merges or models, moves
// no branch, and leaves the verdict to pipeline/evidence.
package trial

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"assay/pipeline/config"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/rules"
	"assay/specs"
	"assay/worktree"
	"assay/worktree/patch"
)

// Time limits when none is configured. After the baseline they follow the
// slowest gate, so that a candidate that loops for ever costs seconds.
// A gate whose time is not known gets firstLimit, and a check unknownLimit.
const (
	setupLimit   = 20 * time.Minute
	firstLimit   = 2 * time.Hour
	unknownLimit = 5 * time.Minute
	trialFloor   = 30 * time.Second
	screenFloor  = 4 * time.Second
	slowerBy     = 5
)

// Logger keeps the output of a command. do runs it, and gives its exit code.
type Logger func(label, command string, do func(output io.Writer) (int, error)) (evidence.Execution, error)

// Bench is where a project's code is tried.
type Bench struct {
	Commits  *Commits
	Checkout *Checkout
	Project  lang.Project
	Config   config.Config
	// Scratch is a folder for what runners write beside their output.
	Scratch string
	Log     Logger
	// Notice shows the person a sentence, once.
	Notice func(notes ...string) error
	// Parent stands in for the base in set-up, where there is none.
	Parent string
	// Trusted is the project as the base alone describes it. Nil means that Project is.
	Trusted func(base string) (lang.Project, error)
	// Base is what changes are measured from.
	Base     evidence.Baseline
	Contract specs.Contract
	// Place lists what must change in a tree for it to hold just these checks.
	Place func(tree fs.FS, checks []evidence.Check) ([]patch.File, error)
}

// Unmeasured is a base on which no gate ran.
func Unmeasured(commit string) evidence.Baseline {
	return evidence.Baseline{Commit: commit, Slowest: unknownLimit / slowerBy}
}

// Baseline sets the project up on a commit, and runs its gates there.
func (b Bench) Baseline(ctx context.Context, commit string) (evidence.Baseline, error) {
	base := evidence.Baseline{Commit: commit}
	b.Base.Commit = commit
	if err := b.SetUp(ctx, Layout{Commit: commit}); err != nil {
		return base, err
	}
	if err := b.Checkout.Reset(ctx, commit); err != nil {
		return base, err
	}
	gates, err := b.runner(ctx, "base", firstLimit).runGates(b.Project.Gates)
	if err != nil {
		return base, err
	}
	base.Gates, base.Slowest = gates.results, gates.slowest
	base.Rewrites, err = b.Checkout.rewritten(ctx)
	return base, err
}

// Try runs checks on a layout. The label says, beside the logs, what that is.
func (b Bench) Try(ctx context.Context, label string, l Layout, checks []evidence.Check) (evidence.Results, error) {
	return b.try(b.runner(ctx, label, trialFloor), l, checks, false)
}

// mostApart bounds the examples that are laid as tests of their own at one time, since each is an edit of the whole file.
const mostApart = 100

// try runs again, alone, a check that another's file keeps from building. When
// hasty, it runs no command once a check has failed.
func (b Bench) try(r runner, l Layout, checks []evidence.Check, hasty bool) (evidence.Results, error) {
	found := evidence.Results{}
	if len(checks) == 0 {
		return found, nil
	}
	if examples := evidence.Only(checks, evidence.Check.IsExample); len(examples) > mostApart {
		others := evidence.Only(checks, func(c evidence.Check) bool { return !c.IsExample() })
		for _, some := range append(slices.Collect(slices.Chunk(examples, mostApart)), others) {
			more, err := b.try(r, l, some, hasty)
			if err != nil {
				return nil, err
			}
			maps.Copy(found, more)
		}
		return found, nil
	}
	checks = evidence.Apart(checks)
	err := b.lay(r.ctx, l, checks)
	if err == nil {
		err = r.runTests(evidence.Only(checks, evidence.Check.RunsByName), found)
	}
	for _, check := range checks {
		if err != nil || check.RunsByName() || hasty && found.AnyFailed() {
			continue
		}
		if b.Checkout.soiled() {
			err = b.lay(r.ctx, l, checks)
		}
		if err == nil {
			found[check.ID], err = r.runCommand(check)
		}
	}
	if err != nil {
		return nil, err
	}
	return found, b.isolate(r, l, checks, found)
}

// lay makes the checkout hold a layout and its checks.
func (b Bench) lay(ctx context.Context, l Layout, checks []evidence.Check) error {
	if b.Checkout.installed.fetched == nil {
		if err := b.SetUp(ctx, l); err != nil {
			return err
		}
	}
	l, err := b.WithChecks(ctx, l, checks)
	if err != nil {
		return err
	}
	return b.Checkout.lay(ctx, l)
}

// WithChecks adds the files of just these checks to a layout.
func (b Bench) WithChecks(ctx context.Context, l Layout, checks []evidence.Check) (Layout, error) {
	tree, err := b.Commits.Tree(ctx, l.Commit)
	if err != nil {
		return l, err
	}
	files, err := b.Place(patch.Overlay(tree, l.Files), checks)
	return Layout{l.Commit, patch.Layered(l.Files, files)}, err
}

// change is what a layout adds to the base, without the tests that assay put there.
// A commit's word that the tester wrote a test earns it no such trust.
func (b Bench) change(ctx context.Context, l Layout, terms Terms) (rules.Change, error) {
	l, err := b.WithChecks(ctx, l, evidence.Only(terms.Checks, func(c evidence.Check) bool { return c.IsWritten() && slices.Contains(terms.Committed, c.ID) }))
	if err != nil {
		return rules.Change{}, err
	}
	return b.Commits.Change(ctx, b.Base.Commit, l)
}

// Format gives a file's text after a command has rewritten it on the base.
func (b Bench) Format(ctx context.Context, file patch.File, command string) (string, error) {
	b.Place = func(fs.FS, []evidence.Check) ([]patch.File, error) { return nil, nil }
	const mark = "\n-- formatted --\n"
	output, err := b.Run(ctx, "format", Layout{b.Base.Commit, []patch.File{file}}, nil, fmt.Sprintf("%s; printf %q; cat %s", command, mark, cmdline.Quote("./"+file.Path)))
	_, text, _ := strings.Cut(output.Text, mark)
	return text, err
}

// Commit puts a layout and its checks on a parent. It returns the layout's own
// commit when there is nothing to add to it.
func (b Bench) Commit(ctx context.Context, parent string, l Layout, checks []evidence.Check, message string) (string, error) {
	l, err := b.WithChecks(ctx, l, checks)
	if err != nil || len(l.Files) == 0 {
		return l.Commit, err
	}
	return b.Commits.Commit(ctx, worktree.NewCommit{Parent: parent, From: l.Commit, Files: l.Files, Message: message})
}

// SetUp installs what a layout depends on, unless the checkout has just that. It fails
// where the base cannot be set up. What the change is to blame for is kept as findings.
func (b Bench) SetUp(ctx context.Context, l Layout) error {
	b.Base.Commit = cmp.Or(b.Base.Commit, b.Parent)
	return installer{b.runner(ctx, "set-up", 0), b.Commits, b.Notice, b.Trusted}.setUp(ctx, l)
}

// withLocks sets a layout up, and adds the lock files that came of it.
func (b Bench) withLocks(ctx context.Context, l Layout) (Layout, error) {
	err := b.SetUp(ctx, l)
	return Layout{l.Commit, patch.Layered(l.Files, b.Checkout.installed.locks)}, err
}
