package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Export makes a repository in dir whose main branch is one commit of another, a path or a URL.
// It holds the objects of that commit and of depth-1 before it, and no trace of any other or of the source.
func Export(ctx context.Context, source, commit string, depth int, dir string) (*Repo, error) {
	g := git{dir: dir}
	err := os.MkdirAll(dir, 0o777)
	if exists(source) && err == nil {
		commit, err = git{dir: source}.line(ctx, "rev-parse", "--verify", "--end-of-options", commit+"^{commit}")
	}
	for _, args := range [][]string{
		{"init", "--quiet", "--template=", "--initial-branch=main"},
		{"fetch", "--quiet", "--no-tags", fmt.Sprint("--depth=", depth), "--end-of-options", source, commit},
		{"reset", "--quiet", "--hard", "FETCH_HEAD"},
	} {
		if err == nil {
			err = g.withEnv("GIT_LFS_SKIP_SMUDGE=1").withConfig("core.logAllRefUpdates=false").run(ctx, args...)
		}
	}
	if err == nil {
		err = os.Remove(filepath.Join(dir, ".git", "FETCH_HEAD"))
	}
	if err != nil {
		return nil, fmt.Errorf("copy a commit from %s: %w", source, err)
	}
	return Open(ctx, dir)
}

// Logged is a commit with one parent.
type Logged struct{ Commit, Parent, Message string }

// Log gives the latest commits of HEAD that have one parent, newest first.
func (h History) Log(ctx context.Context, most int) (commits []Logged, err error) {
	entries, err := h.repo.git.list(ctx, "log", "-z", "--min-parents=1", "--max-parents=1", "--no-show-signature", "--encoding=UTF-8", "--format=%H %P %B", fmt.Sprint("--max-count=", most), "HEAD", "--")
	for _, entry := range entries {
		if parts := strings.SplitN(entry, " ", 3); len(parts) == 3 {
			commits = append(commits, Logged{parts[0], parts[1], strings.TrimSpace(parts[2])})
		}
	}
	return commits, err
}
