package journal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/run"
)

// ErrNoRun means that a name matches no run.
var ErrNoRun = errors.New("no such run")

// Store is the runs of one repository.
type Store struct{ root string }

// In returns the store under a repository's git directory.
func In(gitDir string) Store { return Store{filepath.Join(gitDir, "assay", "runs")} }

// Dir is the folder of a run's record. It is named by the run's number, so that
// claiming a number is one atomic mkdir.
func (s Store) Dir(id string) string {
	number, _, _ := strings.Cut(id, "-")
	return filepath.Join(s.root, number)
}

// usedPrefix begins the name of an empty file that keeps a forgotten run's number from being given again.
const usedPrefix = "used-"

// numbers lists all that were given to runs, newest first.
func (s Store) numbers() ([]int, error) {
	entries, err := os.ReadDir(s.root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var numbers []int
	for _, entry := range entries {
		if n, err := strconv.Atoi(strings.TrimPrefix(entry.Name(), usedPrefix)); err == nil {
			numbers = append(numbers, n)
		}
	}
	slices.SortFunc(numbers, func(a, b int) int { return b - a })
	return slices.Compact(numbers), nil
}

// Claim reserves the next run number and opens its journal. A run's ID is that
// number, a hyphen and a name.
func (s Store) Claim() (string, *Writer, error) {
	numbers, err := s.numbers()
	if err = errors.Join(err, os.MkdirAll(s.root, 0o700)); err != nil {
		return "", nil, err
	}
	for n := cmp.Or(numbers...) + 1; ; n++ {
		number := strconv.Itoa(n)
		if err := os.Mkdir(s.Dir(number), 0o700); errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", nil, err
		}
		w, err := s.Open(number)
		return number, w, err
	}
}

// Follow returns a reader of a run.
func (s Store) Follow(id string) *Reader { return &Reader{dir: s.Dir(id)} }

// Find resolves a run's number, ID, branch or name, in that order, so that a
// number never means another run's name. A name means the newest run that has
// it, and an empty one the latest run.
func (s Store) Find(name string) (string, error) {
	numbers, err := s.numbers()
	if err != nil {
		return "", err
	}
	prefix, _, _ := strings.Cut(name, "-")
	if n, err := strconv.Atoi(prefix); err == nil {
		if summary, err := s.summary(prefix); err != nil || summary.ID != "" && (name == prefix || name == summary.ID) {
			return summary.ID, err
		}
		if name == strconv.Itoa(n) {
			numbers = nil
		}
	}
	for _, n := range numbers {
		summary, err := s.summary(strconv.Itoa(n))
		if err != nil && name == "" {
			return "", err
		}
		if _, slug, _ := strings.Cut(summary.ID, "-"); summary.ID != "" && (name == "" || name == summary.Branch || name == slug) {
			return summary.ID, nil
		}
	}
	if name == "" {
		return "", fmt.Errorf("%w: this repository has none yet. Start one with `assay run SPEC`", ErrNoRun)
	}
	return "", fmt.Errorf("%w: %q. `assay runs` lists them", ErrNoRun, name)
}

// Forget removes a run's record. Its number is never given again.
func (s Store) Forget(id string) error {
	w, err := s.Open(id)
	if err != nil {
		return err
	}
	if err = os.WriteFile(filepath.Join(s.root, usedPrefix+filepath.Base(w.Dir)), nil, 0o600); err == nil {
		// The journal goes first, so that a crash leaves no run that lacks its files.
		err = os.Remove(w.file.Name())
	}
	if err == nil {
		w.state = run.State{}
	}
	return errors.Join(err, w.Close())
}

// List sums up every run, newest first. A damaged one is listed as such.
func (s Store) List() ([]run.Summary, error) {
	numbers, err := s.numbers()
	summaries := make([]run.Summary, 0, len(numbers))
	for _, n := range numbers {
		summary, err := s.summary(strconv.Itoa(n))
		if err != nil {
			summary = run.Summary{ID: strconv.Itoa(n), Title: err.Error(), Status: "unreadable"}
		}
		if summary.ID != "" {
			summaries = append(summaries, summary)
		}
	}
	return summaries, err
}

// cachedSummary is valid while the journal has not grown past Size.
type cachedSummary struct {
	Size    int64       `json:"size"`
	Summary run.Summary `json:"summary"`
}

func (s Store) summary(id string) (run.Summary, error) {
	var cached cachedSummary
	if data, err := os.ReadFile(filepath.Join(s.Dir(id), summaryFile)); err == nil && json.Unmarshal(data, &cached) == nil {
		if info, err := os.Stat(filepath.Join(s.Dir(id), eventsFile)); err == nil && info.Size() == cached.Size {
			return cached.Summary, nil
		}
	}
	state, _, err := s.Follow(id).Read()
	return state.Summary(), err
}
