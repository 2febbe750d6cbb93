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

	spec                string
	repo, shown, hidden []patch.File
	// digest changes with anything that could change a grade.
	digest string
}

// Builtin is the suite that comes with assay.
func Builtin() ([]Task, error) {
	names, _ := fs.Glob(suite, "suite/*.txtar")
	var tasks []Task
	for _, name := range names {
		files, err := builtinFiles(name)
		if err != nil {
			return nil, err
		}
		task, err := readTask(strings.TrimSuffix(path.Base(name), ".txtar"), files)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

func builtinFiles(name string) (fs.FS, error) {
	data, err := suite.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return txtar.FS(txtar.Parse(data))
}

// Load reads tasks. Each argument is a task's folder, a folder of those, or the
// name of a built-in task. With no argument it gives the built-in suite.
func Load(args ...string) ([]Task, error) {
	if len(args) == 0 {
		return Builtin()
	}
	var tasks []Task
	seen := map[string]bool{}
	for _, arg := range args {
		found, err := loadOne(arg)
		if err != nil {
			return nil, err
		}
		for _, task := range found {
			if seen[task.Name] {
				return nil, fmt.Errorf("two tasks are named %q, so their results would mix; run them separately, or rename one", task.Name)
			}
			seen[task.Name] = true
		}
		tasks = append(tasks, found...)
	}
	return tasks, nil
}

func loadOne(arg string) ([]Task, error) {
	root, err := filepath.Abs(arg)
	if err != nil {
		return nil, err
	}
	abouts, _ := fs.Glob(os.DirFS(root), aboutFile)
	if len(abouts) == 0 {
		abouts, _ = fs.Glob(os.DirFS(root), "*/"+aboutFile)
	}
	var tasks []Task
	for _, about := range abouts {
		folder := filepath.Join(root, path.Dir(about))
		task, err := readTask(filepath.Base(folder), os.DirFS(folder))
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	if len(tasks) > 0 {
		return tasks, nil
	}
	files, err := builtinFiles("suite/" + arg + ".txtar")
	if err != nil {
		return nil, fmt.Errorf("%q holds no task and names no built-in one; give a folder with %s, %s, repo/ and hidden/, or a folder of those", arg, aboutFile, specFile)
	}
	task, err := readTask(arg, files)
	return []Task{task}, err
}

func readTask(name string, files fs.FS) (Task, error) {
	task := Task{Name: name}
	if err := task.read(files); err != nil {
		return Task{}, fmt.Errorf("reading task %q: %w; mend the task, or leave it out", name, err)
	}
	return task, nil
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
	t.digest = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(about, t.spec, t.repo, t.shown, t.hidden)))
	return t.validate()
}

func (t *Task) validate() error {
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
