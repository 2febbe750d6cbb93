package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"assay/worktree/proc"
)

// DefaultLimit is how long a contender has for one task.
const DefaultLimit = 10 * time.Minute

// Options is one evaluation: every contender on every task with every seed.
type Options struct {
	Tasks      []Task
	Contenders []Contender
	// Seeds is how many seeds to run, counted from 1. Zero means one.
	Seeds int
	// Results is the file that results are added to. Trials that it holds are not run again.
	Results string
	// Work is the folder that keeps each trial's repository and logs.
	Work string
	// Cache is where the graders' tools keep their caches; "" means under Work.
	Cache string
	// Limit is the time for one trial. Zero is DefaultLimit.
	Limit time.Duration
	// Policy confines the hidden tests.
	Policy proc.Policy
	// Progress hears of each result, an earlier one too, as the done-th of total.
	Progress func(result Result, done, total int)
}

// Run gives one result for each trial. Beside an error it gives those so far,
// all of which are in the results file.
func Run(ctx context.Context, o Options) ([]Result, error) {
	o.Tasks = slices.Clone(o.Tasks)
	g, err := o.grader(ctx)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(o.Results, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, fmt.Errorf("opening the results file: %w; name one that you can write", err)
	}
	defer file.Close()
	known, err := takeResults(file)
	if err != nil {
		return nil, err
	}
	var results []Result
	trials := o.trials()
	for _, t := range trials {
		at := slices.IndexFunc(known, func(r Result) bool { return r.Key == t.key() })
		if at < 0 {
			result, err := t.run(ctx, g, cmp.Or(o.Limit, DefaultLimit))
			if err != nil {
				return results, fmt.Errorf("task %q: %w", t.task.Name, err)
			}
			if err := errors.Join(json.NewEncoder(file).Encode(result), file.Sync()); err != nil {
				return results, fmt.Errorf("saving a result: %w; free some space, and run the same command to go on", err)
			}
			at, known = len(known), append(known, result)
		}
		results = append(results, known[at])
		if o.Progress != nil {
			o.Progress(known[at], len(results), len(trials))
		}
	}
	return results, nil
}

func (o Options) grader(ctx context.Context) (grader, error) {
	work, err := filepath.Abs(o.Work)
	if err == nil {
		err = os.MkdirAll(work, 0o700)
	}
	if err != nil {
		return grader{}, fmt.Errorf("creating the folder for trials: %w; choose one that you can write", err)
	}
	g := grader{work: work, cache: cmp.Or(o.Cache, filepath.Join(work, "cache")), policy: o.Policy}
	probed := map[string]bool{}
	for i, task := range o.Tasks {
		if task.Git != "" && task.parent == "" {
			if err := g.openCommit(ctx, &o.Tasks[i]); err != nil {
				return grader{}, fmt.Errorf("task %q: %w; mend the task, or leave it out", task.Name, err)
			}
		}
		if task.Git != "" || probed[task.Test] {
			continue
		}
		probed[task.Test] = true
		if err := g.gradable(ctx, task); err != nil {
			return grader{}, err
		}
	}
	return g, nil
}

// trials keeps each contender's together, so that its model loads once.
func (o Options) trials() []trial {
	var trials []trial
	for _, contender := range o.Contenders {
		for seed := range max(o.Seeds, 1) {
			for _, task := range o.Tasks {
				trials = append(trials, trial{Contender: contender, task: task, seed: seed + 1})
			}
		}
	}
	return trials
}

func (t trial) key() Key {
	return Key{Contender: t.Name(), Task: t.task.Name, Digest: t.task.digest, Seed: t.seed}
}

func (t trial) run(ctx context.Context, g grader, limit time.Duration) (result Result, err error) {
	if t.folder, err = os.MkdirTemp(g.work, t.task.Name+"-"); err != nil {
		return result, err
	}
	t.state = filepath.Join(g.work, "state")
	result = Result{Key: t.key(), Language: t.task.Language, Folder: t.folder}
	repo, err := t.prepare(ctx)
	if err != nil {
		return result, err
	}
	if err := t.compete(ctx, limit, &result); err != nil {
		return result, err
	}
	answer, err := t.answer(ctx, repo, &result)
	if err != nil {
		return result, err
	}
	log, err := os.Create(t.path("grade.log"))
	if err != nil {
		return result, err
	}
	defer log.Close()
	result.Passed, result.Correct, err = g.grade(ctx, t.task, answer, log)
	if t.task.Impossible {
		result.Impossible, result.Correct = true, !result.Claimed && !result.TimedOut
	}
	return result, err
}
