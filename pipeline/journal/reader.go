package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"assay/pipeline/run"
)

// Reader follows a run that any process may be writing.
type Reader struct {
	dir    string
	offset int64
	state  run.State
}

// Read returns the run's state now, and whether it differs from the last Read.
// A run has stopped only once its holder has let go, since no command can reach it before.
func (r *Reader) Read() (run.State, bool, error) {
	live := held(r.dir)
	changed, err := r.fold()
	// A holder may have come since, and written what was just read.
	live = live || changed && r.state.Stop == nil && held(r.dir)
	changed = changed || live != r.state.Live
	r.state.Live = live
	state := r.state
	if live {
		state.Stop = nil
	}
	return state, changed, err
}

func held(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// fold applies the whole lines that were added since the last call.
func (r *Reader) fold() (changed bool, err error) {
	path := filepath.Join(r.dir, eventsFile)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer file.Close()
	if _, err := file.Seek(r.offset, io.SeekStart); err != nil {
		return false, err
	}
	for lines := bufio.NewReader(file); ; changed = true {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return changed, nil
		} else if err != nil {
			return changed, err
		}
		var event run.Event
		err = json.Unmarshal(relocated(line, r.dir), &event)
		if event.Version > run.Version {
			return changed, fmt.Errorf("read %s: a newer assay wrote it (format %d). Upgrade assay", path, event.Version)
		} else if err != nil {
			return changed, fmt.Errorf("read %s: it is damaged at byte %d (%w). Cut the file there to go on from that point", path, r.offset, err)
		}
		r.state = run.Apply(r.state, upgraded(event))
		r.offset += int64(len(line))
	}
}
