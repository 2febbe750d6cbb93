package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/worktree/patch"
)

// cryptFolder holds git-crypt's keys, in the git directory. Its filters' names begin with the same word.
const cryptFolder = "git-crypt"

// shareKeys lets git-crypt, which looks for its keys in a worktree's own git folder, find the repository's.
func (c *checkout) shareKeys() error {
	link := filepath.Join(c.admin(), cryptFolder)
	if !exists(filepath.Join(c.repo.GitDir, cryptFolder)) || exists(link) {
		return nil
	}
	return os.Symlink(filepath.Join("..", "..", cryptFolder), link)
}

// usersFilters gives settings that start each filter in the user's checkout. A filter runs outside
// the sandbox, and in one of assay's checkouts it could load a script or a module that a model wrote.
func usersFilters(g git) (settings []string) {
	// Exit code 1 says that there is none.
	lines, _ := g.list(context.Background(), "config", "-z", "--get-regexp", `^filter\..*\.(clean|smudge|process)$`)
	// The command has its own use for a percent sign.
	root := "'" + strings.NewReplacer("'", `'\''`, "%", `'"$(printf '\45')"'`).Replace(g.dir) + "'"
	for _, line := range lines {
		// Git LFS looks at the file where it lies, and runs nothing of a project's.
		if key, command, _ := strings.Cut(line, "\n"); command != "" && !strings.HasPrefix(key, "filter.lfs.") {
			settings = append(settings, key+"=cd "+root+" || exit; "+command)
		}
	}
	return settings
}

// filters names the filter of each of the paths that has one, by the attributes in g's index.
func (g git) filters(ctx context.Context, paths []string) (map[string]string, error) {
	fields, err := g.withPaths(paths).list(ctx, "check-attr", "--cached", "-z", "--stdin", "filter")
	filters := map[string]string{}
	for ; len(fields) >= 3; fields = fields[3:] {
		if !slices.Contains([]string{"unspecified", "unset", "set"}, fields[2]) {
			filters[fields[0]] = fields[2]
		}
	}
	return filters, err
}

// checkEncrypted refuses an index that holds, in the clear, a file whose filter is git-crypt's.
func (r *Repo) checkEncrypted(ctx context.Context, g git, filters map[string]string) error {
	for name, filter := range filters {
		if !strings.HasPrefix(filter, cryptFolder) {
			continue
		}
		// A file that was deleted has no text.
		if text, _ := g.output(ctx, "cat-file", "blob", ":0:"+name); text != "" && !patch.IsEncrypted(text) && !isLink(filepath.Join(g.dir, name)) {
			return fmt.Errorf("%s would be committed without its encryption. Run `git-crypt unlock` in %s, then try again", name, r.Root)
		}
	}
	return ctx.Err()
}

// commitFiltered gives a commit of from with those files that git stores through a filter, and the files that remain.
func (r *Repo) commitFiltered(ctx context.Context, from string, files []patch.File) (commit string, rest []patch.File, err error) {
	var paths []string
	for _, file := range files {
		if !file.Delete && !patch.IsEncrypted(file.Text) {
			paths = append(paths, r.fromRoot(file.Path))
		}
	}
	if len(paths) == 0 {
		return from, files, nil
	}
	whole, err := r.At("").Tree(ctx, from)
	if err != nil || !slices.ContainsFunc(paths, func(name string) bool { return mayFilter(r.GitDir, whole, name) }) {
		return from, files, err
	}
	err = withSpareIndex(func(index string) error {
		g := gitAt(r.GitDir, filepath.Join(filepath.Dir(index), "files")).withConfig("core.sparseCheckout=false").withConfig(r.filters()...).withIndex(index)
		if err := errors.Join(os.Mkdir(g.dir, 0o700), g.run(ctx, "read-tree", whole.ID)); err != nil {
			return err
		}
		filters, err := g.filters(ctx, paths)
		paths = nil
		for _, file := range files {
			name := r.fromRoot(file.Path)
			if filters[name] == "" {
				rest = append(rest, file)
				continue
			}
			mode := fs.FileMode(0o600)
			if whole.isExecutable(name, file.Text) {
				mode = 0o700
			}
			paths, name = append(paths, name), filepath.Join(g.dir, name)
			err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(file.Text), mode))
		}
		if err == nil {
			commit, err = r.commitFromDisk(ctx, g, from, paths, "Store filtered files")
		}
		return err
	})
	if commit == "" {
		commit = from
	}
	return commit, rest, err
}

// mayFilter says, with no call to git, whether any attributes that reach a path speak of a filter.
func mayFilter(gitDir string, whole *Tree, name string) bool {
	text, _ := os.ReadFile(filepath.Join(gitDir, "info", "attributes"))
	for name != "." {
		name = path.Dir(name)
		more, _ := whole.ReadFile(path.Join(name, ".gitattributes"))
		text = append(text, more...)
	}
	return strings.Contains(string(text), "filter=")
}
