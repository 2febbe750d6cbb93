package worktree

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"assay/pipeline/lang"
	"assay/worktree/disk"
	"assay/worktree/patch"
)

// NewCommit is a commit given as values: the tree of the commit From with
// Files put in. With no From it holds only Files; with no Parent it is a root.
type NewCommit struct {
	Parent, From string
	// Merged is a second parent, or "".
	Merged  string
	Files   []patch.File
	Message string
}

// Commit stores c byte for byte, but for files that git filters, and moves no ref. A file
// keeps its mode, and a new one is executable if it starts with "#!". No link is written over.
func (r *Repo) Commit(ctx context.Context, c NewCommit) (string, error) {
	tree, err := r.Tree(ctx, c.From)
	if err != nil {
		return "", err
	}
	for _, file := range c.Files {
		if err = checkPath(file.Path); err == nil && (!file.Delete || tree.entries[file.Path].mode != modeLink) {
			err = patch.CheckWritable(tree, file.Path)
		}
		if err != nil {
			return "", fmt.Errorf("commit %q: %w", file.Path, err)
		}
	}
	from, files, err := r.commitFiltered(ctx, c.From, c.Files)
	if err == nil {
		tree, err = r.Tree(ctx, from)
	}
	if err != nil {
		return "", err
	}
	var edits strings.Builder
	for _, file := range files {
		name, mode := quoteForImport(r.fromRoot(file.Path)), modeFile
		if tree.isExecutable(file.Path, file.Text) {
			mode = modeExecutable
		}
		if file.Delete {
			fmt.Fprintf(&edits, "D %s\n", name)
		} else {
			fmt.Fprintf(&edits, "M %s inline %s\ndata %d\n%s\n", mode, name, len(file.Text), file.Text)
		}
	}
	return r.importCommit(ctx, c, tree.ID, edits.String())
}

// CommitForUser is Commit of a whole tree as the user's own git would make it: signed, if they sign.
func (r *Repo) CommitForUser(ctx context.Context, parent, from, message string) (string, error) {
	signs, err := r.git.lookup(ctx, "config", "--type=bool", "commit.gpgSign")
	if err != nil {
		return "", err
	}
	if signs != "true" {
		return r.Commit(ctx, NewCommit{Parent: parent, From: from, Message: message})
	}
	args := []string{"commit-tree", "--gpg-sign", from + "^{tree}"}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	commit, err := r.git.withInput(strings.TrimSpace(message)+"\n").line(ctx, args...)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w (%w). assay cannot ask for a passphrase, so unlock your key in its agent, then merge again", ErrNotSigned, err)
	}
	return commit, err
}

func (t *Tree) isExecutable(name, text string) bool {
	return t.entries[name].mode == modeExecutable || !t.entries[name].regular() && isScript(text)
}

func isScript(text string) bool { return strings.HasPrefix(text, "#!") }

func checkPath(name string) error {
	if !lang.InProject(name) || strings.ContainsRune(name, 0) {
		return fmt.Errorf("not a file of the project: %w", fs.ErrInvalid)
	}
	return nil
}

func quoteForImport(name string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(name) + `"`
}

// importCommit writes the files, trees and commit in one call, with no index.
func (r *Repo) importCommit(ctx context.Context, c NewCommit, tree, edits string) (string, error) {
	parent, err := r.hashOf(ctx, c.Parent)
	if err != nil {
		return "", err
	}
	// The ref is emptied again before the stream ends, so git never writes it.
	const ref = "refs/assay/import"
	who, when := r.author(), time.Now()
	stamp := fmt.Sprintf("%d %s", when.Unix(), when.Format("-0700"))
	message := strings.TrimSpace(strings.ReplaceAll(c.Message, "\x00", "")) + "\n"

	var stream strings.Builder
	fmt.Fprintf(&stream, "commit %s\nmark :1\nauthor %s %s\ncommitter %[2]s %[3]s\n", ref, who, stamp)
	fmt.Fprintf(&stream, "data %d\n%s\n", len(message), message)
	if parent != "" {
		fmt.Fprintf(&stream, "from %s\n", parent)
	}
	if c.Merged != "" {
		fmt.Fprintf(&stream, "merge %s\n", c.Merged)
	}
	if tree == r.objects.emptyTree {
		stream.WriteString("deleteall\n")
	} else {
		fmt.Fprintf(&stream, "M 040000 %s \"\"\n", tree)
	}
	fmt.Fprintf(&stream, "%s\nget-mark :1\nreset %s\n\ndone\n", edits, ref)
	return r.git.withInput(stream.String()).line(ctx, "fast-import", "--quiet", "--done")
}

// identity is a name and an address, as "Name <address>".
type identity string

const anonymous identity = "assay <assay@localhost>"

func authorOf(ctx context.Context, g git) identity {
	out, err := g.withConfig("user.useConfigOnly=true").line(ctx, "var", "GIT_AUTHOR_IDENT")
	if end := strings.LastIndexByte(out, '>'); err == nil && end > 0 {
		return identity(out[:end+1])
	}
	return anonymous
}

// commitFromDisk commits, on parent, those paths as they are in g's work tree,
// through git's filters and an index of its own. It gives "" if parent has them.
func (r *Repo) commitFromDisk(ctx context.Context, g git, parent string, paths []string, message string) (string, error) {
	if len(paths) == 0 {
		return "", nil
	}
	before, err := r.Tree(ctx, parent)
	if err != nil {
		return "", err
	}
	var tree string
	err = withSpareIndex(func(index string) error {
		g = g.withIndex(index).withConfig("core.sparseCheckout=false")
		if err := g.run(ctx, "read-tree", before.ID); err != nil {
			return err
		}
		filters, err := g.filters(ctx, paths)
		if err != nil {
			return err
		}
		if err := cmp.Or(g.updateIndex(ctx, paths), r.checkEncrypted(ctx, g, filters)); err != nil {
			return err
		}
		tree, err = g.line(ctx, "write-tree")
		return err
	})
	if err != nil || tree == before.ID {
		return "", err
	}
	return r.importCommit(ctx, NewCommit{Parent: parent, Message: message}, tree, "")
}

// updateIndex makes the index agree with the disk about those paths.
func (g git) updateIndex(ctx context.Context, paths []string) error {
	return g.withPaths(paths).run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
}

func withSpareIndex(do func(index string) error) error {
	dir, remove, err := disk.Temp()
	if err != nil {
		return err
	}
	defer remove()
	return do(filepath.Join(dir, "index"))
}
