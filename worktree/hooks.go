package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/glob"
	"assay/worktree/disk"
	"assay/worktree/patch"
)

// MessageFile is where Stage puts the commit's message, from the checkout's top.
const MessageFile = ".git/COMMIT_EDITMSG"

// hookSettings are the files by which hook managers know what to run.
var hookSettings = []string{".pre-commit-config.y*ml", "*lefthook*.*", ".lintstagedrc*", "lint-staged.config.*", ".commitlintrc*", "commitlint.config.*", ".huskyrc*", ".overcommit.yml", ".gitlint"}

// Hook is one of the user's commit hooks.
type Hook struct {
	// Path is the program, from a checkout's top unless it lies outside the repository. Args are what git gives it.
	Path string
	Args []string
	// Outside are the folders beyond a checkout that it needs: its own, and a virtual environment that it names.
	Outside []string
}

// Hooks are those that git would run for a commit on Parent, as they stand before it.
type Hooks struct {
	List []Hook

	repo            *Repo
	project, parent string
	before          *Tree
	// dir is their folder, as a Hook's Path has it. own lists the places that hold nothing but hooks.
	dir string
	own []string
}

// Hooks finds the user's commit hooks. Of a tracked hook, only what parent holds counts.
func (r *Repo) Hooks(ctx context.Context, parent string) (h Hooks, err error) {
	h = Hooks{repo: r.At(""), project: r.Subdir, parent: parent, dir: ".git/hooks"}
	if h.before, err = h.repo.Tree(ctx, parent); err != nil {
		return h, err
	}
	// The last is assay's own override.
	set, err := r.git.list(ctx, "config", "-z", "--type=path", "--get-all", "core.hooksPath")
	if len(set) > 1 {
		h.dir = h.inRepository(filepath.Clean(set[len(set)-2]))
	}
	// husky's generated folder calls the hooks in the one above it.
	h.own = []string{strings.TrimSuffix(h.dir, "/_")}
	for _, hook := range []Hook{{Path: "pre-commit"}, {Path: "prepare-commit-msg", Args: []string{MessageFile, "message"}}, {Path: "commit-msg", Args: []string{MessageFile}}} {
		hook.Path = path.Join(h.dir, hook.Path)
		real := patch.Follow(h.before, hook.Path)
		info, missing := h.before.Stat(real)
		if target, err := filepath.EvalSymlinks(h.onDisk(hook.Path)); missing != nil && err == nil {
			real = h.inRepository(target)
			info, missing = os.Stat(target)
		}
		if missing != nil || info.IsDir() || info.Mode()&0o100 == 0 {
			continue
		}
		if filepath.IsAbs(real) {
			hook.Outside = []string{filepath.Dir(real)}
		}
		for _, named := range regexp.MustCompile(`[\s='"](/[^\s'"]+)/bin/`).FindAllSubmatch(readHead(h.onDisk(hook.Path), maxLauncher), -1) {
			if dir := string(named[1]); exists(filepath.Join(dir, "pyvenv.cfg")) {
				hook.Outside = append(hook.Outside, dir)
			}
		}
		h.List, h.own = append(h.List, hook), append(h.own, real)
	}
	return h, err
}

// inRepository gives a path from a checkout's top if it lies in the repository, and else in full. onDisk is its reverse.
func (h Hooks) inRepository(name string) string {
	name = h.onDisk(name)
	if rest, ok := strings.CutPrefix(name, h.repo.GitDir+"/"); ok {
		return ".git/" + rest
	}
	return strings.TrimPrefix(name, h.repo.Root+"/")
}

