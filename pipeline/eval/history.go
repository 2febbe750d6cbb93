package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/worktree"
)

// Limits on the commits that History looks at, and on the files that one may change.
const (
	commitsPerTask = 40
	mostFiles      = 12
)

// History makes up to n tasks from the latest commits of the repository around dir whose tests go from
// red to green. A commit's message is the spec, and its tests are given as the checks. say hears of each that is tried.
func History(ctx context.Context, o Options, dir string, n int, say func(string)) (tasks []Task, err error) {
	g, err := o.grader(ctx)
	if err != nil {
		return nil, err
	}
	repo, err := worktree.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	commits, err := repo.History().Log(ctx, n*commitsPerTask)
	for _, c := range commits {
		if len(tasks) == n || err != nil {
			break
		}
		task := Task{Name: c.Commit[:12], Git: repo.Root, Commit: c.Commit}
		if task.Tests, err = testsOf(ctx, repo.At(""), c); len(task.Tests) == 0 {
			continue
		}
		title, _, _ := strings.Cut(c.Message, "\n")
		if err = g.openCommit(ctx, &task); errors.Is(err, errUngradable) {
			say(fmt.Sprintf("Left out %s, %s: %v.", task.Name, title, err))
			err = nil
		} else if err == nil {
			say(fmt.Sprintf("Task %d of %d is %s, %s.", len(tasks)+1, n, task.Name, title))
			tasks = append(tasks, task)
		}
	}
	if err == nil && len(tasks) == 0 {
		err = fmt.Errorf("none of the latest %d commits changes code and tests that go from red to green here; give a larger number, or see `assay doctor`", len(commits))
	}
	// A trial's repository is kept, and holds the answers of older commits.
	slices.Reverse(tasks)
	return tasks, err
}

// testsOf lists the test files of a commit, if it is small and changes code too.
func testsOf(ctx context.Context, repo *worktree.Repo, c worktree.Logged) (tests []string, err error) {
	changes, err := repo.Changes(ctx, c.Parent, c.Commit)
	if len(changes) > mostFiles || !slices.ContainsFunc(changes, func(c worktree.Change) bool { return !lang.IsTest(c.Path) && !lang.IsDoc(c.Path) }) {
		return nil, err
	}
	for _, change := range changes {
		if lang.IsTest(change.Path) && !change.Deleted {
			tests = append(tests, change.Path)
		}
	}
	return tests, err
}
