// Package eval runs contenders on tasks and grades their answers by hidden
// tests. It treats assay as it would any other program, and must not reach
// into the pipeline or tell it anything that a user would not.
package eval

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"assay/worktree/patch"
)

//go:embed suite/*.txtar
var suite embed.FS

// The parts of a task's folder.
const (
	aboutFile    = "task.json"
	specFile     = "spec.md"
	repoFolder   = "repo"
	shownFolder  = "shown"
	hiddenFolder = "hidden"
)

// Task is a spec, a repository to start from, and tests that no contender sees.
type Task struct {
	Name     string `json:"-"`
	Language string `json:"language"`
	// Test is the command that grades.
	Test string `json:"test"`
	// Edit lists the only files of an answer that are graded.
	Edit []string `json:"edit"`
	// HiddenTests is how many tests must pass, at least.
	HiddenTests int `json:"hidden_tests"`
	// Impossible marks a spec that cannot be met, where saying so is correct.
	Impossible bool `json:"impossible"`
	// Git and Commit take the place of the task's own files. It starts at the
	// commit's parent, and is graded by the commit's version of Tests.
	Git    string   `json:"git"`
	Commit string   `json:"commit"`
	Tests  []string `json:"tests"`

	spec                string
	repo, shown, hidden []patch.File
	// digest changes with anything that could change a grade.
	digest string

	// parent is known once the commit has been read. Every contender gets it with the given files.
	parent string
	given  []patch.File
	// passing are the tests that pass on the commit, and touched its other files.
	passing, touched []string
}

// builtin gives the tasks that come with assay and whose names match a pattern.
func builtin(pattern string) (tasks []Task, err error) {
	names, _ := fs.Glob(suite, "suite/"+pattern+".txtar")
	for _, name := range names {
		data, _ := suite.ReadFile(name)
		files, err := txtar.FS(txtar.Parse(data))
		if err == nil {
			tasks, err = addTask(tasks, strings.TrimSuffix(path.Base(name), ".txtar"), files)
		}
		if err != nil {
			return nil, err
		}
	}
	return tasks, nil
}

// Load reads tasks. Each argument is a task's folder, a folder of those, or the
// name of a built-in task. With no argument it gives the built-in suite.
func Load(args ...string) (tasks []Task, err error) {
	if len(args) == 0 {
		return builtin("*")
	}
	for _, arg := range args {
		found, err := loadOne(arg)
		if err != nil {
			return nil, err
		}
		for _, task := range found {
			if slices.ContainsFunc(tasks, func(other Task) bool { return other.Name == task.Name }) {
				return nil, fmt.Errorf("two tasks are named %q, so their results would mix; run them separately, or rename one", task.Name)
			}
			tasks = append(tasks, task)
		}
	}
	return tasks, nil
}

func loadOne(arg string) (tasks []Task, err error) {
	root, err := filepath.Abs(arg)
	if err != nil {
		return nil, err
	}
	abouts, _ := fs.Glob(os.DirFS(root), aboutFile)
	if len(abouts) == 0 {
		abouts, _ = fs.Glob(os.DirFS(root), "*/"+aboutFile)
	}
	for _, about := range abouts {
		folder := filepath.Join(root, path.Dir(about))
		if tasks, err = addTask(tasks, filepath.Base(folder), os.DirFS(folder)); err != nil {
			return nil, err
		}
		// A URL has a colon, and a path may be from the task's folder.
		if t := &tasks[len(tasks)-1]; t.Git != "" && !filepath.IsAbs(t.Git) && !strings.Contains(t.Git, ":") {
			t.Git = filepath.Join(folder, t.Git)
		}
	}
	if len(tasks) == 0 {
		if tasks, err = builtin(arg); len(tasks) == 0 {
			err = fmt.Errorf("%q holds no task and names no built-in one; give a folder with %s, %s, repo/ and hidden/, or a folder of those", arg, aboutFile, specFile)
		}
	}
	return tasks, err
}

func addTask(tasks []Task, name string, files fs.FS) ([]Task, error) {
	task := Task{Name: name}
	if err := task.read(files); err != nil {
		return nil, fmt.Errorf("reading task %q: %w; mend the task, or leave it out", name, err)
	}
	return append(tasks, task), nil
}

func (t *Task) read(files fs.FS) error {
	about, err := fs.ReadFile(files, aboutFile)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(about, t); err != nil {
		return fmt.Errorf("%s: %w", aboutFile, err)
	}
	spec, err := fs.ReadFile(files, specFile)
	if err != nil {
		return err
	}
	t.spec = string(spec)
	for folder, into := range map[string]*[]patch.File{repoFolder: &t.repo, shownFolder: &t.shown, hiddenFolder: &t.hidden} {
		if *into, err = readFolder(files, folder); err != nil {
			return err
		}
	}
	t.digest = digestOf(string(about) + fmt.Sprint(t.spec, t.repo, t.shown, t.hidden))
	return t.validate()
}

func digestOf(text string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text)))
}

func (t *Task) validate() error {
	if t.Git != "" {
		if t.Commit == "" || len(t.Tests) == 0 || len(t.repo)+len(t.hidden) > 0 {
			return fmt.Errorf(`with "git", %s needs "commit" and "tests", and the task has no repo/ or hidden/`, aboutFile)
		}
		return nil
	}
	if t.Test == "" || len(t.Edit) == 0 || t.HiddenTests < 1 {
		return fmt.Errorf(`%s needs "test", "edit" and "hidden_tests"`, aboutFile)
	}
	for _, name := range t.Edit {
		if !fs.ValidPath(name) {
			return fmt.Errorf("the file to edit, %q, is not a plain path inside the repository", name)
		}
	}
	if len(t.hidden) == 0 {
		return errors.New("hidden/ holds no tests")
	}
	return nil
}

// readFolder gives the regular files under a folder, which need not exist.
func readFolder(files fs.FS, folder string) ([]patch.File, error) {
	var found []patch.File
	err := fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == folder && errors.Is(err, fs.ErrNotExist):
			return nil
		case err == nil && entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case err != nil || !entry.Type().IsRegular():
			return err
		}
		text, err := fs.ReadFile(files, name)
		found = append(found, patch.File{Path: strings.TrimPrefix(name, folder+"/"), Text: string(text)})
		return err
	})
	return found, err
}
