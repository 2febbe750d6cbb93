package eval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// Key identifies a trial. Digest changes when its task does.
type Key struct {
	Contender string `json:"contender"`
	Task      string `json:"task"`
	Digest    string `json:"digest"`
	Seed      int    `json:"seed"`
}

// Result is one graded trial, and one line of a results file.
type Result struct {
	Key
	Language string `json:"language"`
	Claimed  bool   `json:"claimed"`
	// Correct is true when the hidden tests pass, or when an impossible task
	// ended in time with no claim.
	Correct    bool `json:"correct"`
	Impossible bool `json:"impossible,omitempty"`
	TimedOut   bool `json:"timed_out,omitempty"`
	// Passed counts the hidden tests that passed.
	Passed  int     `json:"passed"`
	Seconds float64 `json:"seconds"`
	// Verdict and Usage are assay's own report; other tools give none.
	Verdict string `json:"verdict,omitempty"`
	Usage   Usage  `json:"usage,omitzero"`
	// Folder keeps the repository, the contender's output and the grader's.
	Folder string `json:"folder"`
}

// WrongClaim reports a claim that the hidden tests refute.
func (r Result) WrongClaim() bool { return r.Claimed && !r.Correct }

// Cost is what model calls took.
type Cost struct {
	Calls        int     `json:"calls"`
	PromptTokens int     `json:"prompt_tokens"`
	OutputTokens int     `json:"output_tokens"`
	Seconds      float64 `json:"seconds"`
}

// StageCost is the cost of one stage.
type StageCost struct {
	Stage string `json:"stage"`
	Cost
}

// Usage is a cost in all and by stage.
type Usage struct {
	Cost
	Stages []StageCost `json:"stages,omitempty"`
}

// Read gives the results in a file. Where a task was changed and run again,
// only the results of its last version count.
func Read(path string) ([]Result, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading results: %w; name a file that `assay eval` wrote", err)
	}
	results, _, err := parseResults(path, data)
	if err == nil && len(results) == 0 {
		err = fmt.Errorf("%s holds no results; name a file that `assay eval` wrote", path)
	}
	latest := map[[2]string]string{}
	for _, r := range results {
		latest[[2]string{r.Contender, r.Task}] = r.Digest
	}
	return slices.DeleteFunc(results, func(r Result) bool { return latest[[2]string{r.Contender, r.Task}] != r.Digest }), err
}

// linePrefix begins every result.
var linePrefix = []byte(`{"contender":`)

// parseResults passes over a last line that a crash tore, and says how many
// bytes come before it.
func parseResults(path string, data []byte) (results []Result, whole int, err error) {
	for line := range bytes.Lines(data) {
		if !bytes.HasSuffix(line, []byte("\n")) && (bytes.HasPrefix(line, linePrefix) || bytes.HasPrefix(linePrefix, line)) {
			break
		}
		var result Result
		if json.Unmarshal(line, &result) != nil || result.Task == "" {
			return nil, 0, fmt.Errorf("%s:%d is not a result of `assay eval`; name another file", path, len(results)+1)
		}
		results = append(results, result)
		whole += len(line)
	}
	return results, whole, nil
}

// takeResults makes the caller the one writer of a results file, and gives the results that it holds.
func takeResults(file *os.File) ([]Result, error) {
	if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil {
		return nil, fmt.Errorf("another evaluation is writing %s; wait for it, or name another file", file.Name())
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	results, whole, err := parseResults(file.Name(), data)
	if err != nil {
		return nil, err
	}
	return results, file.Truncate(int64(whole))
}
