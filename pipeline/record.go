package pipeline

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"assay/pipeline/config"
	"assay/pipeline/evidence"
	"assay/pipeline/journal"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree/proc"
)

// record is a run's journal, and those who watch it.
type record struct {
	*journal.Writer
	observe func(run.State, run.Event)
	notify  func()
}

// Record journals an event.
func (r record) Record(event run.Event) error {
	state, err := r.Append(event)
	if err != nil {
		return err
	}
	if r.observe != nil {
		r.observe(state, event)
	}
	r.notify()
	return nil
}

// notice shows each note with the run from now on, once.
func (r record) notice(notes ...string) error {
	state := r.State()
	if state.Notes = without(notes, state.Notices); len(state.Notes) == 0 {
		return nil
	}
	return r.Record(run.Event{Place: &state.Place})
}

// logEnd is how much a log keeps of the start of a command's output, and of its end.
const logEnd = 512 << 10

// logger gives each command of a stage a log file, and journals its start and its end.
func (r record) logger(action run.Action) trial.Logger {
	return func(label, command string, do func(io.Writer) (int, error)) (evidence.Execution, error) {
		file, err := r.Create(fmt.Sprintf("logs/%04d-%s.log", len(r.State().Logs)+1, action.Stage))
		if err != nil {
			return evidence.Execution{}, err
		}
		entry := run.Log{Action: action, Path: file.Name(), Command: command, Label: label}
		if err := r.Record(run.Event{Log: &entry}); err != nil {
			return evidence.Execution{}, errors.Join(err, file.Close())
		}
		sum := sha256.New()
		log := &stickyWriter{to: io.MultiWriter(file, sum)}
		ends := &proc.Clip{To: log, Keep: logEnd}
		entry.ExitCode, err = do(ends)
		_ = ends.Close() // The log remembers a failure.
		entry.Done = true
		err = errors.Join(cmp.Or(log.err, err), file.Close(), r.Record(run.Event{Log: &entry}))
		return evidence.Execution{Command: command, ExitCode: entry.ExitCode, Log: file.Name(), Digest: fmt.Sprintf("%x", sum.Sum(nil))}, err
	}
}

// stickyWriter remembers a failed write, so that a full disk is never taken for a failed test.
type stickyWriter struct {
	to  io.Writer
	err error
}

func (s *stickyWriter) Write(p []byte) (int, error) {
	n, err := s.to.Write(p)
	s.err = cmp.Or(s.err, err)
	return n, err
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// scratch is a folder of the run's for what runners write beside their output.
func (r record) scratch() string {
	return filepath.Join(config.StateDir(), "scratch", digest(r.Dir)[:12])
}