func (h Hooks) onDisk(name string) string {
	if rest, ok := strings.CutPrefix(name, ".git/"); ok {
		return filepath.Join(h.repo.GitDir, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(h.repo.Root, name)
}

// Commits lists what the hooks must allow. A change to a script or a setting that
// they use could talk them round, so then the rest of it is also judged alone.
// That spares the files of the project which the user asked to have changed.
func (h Hooks) Commits(ctx context.Context, commit string, asked []string) ([]string, error) {
	used := h.used()
	files, err := h.undoing(ctx, commit, func(name string) bool {
		return (used[name] || glob.Match(path.Base(name), hookSettings...)) && !slices.ContainsFunc(asked, func(file string) bool { return path.Join(h.project, file) == name })
	})
	if err != nil || len(files) == 0 {
		return []string{commit}, err
	}
	alone, err := h.repo.Commit(ctx, NewCommit{Parent: h.parent, From: commit, Files: files, Message: "Leave the hooks' own files as they were"})
	return []string{alone, commit}, err
}

// used finds the tracked scripts that the hooks and their settings name, and those that their shell scripts name in turn.
func (h Hooks) used() map[string]bool {
	word := regexp.MustCompile(`[\w.@+/-]+`)
	queue := slices.DeleteFunc(slices.Clone(h.before.Paths()), func(name string) bool { return !within(name, h.own) && !glob.Match(name, hookSettings...) })
	used := map[string]bool{}
	for queue = append(queue, h.own...); len(queue) > 0; queue = queue[1:] {
		text, err := h.before.ReadFile(queue[0])
		if err != nil {
			text = readHead(h.onDisk(queue[0]), maxLauncher)
		}
		for _, name := range word.FindAllString(string(text), -1) {
			// A name may follow a variable that holds the top, or the script's own folder.
			_, tail, _ := strings.Cut(name, "/")
			for _, name := range []string{path.Clean(name), path.Clean(tail), path.Join(path.Dir(queue[0]), tail)} {
				shell := h.before.entries[name].mode == modeExecutable || path.Ext(name) == ".sh"
				if h.before.tracks(name) && !used[name] && (shell || lang.LanguageOf(name) != "") {
					if used[name] = true; shell {
						queue = append(queue, name)
					}
				}
			}
		}
	}
	return used
}

// undoing lists the files that take back what a commit does to the chosen paths.
func (h Hooks) undoing(ctx context.Context, commit string, chosen func(name string) bool) (files []patch.File, err error) {
	changes, err := h.repo.changes(ctx, h.parent, commit)
	for _, change := range changes {
		if chosen(change.Path) && !change.submodule {
			text, err := h.before.ReadFile(change.Path)
			files = append(files, patch.File{Path: change.Path, Text: string(text), Delete: err != nil})
		}
	}
	return files, err
}

// Stage makes the checkout, until Unstage, what the hooks would see if a person were about to make commit on
// branch: a repository of its own, with the change staged. That has none of the user's remotes, credentials or keys.
// Since hooks may run the project's code, nothing in it is trusted once one has run.
func (h Hooks) Stage(ctx context.Context, t *Trial, branch, commit, message string) error {
	if err := errors.Join(t.Reset(ctx, commit), h.standIn(ctx, t, branch)); err != nil {
		return fmt.Errorf("stage the change for your hooks: %w", err)
	}
	files, err := h.undoing(ctx, commit, func(name string) bool { return within(name, h.own) })
	for _, file := range files {
		if err == nil && t.checkParents(file.Path) == nil {
			err = t.write(file.Path, file)
		}
	}
	for _, dir := range slices.Compact([]string{".git/hooks", h.dir}) {
		if err == nil && !filepath.IsAbs(dir) {
			err = h.copyUntracked(ctx, t, dir)
		}
	}
	if err = errors.Join(err, os.WriteFile(t.path(MessageFile), []byte(message), 0o666)); err != nil {
		return fmt.Errorf("stage the change for your hooks: %w", err)
	}
	t.since, err = nextTick(t.Root + lockSuffix)
	return err
}

// Unstage throws away the repository that Stage made.
func (t *Trial) Unstage() error { return t.link() }

// standIn replaces the checkout's .git file with a repository that borrows the objects of the user's.
func (h Hooks) standIn(ctx context.Context, t *Trial, branch string) error {
	g := git{dir: t.Root}.holding(t.lock)
	if err := disk.RemoveAll(t.path(".git")); err != nil {
		return err
	}
	if err := g.withEnv("GIT_DEFAULT_REF_FORMAT=files").run(ctx, "init", "--quiet", "--template=", "--initial-branch="+branch, "--object-format="+h.repo.objects.format); err != nil {
		return err
	}
	err := errors.Join(os.WriteFile(t.path(".git/objects/info/alternates"), []byte(filepath.Join(h.repo.GitDir, "objects")+"\n"), 0o666),
		copyFile(filepath.Join(t.admin(), "index"), t.path(".git/index")))
	if shallow := filepath.Join(h.repo.GitDir, "shallow"); exists(shallow) {
		err = errors.Join(err, copyFile(shallow, t.path(".git/shallow")))
	}
	if h.parent != "" {
		err = errors.Join(err, g.run(ctx, "update-ref", "HEAD", h.parent))
	}
	// Exit code 1 says that there is none.
	settings, _ := h.repo.git.list(ctx, "config", "-z", "--get-regexp", `^(user\.(name|email)|core\.(whitespace|autocrlf|commentchar)|(hooks|secrets|gerrit)\..*)$`)
	for _, setting := range settings {
		if key, value, _ := strings.Cut(setting, "\n"); !regexp.MustCompile(`token|passw`).MatchString(key) {
			err = errors.Join(err, g.run(ctx, "config", "--add", "--", key, value))
		}
	}
	return err
}

// copyUntracked copies the files of one of the user's folders that the checkout lacks.
func (h Hooks) copyUntracked(ctx context.Context, t *Trial, dir string) error {
	// A folder that is missing holds no hook.
	entries, _ := os.ReadDir(h.onDisk(dir))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if exists(t.path(name)) || slices.Contains(t.written, name) || t.checkParents(name) != nil {
			continue
		}
		t.written = append(t.written, name)
		copying := newRelocation(h.repo.Root, t.Root, name, h.onDisk(name))
		if err := t.replace(t.path(name), func(spare string) error { return copying.copyTo(ctx, spare) }); err != nil {
			return err
		}
	}
	return nil
}

// Message reads the staged commit's message as a hook has left it. It follows no link out of the checkout.
func (t *Trial) Message() (string, error) {
	const longest = 1 << 20
	if info, err := os.Lstat(t.path(MessageFile)); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("read %s: %w", MessageFile, fs.ErrInvalid)
	}
	file, err := os.OpenInRoot(t.Root, MessageFile)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, longest))
	return string(text), err
}
