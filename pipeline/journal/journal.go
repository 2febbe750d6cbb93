// Package journal keeps a run's record on disk: an append-only file of events
// with one locked writer, and the files that events point to. It decides nothing.
package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"assay/pipeline/run"
)

const (
	eventsFile  = "journal.jsonl"
	summaryFile = "summary.json"
	lockFile    = "lock"
)

// ErrBusy means that another process is working on the run.
var ErrBusy = errors.New("another assay process is working on this run: follow it with `assay watch`")

// Writer is the one holder of a run. It is safe for concurrent use.
type Writer struct {
	// Dir holds the journal and the files beside it.
	Dir   string
	lock  *flock.Flock
	file  *os.File
	mu    sync.Mutex
	size  int64
	state run.State
}

// Open takes a run's lock and reads its state. A last line that a crash left
// half written is cut off.
func (s Store) Open(id string) (*Writer, error) {
	dir := s.Dir(id)
	lock := flock.New(filepath.Join(dir, lockFile))
	if err := acquire(lock); err != nil {
		return nil, err
	}
	reader := Reader{dir: dir}
	if _, err := reader.fold(); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	file, err := os.OpenFile(filepath.Join(dir, eventsFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	w := &Writer{Dir: dir, lock: lock, file: file, size: reader.offset, state: reader.state}
	w.state.Live = true
	if err := file.Truncate(w.size); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// acquire outwaits readers, which hold the lock for an instant to see whether a run is live.
func acquire(lock *flock.Flock) error {
	for range 40 {
		if locked, err := lock.TryLock(); locked || err != nil {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
	return ErrBusy
}

// State is the run as of the last event.
func (w *Writer) State() run.State {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.state
}

// Append records an event and returns the new state. Every result is on the disk
// before it returns, so that after a power cut git is never ahead of the record.
func (w *Writer) Append(event run.Event) (run.State, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	event.Version, event.At = run.Version, time.Now().UTC()
	line, err := json.Marshal(event)
	if err != nil {
		return w.state, err
	}
	if _, err = w.file.WriteAt(append(line, '\n'), w.size); err == nil && event.Began == nil && event.Log == nil {
		err = w.file.Sync()
	}
	if err != nil {
		return w.state, notRecorded(errors.Join(err, w.file.Truncate(w.size)))
	}
	w.size += int64(len(line)) + 1
	w.state = run.Apply(w.state, event)
	return w.state, nil
}

func notRecorded(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("record the run: %w. Free some disk space, then run `assay resume`", cause)
}

// Save writes a file beside the journal, durably, and returns its path.
func (w *Writer) Save(name string, data []byte) (string, error) {
	file, err := w.Create(name)
	if err != nil {
		return "", notRecorded(err)
	}
	_, err = file.Write(data)
	return file.Name(), notRecorded(errors.Join(err, file.Sync(), file.Close()))
}

// Create opens a new file beside the journal.
func (w *Writer) Create(name string) (*os.File, error) {
	path := filepath.Join(w.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}

// Close leaves a summary for listings, and lets the run go. A run that never
// started leaves nothing behind.
func (w *Writer) Close() error {
	state := w.State()
	if state.ID == "" {
		return w.Abandon()
	}
	state.Live = false
	data, err := json.Marshal(cachedSummary{w.size, state.Summary()})
	// Without its summary a run is listed from its journal, so a full disk is no fault here.
	_ = os.WriteFile(filepath.Join(w.Dir, summaryFile), data, 0o600)
	return errors.Join(err, w.file.Close(), w.lock.Close())
}

// Abandon removes the record of a run that could not start.
func (w *Writer) Abandon() error {
	return errors.Join(w.file.Close(), os.RemoveAll(w.Dir), w.lock.Close())
}
