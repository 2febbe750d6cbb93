package worktree

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	// abandonedAfter is how old a lock file of git's must be to count as left by a crash.
	abandonedAfter = 2 * time.Second
	// longestLocking bounds the time in which one of assay's calls makes its lock files.
	longestLocking = 30 * time.Second
)

// runLocking runs, inside exclusively, a git command that locks an index or a ref which the user's git shares.
// A mark lies on the disk meanwhile, by which the locks of a call that was killed are told from the user's.
func (l locks) runLocking(ctx context.Context, g git, args ...string) error {
	// Without the mark, a full disk can still be cleaned.
	_ = os.WriteFile(l.path("in-git"), nil, 0o666)
	err := g.run(ctx, args...)
	if exited(err, -1) {
		l.clearKilledCall(ctx)
	}
	_ = os.Remove(l.path("in-git"))
	return err
}

// clearKilledCall removes the lock files of a runLocking that never returned.
func (l locks) clearKilledCall(ctx context.Context) {
	mark, err := os.Lstat(l.path("in-git"))
	if err != nil {
		return
	}
	// The pattern is well formed.
	names, _ := doublestar.Glob(os.DirFS(l.gitDir), "{*.lock,packed-refs.new,refs/heads/**/*.lock,reftable/*.lock,worktrees/*/*.lock,worktrees/*/reftable/*.lock}")
	for _, name := range names {
		lock := filepath.Join(l.gitDir, name)
		if info, err := os.Lstat(lock); err == nil && !info.ModTime().Before(mark.ModTime()) && info.ModTime().Sub(mark.ModTime()) < longestLocking {
			removeAbandoned(ctx, lock)
		}
	}
	if ctx.Err() == nil {
		_ = os.Remove(l.path("in-git"))
	}
}

// gitLocks lists git's lock files for this checkout alone.
func (c *checkout) gitLocks() (locks []string) {
	// The pattern is well formed.
	names, _ := doublestar.Glob(os.DirFS(c.admin()), "{*.lock,reftable/*.lock}")
	for _, name := range names {
		locks = append(locks, filepath.Join(c.admin(), name))
	}
	return locks
}

// removeAbandoned removes the lock files that outlast any live git's use of them.
// One that stays is reported by the git command that meets it.
func removeAbandoned(ctx context.Context, locks ...string) {
	for _, lock := range locks {
		before, err := os.Lstat(lock)
		if err != nil {
			continue
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(abandonedAfter, time.Until(before.ModTime().Add(abandonedAfter)))):
		}
		if after, err := os.Lstat(lock); err == nil && after.ModTime().Equal(before.ModTime()) {
			_ = os.Remove(lock)
		}
	}
}
