package worktree

import (
	"os"
	"path"
	"slices"
	"time"
)

// renewEvery is how often a lease is extended. It lasts twice as long, which
// is less than a person needs to edit a file after a crash.
const renewEvery = 25 * time.Millisecond

// Lease says that a command is at work here until end is called, or until this
// process dies. What has changed by then is not a person's.
func (w *Worktree) Lease() (end func()) {
	name := w.leasePath()
	w.surveyed = survey{}
	// Where a lease cannot be written, a command's files are kept as a person's, which loses nothing.
	idle := span{From: w.leaseEnd()}
	_ = os.WriteFile(name, nil, 0o600)
	idle.To, _ = changeTime(name)
	w.ledger.Idle = append(w.ledger.Idle, idle)
	_ = w.save()
	lastFor := func(d time.Duration) { _ = os.Chtimes(name, time.Time{}, time.Now().Add(d)) }
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			lastFor(2 * renewEvery)
			select {
			case <-time.After(renewEvery):
			case <-stop:
				lastFor(0)
				return
			}
		}
	}()
	return func() { close(stop); <-stopped }
}

// span is a stretch of the file system's time, without its ends.
type span struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

// idleAt says whether no command was at work at a time since the last Reset.
func (w *Worktree) idleAt(when int64) bool {
	return when > w.leaseEnd() || slices.ContainsFunc(w.ledger.Idle, func(s span) bool { return s.From < when && when < s.To })
}

func (w *Worktree) leasePath() string { return w.Root + ".lease" }

// leaseEnd is when the last command since the last Reset was known to be at work, or 0.
func (w *Worktree) leaseEnd() int64 {
	info, err := os.Stat(w.leasePath())
	if err != nil || info.ModTime().UnixNano() < w.ledger.Since {
		return 0
	}
	return info.ModTime().UnixNano()
}

// changedBy says whether a path has been as it is since a time. For one that
// is gone, the nearest folder that is left tells.
func (w *Worktree) changedBy(name string, when int64) bool {
	for ; ; name = path.Dir(name) {
		if changed, err := changeTime(w.path(name)); err == nil || name == "." {
			return err == nil && changed <= when
		}
	}
}
