package eval

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/toolchain"
	"assay/worktree/patch"
	"assay/worktree/proc"
)

const gradeLimit = 2 * time.Minute

// grader runs hidden tests, confined, since they run a contender's code.
type grader struct {
	// work holds a task's files while it is graded; cache what tools keep.
	work, cache string
	policy      proc.Policy
}

// grade counts the tests that pass on the task's repository with answer in it,
// and says whether that is all of them.
func (g grader) grade(ctx context.Context, task Task, answer []patch.File, log io.Writer) (passed int, all bool, err error) {
	if task.Git != "" {
		results, err := g.runTests(ctx, &task, log, answer)
		if err != nil {
			return 0, false, err
		}
		passed, all = task.score(results[0])
		return passed, all, nil
	}
	// The folder is removed so that no later contender can find the hidden tests.
	folder, err := os.MkdirTemp(g.work, "grading-")
	if err != nil {
		return 0, false, err
	}
	defer os.RemoveAll(folder)
	dir := filepath.Join(folder, repoFolder)
	files := patch.Layered(task.repo, answer, task.hidden)
	if err := os.CopyFS(dir, patch.Overlay(fstest.MapFS{}, files)); err != nil {
		return 0, false, err
	}
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	project := lang.Detect(os.DirFS(dir), paths, lang.Hints{Language: task.Language, Files: task.Edit})
	watch := project.Watch(task.Test, folder, log)
	policy := g.policy
	policy.Writable = slices.Concat(policy.Writable, []string{folder, g.cache})
	policy.Readable = slices.Concat(policy.Readable, project.Readable(), []string{toolchain.Downloads(g.cache)})
	exit, err := proc.Run(ctx, proc.Command{
		Shell: watch.Command, Dir: dir, Env: append(project.Env(dir, g.cache), watch.Env...),
		Timeout: gradeLimit, Output: watch, Policy: policy,
	})
	if err != nil {
		return 0, false, err
	}
	report := watch.Finish(exit.Code)
	for _, test := range report.Tests {
		if test.Outcome == evidence.Passed {
			passed++
		}
	}
	return passed, report.Outcome == evidence.Passed && passed >= task.HiddenTests, nil
}

// gradable stops a run before any model time is spent on answers that could
// only be marked wrong.
func (g grader) gradable(ctx context.Context, task Task) error {
	runner, _, _ := strings.Cut(task.Test, " ")
	probe := "true"
	switch runner {
	case "go", "node", "npm", "pytest", "cargo", "python", "python3":
		probe = "command -v " + runner
	}
	if strings.HasPrefix(task.Test, runner+" -m pytest") {
		probe = runner + " -c 'import pytest'"
	}
	exit, err := proc.Run(ctx, proc.Command{Shell: probe, Dir: g.work, Timeout: gradeLimit, Policy: g.policy})
	if err == nil && exit.Code != 0 {
		return fmt.Errorf("task %q cannot be graded, since %q does not run here; install that tool, or leave the task out", task.Name, probe)
	}
	return err
}
