package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/pipeline/lang"
	"assay/worktree"
	"assay/worktree/disk"
	"assay/worktree/patch"
	"assay/worktree/proc"
)

// Contender is assay on one model, or any other tool. It runs unconfined in
// the task's repository, and claims to be done by exiting with 0.
type Contender struct {
	// Model is passed to the contender; "" leaves the choice to it.
	Model string
	// Command is a line of shell that replaces assay. It gets EVAL_SPEC,
	// EVAL_MODEL, EVAL_SEED, EVAL_FILES and EVAL_TEST, and the task's shown tests.
	// Its answer is what it leaves in the working folder.
	Command string
}

// Name tells contenders apart in results.
func (c Contender) Name() string {
	name := cmp.Or(c.Command, "assay")
	if c.Model != "" {
		name += " on " + c.Model
	}
	return name
}

// The exit codes that say nothing about a task, and so end the whole run.
const (
	exitEnvironment = 3
	exitCannotRun   = 126
	exitNotFound    = 127
)

// launcher outlives a request to stop, so that the contender can write its report.
const launcher = `trap : TERM; trial=$1; shift; cd "$trial/repo" && "$@" >"$trial/stdout"; echo $? >"$trial/status"`

// trial is one contender on one task with one seed, in a folder of its own.
type trial struct {
	Contender
	task   Task
	seed   int
	folder string
	// state replaces the user's state folder, which must not fill with trials.
	state string
}

func (t trial) path(name string) string { return filepath.Join(t.folder, name) }

func (t trial) prepare(ctx context.Context) (*worktree.Repo, error) {
	if err := os.WriteFile(t.path(specFile), []byte(t.task.spec), 0o600); err != nil {
		return nil, err
	}
	files := patch.Layered(t.task.repo, t.task.given)
	if t.Command != "" {
		files = patch.Layered(files, t.task.shown)
	}
	if t.task.Git == "" {
		return worktree.Create(ctx, t.path(repoFolder), files)
	}
	if len(files) == 0 {
		return worktree.Export(ctx, t.task.Git, t.task.parent, 1, t.path(repoFolder))
	}
	dir, remove, err := disk.Temp()
	if err != nil {
		return nil, err
	}
	defer remove()
	start, err := worktree.Export(ctx, t.task.Git, t.task.parent, 1, dir)
	if err != nil {
		return nil, err
	}
	commit, err := start.Commit(ctx, worktree.NewCommit{Parent: t.task.parent, From: t.task.parent, Files: files, Message: "Add the tests"})
	if err != nil {
		return nil, err
	}
	return worktree.Export(ctx, dir, commit, 2, t.path(repoFolder))
}

func (t trial) arguments() ([]string, error) {
	if t.Command != "" {
		return []string{"sh", "-c", t.Command}, nil
	}
	program, err := os.Executable()
	args := []string{program, "run", t.path(specFile), "--seed", strconv.Itoa(t.seed), "--json"}
	if t.Model != "" {
		args = append(args, "--model", t.Model)
	}
	return args, err
}

// compete runs the contender, and fills in what it claimed and how long it took.
func (t trial) compete(ctx context.Context, limit time.Duration, result *Result) error {
	args, err := t.arguments()
	if err != nil {
		return err
	}
	log, err := os.Create(t.path("stderr"))
	if err != nil {
		return err
	}
	defer log.Close()
	began := time.Now()
	process, err := proc.Start("sh", append([]string{"-c", launcher, "sh", t.folder}, args...), []string{
		"XDG_STATE_HOME=" + t.state, "EVAL_SPEC=" + t.path(specFile), "EVAL_MODEL=" + t.Model,
		"EVAL_SEED=" + strconv.Itoa(t.seed), "EVAL_FILES=" + strings.Join(t.task.files(), " "), "EVAL_TEST=" + t.task.Test,
	}, log)
	if err != nil {
		return err
	}
	select {
	case <-process.Exited():
	case <-ctx.Done():
	case <-time.After(limit):
		result.TimedOut = true
	}
	result.Seconds = time.Since(began).Seconds()
	if err := cmp.Or(process.Stop(), ctx.Err()); err != nil || result.TimedOut {
		return err
	}
	return t.readExit(result)
}

func (t trial) readExit(result *Result) error {
	status, _ := os.ReadFile(t.path("status"))
	code, err := strconv.Atoi(strings.TrimSpace(string(status)))
	if err != nil || code == exitCannotRun || code == exitNotFound || code == exitEnvironment && t.Command == "" {
		said, _ := os.ReadFile(t.path("stderr"))
		text := strings.TrimSpace(string(said))
		return fmt.Errorf("the contender could not work here (%.300q); read %s, mend that, and run the same command to go on",
			text[strings.LastIndexByte(text, '\n')+1:], t.path("stderr"))
	}
	result.Claimed = code == 0
	return nil
}

// report is the part of `assay run --json` that is scored.
type report struct {
	Verdict string `json:"verdict"`
	Commit  string `json:"commit"`
	Usage   Usage  `json:"usage"`
}

// answer gives the graded files as the contender left them, and fills in what it reported.
func (t trial) answer(ctx context.Context, repo *worktree.Repo, result *Result) ([]patch.File, error) {
	if t.Command != "" && len(t.task.Edit) == 0 {
		commit, err := repo.Snapshot(ctx)
		if err != nil {
			return nil, err
		}
		return t.task.changed(ctx, repo, commit)
	}
	if t.Command != "" {
		root, err := os.OpenRoot(t.path(repoFolder))
		if err != nil {
			return nil, err
		}
		defer root.Close()
		return t.task.edited(root.FS()), nil
	}
	printed, _ := os.ReadFile(t.path("stdout"))
	var said report
	readable := json.Unmarshal(printed, &said) == nil
	result.Verdict, result.Usage = said.Verdict, said.Usage
	if !readable || said.Commit == "" {
		return nil, nil
	}
	if len(t.task.Edit) == 0 {
		return t.task.changed(ctx, repo, said.Commit)
	}
	tree, err := repo.Tree(ctx, said.Commit)
	if err != nil {
		return nil, err
	}
	return t.task.edited(tree), nil
}

// edited takes only the files to edit, so nothing else in an answer can sway its grade.
func (t Task) edited(answer fs.FS) []patch.File {
	var files []patch.File
	for _, name := range t.Edit {
		if info, err := fs.Stat(answer, name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if text, err := fs.ReadFile(answer, name); err == nil {
			files = append(files, patch.File{Path: name, Text: string(text)})
		}
	}
	return files
}

// changed is for a task that names no files to edit. It takes all but tests, and the settings of
// runners that the real commit left alone.
func (t Task) changed(ctx context.Context, repo *worktree.Repo, commit string) ([]patch.File, error) {
	files, err := changedFiles(ctx, repo, t.parent, commit)
	return slices.DeleteFunc(files, func(f patch.File) bool {
		return lang.IsTest(f.Path) || lang.IsRunnerConfig(f.Path) && !slices.Contains(t.touched, f.Path)
	}), err
}

// files are those that another tool is told to edit.
func (t Task) files() []string {
	if len(t.Edit) > 0 {
		return t.Edit
	}
	return t.touched
}
