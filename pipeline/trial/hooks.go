package trial

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
	"assay/worktree"
	"assay/worktree/proc"
)

// Hooked is what one of the user's hooks made of a commit.
type Hooked struct {
	evidence.Result
	// Message is the commit's message as the hook left it, and Rewritten the files that it wrote to.
	Message   string
	Rewritten []string
}

// Hook runs one of the user's commit hooks on a commit that is staged for a branch. A hook
// may run the project's code, which a model wrote, so it is confined as a test is.
func (b Bench) Hook(ctx context.Context, hooks worktree.Hooks, hook worktree.Hook, branch, commit, message string) (hooked Hooked, err error) {
	tree := b.Checkout.tree
	b.Checkout.soil()
	defer func() { err = errors.Join(err, tree.Unstage()) }()
	if err := hooks.Stage(ctx, tree, branch, commit, message); err != nil {
		return hooked, err
	}
	env := []string{"GIT_INDEX_FILE=.git/index", "GIT_EDITOR=:"}
	allowed := &b.Config.Sandbox
	allowed.Write = append(slices.Clip(allowed.Write), filepath.Join(tree.Root, ".git"))
	allowed.Read = slices.Concat(allowed.Read, hook.Outside)
	if tools := preCommitHome(); tools != "" {
		allowed.Read, env = append(allowed.Read, tools), append(env, "PRE_COMMIT_HOME="+tools)
	}
	command := cmdline.Join(append([]string{hook.Path}, hook.Args...))
	r := b.runner(ctx, "your hook", unknownLimit)
	var printed head
	execution, exit, err := r.logged(command, func(log io.Writer) (proc.Exit, error) {
		return r.confined("cd "+cmdline.Quote(tree.Root)+" && "+command, env, io.MultiWriter(log, &printed))
	})
	if err != nil {
		return hooked, err
	}
	hooked.Result = evidence.Result{Outcome: evidence.Failed, Ran: []evidence.Execution{execution}, Detail: printed.text.String()}
	if exit.Code != 0 {
		hooked.Result = r.explain(hooked.Result, exit)
		return hooked, nil
	}
	hooked.Outcome = evidence.Passed
	if hooked.Message, err = tree.Message(); err == nil {
		hooked.Rewritten, err = tree.Modified(ctx)
	}
	return hooked, err
}

// preCommitHome is where the pre-commit framework keeps the tools that it has installed, or "".
func preCommitHome() string {
	if dir := os.Getenv("PRE_COMMIT_HOME"); dir != "" {
		return dir
	}
	dir := filepath.Join(os.Getenv("HOME"), ".cache", "pre-commit")
	if cache := os.Getenv("XDG_CACHE_HOME"); cache != "" {
		dir = filepath.Join(cache, "pre-commit")
	}
	if _, err := os.Stat(dir); err != nil {
		return ""
	}
	return dir
}
