package pipeline

import (
	"context"
	"errors"
	"fmt"

	"assay/pipeline/run"
	"assay/worktree"
)

// fromHead is the origin of a run that writes code.
func fromHead(ctx context.Context, repo *worktree.Repo, o Options) (run.Origin, error) {
	origin := run.Origin{Gated: o.Gated, Yes: o.Yes}
	var err error
	if origin.Start, origin.Target, err = repo.Head(ctx); err != nil {
		return origin, err
	}
	if o.Dirty {
		origin.Start, err = repo.Snapshot(ctx)
	} else {
		origin.Notices, err = uncommitted(ctx, repo, "The run starts from HEAD, without %s. --dirty includes them.")
	}
	if err == nil && origin.Start == "" {
		origin.Start, err = repo.Commit(ctx, worktree.NewCommit{Message: "Start the repository"})
	}
	return origin, err
}

// fromBase is the origin of a run that judges HEAD against a base.
func fromBase(ctx context.Context, repo *worktree.Repo, base string) (run.Origin, error) {
	head, _, err := repo.Head(ctx)
	origin := run.Origin{Verify: head}
	switch {
	case err != nil:
		return origin, err
	case head == "":
		return origin, InputError{errors.New("there is no commit to verify. Commit the work first")}
	case base == "":
		origin.Start, err = repo.History().ForkPoint(ctx)
	default:
		if origin.Start, err = repo.Resolve(ctx, base); err != nil {
			return origin, InputError{err}
		}
	}
	if err == nil {
		origin.Notices, err = uncommitted(ctx, repo, "Only the commit at HEAD is judged, without %s.")
	}
	return origin, err
}

func uncommitted(ctx context.Context, repo *worktree.Repo, format string) ([]string, error) {
	paths, err := repo.Uncommitted(ctx)
	switch len(paths) {
	case 0:
		return nil, err
	case 1:
		return []string{fmt.Sprintf(format, "your uncommitted changes to "+paths[0])}, err
	}
	return []string{fmt.Sprintf(format, fmt.Sprintf("your uncommitted changes to %s and %d more", paths[0], len(paths)-1))}, err
}
