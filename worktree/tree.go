package worktree

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"assay/worktree/patch"
)

var (
	errIsFolder  = errors.New("is a folder")
	errNotFolder = errors.New("is not a folder")
)

// Tree is the project folder of one commit, as a read-only fs.FS. It shows
// regular files and folders; symbolic links and submodules do not exist in it.
// A file is read only when it is asked for. It is safe for concurrent use.
type Tree struct {
	// ID is the hash of the whole repository's tree.
	ID string

	objects *store
	top     *folder
	paths   func() []string
}

// Tree reads a commit. The commit "" has an empty tree.
func (r *Repo) Tree(ctx context.Context, commit string) (*Tree, error) {
	commit, err := r.hashOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	t := &Tree{objects: r.objects}
	if t.ID, err = r.objects.rootOf(commit); err != nil {
		return nil, err
	}
	project, err := r.objects.descend(t.ID, r.Subdir)
	if err != nil {
		return nil, err
	}
	if t.top, err = r.objects.load(ctx, project); err != nil {
		return nil, err
	}
	t.paths = sync.OnceValue(t.listPaths)
	return t, nil
}

// hashOf is Resolve with no call to git for a full hash or for "".
func (r *Repo) hashOf(ctx context.Context, rev string) (string, error) {
	if rev == "" || len(rev) == 2*r.objects.hashSize && strings.Trim(rev, "0123456789abcdef") == "" {
		return rev, nil
	}
	return r.Resolve(ctx, rev)
}

// Paths lists the regular files, sorted. The caller must not change the list.
func (t *Tree) Paths() []string { return t.paths() }

func (t *Tree) listPaths() (paths []string) {
	t.top.walk("", func(prefix string, e entry) {
		if e.regular() {
			paths = append(paths, prefix+e.name)
		}
	})
	slices.Sort(paths)
	return slices.Clip(paths)
}

// tracks says whether the commit has anything at a path, a link or a submodule included.
func (t *Tree) tracks(name string) bool {
	_, found := t.top.lookup(name)
	return found
}

func (t *Tree) find(op, name string) (node, error) {
	if !fs.ValidPath(name) {
		return node{}, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	e, _ := t.top.lookup(name)
	if e.sub == nil && !e.regular() {
		return node{}, &fs.PathError{Op: op, Path: name, Err: fs.ErrNotExist}
	}
	return node{e, t.objects}, nil
}

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) {
	n, err := t.find("open", name)
	if err != nil {
		return nil, err
	}
	if n.IsDir() {
		return patch.OpenFolder(unreadable{n}, n.children()), nil
	}
	data, err := t.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return &openFile{node: n, Reader: bytes.NewReader(data)}, nil
}

// ReadFile implements fs.ReadFileFS.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	n, err := t.find("open", name)
	if err != nil {
		return nil, err
	}
	if n.IsDir() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errIsFolder}
	}
	data, err := t.objects.read(n.id())
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return data, nil
}

// Stat implements fs.StatFS.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	n, err := t.find("stat", name)
	if err != nil {
		return nil, err
	}
	return n, nil
}

// node is an entry as an fs.FileInfo.
type node struct {
	entry
	objects *store
}

func (n node) Name() string               { return n.name }
func (n node) IsDir() bool                { return n.sub != nil }
func (n node) ModTime() time.Time         { return time.Time{} }
func (n node) Sys() any                   { return nil }
func (n node) Stat() (fs.FileInfo, error) { return n, nil }
func (n node) Close() error               { return nil }

func (n node) Mode() fs.FileMode {
	switch n.mode {
	case modeFolder:
		return fs.ModeDir | 0o755
	case modeExecutable:
		return 0o755
	}
	return 0o644
}

// Size is 0 for a file that cannot be read; reading it gives the reason.
func (n node) Size() int64 {
	if n.IsDir() {
		return 0
	}
	data, _ := n.objects.read(n.id())
	return int64(len(data))
}

func (n node) children() (children []fs.DirEntry) {
	for _, e := range n.sub.entries {
		if e.sub != nil || e.regular() {
			children = append(children, fs.FileInfoToDirEntry(node{e, n.objects}))
		}
	}
	return children
}

type openFile struct {
	node
	*bytes.Reader
}

// unreadable is an open folder, without its entries.
type unreadable struct{ node }

func (u unreadable) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: u.name, Err: errIsFolder}
}
