package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/pipeline/config"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/cmdline"
	measure "assay/pipeline/trial"
	"assay/worktree"
	"assay/worktree/disk"
	"assay/worktree/patch"
	"assay/worktree/proc"
)

// errUngradable marks a commit whose tests do not go from red to green here.
var errUngradable = errors.New("it cannot be graded")

// openCommit reads a task's commit, and learns which tests it makes pass. Its copy of
// the commit is on disk only meanwhile, so no contender can find it.
func (g grader) openCommit(ctx context.Context, t *Task) error {
	dir, remove, err := disk.Temp()
	if err != nil {
		return err
	}
	defer remove()
	repo, err := worktree.Export(ctx, t.Git, t.Commit, 2, dir)
	if err != nil {
		return err
	}
	last, err := repo.History().Log(ctx, 1)
	if head, _ := repo.Resolve(ctx, "HEAD"); err != nil || len(last) == 0 || last[0].Commit != head {
		return cmp.Or(err, fmt.Errorf("%w, since the commit does not have exactly one parent", errUngradable))
	}
	changed, err := changedFiles(ctx, repo, last[0].Parent, last[0].Commit)
	if err != nil {
		return err
	}
	var solution []patch.File
	for _, file := range changed {
		if lang.IsTest(file.Path) || slices.Contains(t.Tests, file.Path) {
			t.hidden = append(t.hidden, file)
		} else {
			solution = append(solution, file)
		}
	}
	t.digest, t.parent = digestOf(t.digest+last[0].Commit), last[0].Parent
	return g.calibrate(ctx, t, solution, last[0].Message)
}

// calibrate runs the tests with the commit's own code and without it.
func (g grader) calibrate(ctx context.Context, t *Task, solution []patch.File, message string) error {
	results, err := g.runTests(ctx, t, io.Discard, solution, nil)
	if err != nil {
		return err
	}
	if t.passing = passedIn(results[0]); len(t.passing) == 0 {
		return fmt.Errorf("%w, since `%.200s` passes no test on the commit here: %.300q", errUngradable, t.Test, results[0].Detail)
	}
	if _, all := t.score(results[1]); all {
		return fmt.Errorf("%w, since its tests pass on the parent too", errUngradable)
	}
	for _, file := range solution {
		t.touched = append(t.touched, file.Path)
	}
	if t.spec == "" {
		title, body, _ := strings.Cut(message, "\n")
		t.spec = fmt.Sprintf("# %s\n\n%s\n\n## Build\n- %s\n\n## Acceptance criteria\n- [ ] The tests in %s pass\n  check: `` %s ``\n",
			title, strings.ReplaceAll(body, "\n", "\n> "), title, strings.Join(t.Tests, ", "), t.Test)
		t.given = t.hidden
	}
	return nil
}

// passedIn lists the tests that passed. A command that passes and names none counts as one.
func passedIn(result evidence.Result) (keys []string) {
	for _, test := range result.Tests {
		if test.Outcome == evidence.Passed {
			keys = append(keys, test.Key())
		}
	}
	if len(result.Tests) == 0 && result.Outcome == evidence.Passed {
		return []string{""}
	}
	return keys
}

// score counts the tests that pass as they do on the commit, and says whether that is all of them.
func (t *Task) score(result evidence.Result) (passed int, all bool) {
	now := passedIn(result)
	for _, key := range t.passing {
		passed += count(slices.Contains(now, key))
	}
	return passed, passed == len(t.passing)
}

// runTests sets the parent up as a run would, and runs the commit's tests on each answer. It fills in what a task leaves to be detected.
func (g grader) runTests(ctx context.Context, t *Task, log io.Writer, answers ...[]patch.File) (results []evidence.Result, err error) {
	dir, remove, err := disk.Temp()
	if err != nil {
		return nil, err
	}
	defer remove()
	bench, release, err := g.bench(ctx, t, dir, log)
	if err != nil {
		return nil, err
	}
	defer release()
	check := evidence.Check{ID: "grade", Kind: evidence.Command, Command: t.Test}
	for _, answer := range answers {
		layout := measure.Layout{Commit: bench.Base.Commit, Files: patch.Layered(answer, t.hidden)}
		if err := bench.SetUp(ctx, layout); err != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w, since %w", errUngradable, err))
		}
		found, err := bench.Try(ctx, "grade", layout, []evidence.Check{check})
		if err != nil {
			return nil, err
		}
		results = append(results, found[check.ID])
	}
	return results, nil
}

