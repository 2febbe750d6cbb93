package worktree

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

// Lock takes the named lock, which all processes on this repository share. It
// waits until ctx ends. The death of its holder frees a lock.
func (r *Repo) Lock(ctx context.Context, name string) (unlock func(), err error) {
	file, err := takeLock(ctx, r.locks.path("named-"+name))
	if err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() { dropLock(file) }), nil
}

// locks keeps the processes on one repository out of each other's way, and clears up after one that was killed.
type locks struct {
	gitDir string
	git    git
}

func (l locks) path(name string) string {
	return filepath.Join(l.gitDir, "assay", "locks", url.PathEscape(name))
}

// exclusively runs do under the lock that guards git's list of worktrees and
// assay's changes to branches. Git cannot read that list while it grows.
func (l locks) exclusively(ctx context.Context, do func(git) error) error {
	file, err := takeLock(ctx, l.path("worktrees"))
	if err != nil {
		return err
	}
	defer dropLock(file)
	l.clearKilledCall(ctx)
	return do(l.git.holding(file))
}

func takeLock(ctx context.Context, name string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return nil, fmt.Errorf("take a lock: %w", err)
	}
	file, err := os.OpenFile(name, os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, fmt.Errorf("take a lock: %w", err)
	}
	for pause := time.Millisecond; ; pause = min(2*pause, 25*time.Millisecond) {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return file, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, errors.Join(fmt.Errorf("lock %s: %w", name, err), file.Close())
		}
		select {
		case <-ctx.Done():
			return nil, errors.Join(ctx.Err(), file.Close())
		case <-time.After(pause):
		}
	}
}

// dropLock unlocks before it closes, since a child may still share the file.
func dropLock(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	file.Close()
}
