package worktree

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"assay/worktree/disk"
)

// asideSuffix ends the name of a folder beside a trial's checkout, for the stand-in for .git and the files that are withheld.
const asideSuffix = ".aside"

// formatSettings are all that git needs of a repository's settings to read it. The rest may hold a token.
var formatSettings = map[string][]string{
	"core":       {"repositoryformatversion", "filemode", "ignorecase", "symlinks", "autocrlf", "eol", "precomposeunicode"},
	"extensions": {"objectformat", "refstorage"},
}

// ShowGit points the checkout's .git at a stand-in that has the repository's history
// and none of its settings, hooks, keys or runs. It lists the paths that git then reads.
// They are to be read only, and undo is to be called before assay's own git runs.
func (t *Trial) ShowGit() (paths []string, undo func(), err error) {
	if linkedTo(t.Root) != t.admin() {
		return []string{filepath.Join(t.repo.GitDir, "objects")}, func() {}, nil
	}
	top := filepath.Join(t.Root+asideSuffix, "git")
	errs := []error{disk.RemoveAll(top), os.MkdirAll(filepath.Join(top, "common"), 0o700)}
	paths = []string{top}
	show := func(from, to string, patterns ...string) {
		entries, _ := os.ReadDir(from)
		for _, entry := range entries {
			if slices.ContainsFunc(patterns, func(pattern string) bool { ok, _ := filepath.Match(pattern, entry.Name()); return ok }) {
				paths = append(paths, filepath.Join(from, entry.Name()))
				errs = append(errs, os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(top, to, entry.Name())))
			}
		}
	}
	show(t.repo.GitDir, "common", "objects", "refs", "packed-refs", "reftable", "shallow", "info")
	show(t.admin(), ".", "index", "sharedindex.*", "reftable")
	write := func(name string, text []byte) { errs = append(errs, os.WriteFile(name, text, 0o600)) }
	write(filepath.Join(top, "HEAD"), readHead(filepath.Join(t.admin(), "HEAD"), 4096))
	write(filepath.Join(top, "commondir"), []byte("common\n"))
	write(filepath.Join(top, "common", "config"), formatOf(t.repo.GitDir))
	write(t.path(".git"), []byte("gitdir: "+top+"\n"))
	if err := errors.Join(errs...); err != nil {
		return nil, nil, fmt.Errorf("prepare git for a command: %w", err)
	}
	// The next reset links it again too, and reports a failure.
	return paths, func() { _ = t.link() }, nil
}

func formatOf(gitDir string) []byte {
	all, kept := config.New(), config.New()
	// Git writes these first, so they are read even where a later line cannot be.
	_ = config.NewDecoder(bytes.NewReader(readHead(filepath.Join(gitDir, "config"), 1<<20))).Decode(all)
	for section, keys := range formatSettings {
		for _, key := range keys {
			if value := all.Section(section).Option(key); value != "" {
				kept.Section(section).SetOption(key, value)
			}
		}
	}
	var text bytes.Buffer
	_ = config.NewEncoder(&text).Encode(kept) // A buffer takes every write.
	return text.Bytes()
}

// Withhold takes the copies that .worktreeinclude names out of the checkout, since they
// may be secrets, until giveBack is called. Installed dependencies stay.
func (t *Trial) Withhold() (names []string, giveBack func() error, err error) {
	kept := filepath.Join(t.Root+asideSuffix, "withheld")
	at := func(i int) string { return filepath.Join(kept, fmt.Sprint(i)) }
	names = slices.DeleteFunc(t.record.copies(), func(name string) bool { return isJunk(name) || !exists(t.path(name)) })
	err = errors.Join(disk.RemoveAll(kept), os.MkdirAll(kept, 0o700))
	for i, name := range names {
		err = errors.Join(err, os.Rename(t.path(name), at(i)))
	}
	return names, func() (err error) {
		for i, name := range names {
			if t.checkParents(name) == nil && exists(at(i)) {
				err = errors.Join(err, disk.RemoveAll(t.path(name)), os.MkdirAll(filepath.Dir(t.path(name)), 0o777), os.Rename(at(i), t.path(name)))
			}
		}
		return err
	}, err
}
