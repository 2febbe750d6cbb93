package journal

import (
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

// A run's folder is its number, so that claiming a number is one atomic mkdir.
func (s Store) dir(id string) string {
	number, _, _ := strings.Cut(id, "-")
	return filepath.Join(s.root, number)
}

// numbers lists the runs' numbers, newest first.
func (s Store) numbers() ([]int, error) {
	entries, err := os.ReadDir(s.root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var numbers []int
	for _, entry := range entries {
		if n, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, n)
		}
	}
	slices.SortFunc(numbers, func(a, b int) int { return b - a })
	return numbers, nil
}

// Claim reserves the next run number and opens its journal. A run's ID is that
// number, a hyphen and a name.
func (s Store) Claim() (string, *Writer, error) {
	numbers, err := s.numbers()
	if err = errors.Join(err, os.MkdirAll(s.root, 0o700)); err != nil {
		return "", nil, err
	}
	for n := append(numbers, 0)[0] + 1; ; n++ {
		number := strconv.Itoa(n)
		if err := os.Mkdir(s.dir(number), 0o700); errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", nil, err
		}
		w, err := s.Open(number)
		return number, w, err
	}
}

// Follow returns a reader of a run.
func (s Store) Follow(id string) *Reader { return &Reader{dir: s.dir(id)} }

// Dir is the folder of a run's record.
func (s Store) Dir(id string) string { return s.dir(id) }

// Find resolves an ID, its number, its name or its branch to the newest such
// run. An empty name is the latest run.
func (s Store) Find(name string) (string, error) {
	numbers, err := s.numbers()
	if err != nil {
		return "", err
	}
	for _, n := range numbers {
		number := strconv.Itoa(n)
		summary, err := s.summary(number)
		if err != nil && (name == "" || s.dir(name) == s.dir(number)) {
			return "", err
		}
		if summary.ID != "" && slices.Contains([]string{"", summary.ID, number, strings.TrimPrefix(summary.ID, number+"-"), summary.Branch}, name) {
			return summary.ID, nil
		}
	}
	if name == "" {
		return "", fmt.Errorf("%w: this repository has none yet. Start one with `assay run SPEC`", ErrNoRun)
	}
	return "", fmt.Errorf("%w: %q. `assay runs` lists them", ErrNoRun, name)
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
	if data, err := os.ReadFile(filepath.Join(s.dir(id), summaryFile)); err == nil && json.Unmarshal(data, &cached) == nil {
		if info, err := os.Stat(filepath.Join(s.dir(id), eventsFile)); err == nil && info.Size() == cached.Size {
			return cached.Summary, nil
		}
	}
	state, _, err := s.Follow(id).Read()
	return state.Summary(), err
}