func (g grader) bench(ctx context.Context, t *Task, dir string, log io.Writer) (b measure.Bench, release func(), err error) {
	repo, err := worktree.Export(ctx, t.Git, t.parent, 1, filepath.Join(dir, repoFolder))
	if err != nil {
		return b, nil, err
	}
	head, headErr := repo.Resolve(ctx, "HEAD")
	tree, treeErr := repo.Tree(ctx, head)
	settings, err := config.Load(repo.Dir())
	if err = cmp.Or(headErr, treeErr, err); err != nil {
		return b, nil, err
	}
	project := measure.ProjectOf(settings, tree, lang.Hints{Language: t.Language, Changed: t.Tests, Worktree: os.DirFS(repo.Dir())})
	settings.Timeout, settings.Sandbox.Off = cmp.Or(settings.Timeout, DefaultLimit), g.policy.Off
	t.Language = cmp.Or(t.Language, project.Language)
	if t.Test = cmp.Or(t.Test, testCommand(project, patch.Overlay(tree, t.hidden), t.Tests)); t.Test == "" {
		return b, nil, fmt.Errorf(`%w, since no command is known that runs its tests; give one as "test"`, errUngradable)
	}
	checkout, err := worktree.Pool{Repo: repo, StateDir: dir}.Acquire(ctx, "grader", head)
	if err != nil {
		return b, nil, err
	}
	return measure.Bench{
		Commits: &measure.Commits{Repo: repo}, Checkout: measure.NewCheckout(checkout), Project: project, Config: settings,
		Scratch: filepath.Join(dir, "scratch"), Base: measure.Unmeasured(head),
		Place:  func(fs.FS, []evidence.Check) ([]patch.File, error) { return nil, nil },
		Notice: func(notes ...string) error { _, err := fmt.Fprintln(log, strings.Join(notes, "\n")); return err },
		Log: func(_, command string, do func(io.Writer) (int, error)) (evidence.Execution, error) {
			ends := &proc.Clip{To: log, Keep: 512 << 10}
			code, err := do(ends)
			return evidence.Execution{Command: command, ExitCode: code, Log: "its output"}, cmp.Or(err, ends.Close())
		},
	}, checkout.Release, nil
}

// testCommand selects the tests in some files where the runner is known, and else runs the suites.
func testCommand(project lang.Project, tree fs.FS, files []string) string {
	var refs []lang.TestRef
	for _, file := range files {
		text, _ := fs.ReadFile(tree, file)
		if outline, err := lang.Parse(file, text); err == nil {
			for _, test := range outline.Tests {
				refs = append(refs, lang.TestRef{File: file, Name: test.Name})
			}
		}
	}
	if groups := lang.ByPart(project, refs, func(ref lang.TestRef) lang.TestRef { return ref }); len(groups) == 1 {
		if command := project.Select(refs); command != "" && len(command) < longestSelection {
			return command
		}
	}
	var suites []string
	for _, gate := range project.Gates {
		if gate.Kind == evidence.Suite {
			suites = append(suites, gate.Command)
		}
	}
	return cmdline.All(suites)
}

// longestSelection keeps a command short enough to show to a model.
const longestSelection = 2000

// changedFiles gives the regular files that differ between two commits, as the later has them.
func changedFiles(ctx context.Context, repo *worktree.Repo, from, to string) (files []patch.File, err error) {
	changes, err := repo.Changes(ctx, from, to)
	if err != nil {
		return nil, err
	}
	tree, err := repo.Tree(ctx, to)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		if change.From != "" {
			files = append(files, patch.File{Path: change.From, Delete: true})
		}
		if text, err := fs.ReadFile(tree, change.Path); change.Deleted || err == nil && slices.Contains(tree.Paths(), change.Path) {
			files = append(files, patch.File{Path: change.Path, Text: string(text), Delete: change.Deleted})
		}
	}
	return files, nil
}
