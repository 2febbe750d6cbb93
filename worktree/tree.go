package worktree

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"assay/worktree/patch"
)

var errIsFolder = errors.New("is a folder")

// Tree is the project folder of one commit, as a read-only fs.FS. It lists
// regular files and folders. A symbolic link is followed, within the tree, only when it is asked for by name.
// A file is read only when it is asked for. It is safe for concurrent use.
type Tree struct {
	// ID is the hash of the whole repository's tree.
	ID string

	objects *store
	*listing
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
	t.listing, err = r.objects.list(ctx, t.ID, strings.TrimPrefix(r.Subdir+"/", "/"))
	return t, err
}

// hashOf is Resolve with no call to git for a full hash or for "".
func (r *Repo) hashOf(ctx context.Context, rev string) (string, error) {
	if rev == "" || len(rev) == len(r.objects.emptyTree) && strings.Trim(rev, "0123456789abcdef") == "" {
		return rev, nil
	}
	return r.Resolve(ctx, rev)
}

// Paths lists the regular files, sorted. The caller must not change the list.
func (t *Tree) Paths() []string { return slices.Clip(t.files) }

// tracks says whether the commit has anything at a path, a link or a submodule included.
func (t *Tree) tracks(name string) bool { return t.entries[name].mode != "" }

func (t *Tree) find(op, name string) (node, error) {
	if !fs.ValidPath(name) {
		return node{}, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	n := node{t.entries[name], name, t.objects}
	if !n.shown() {
		n.entry = t.entries[patch.Follow(t, name)]
	}
	if !n.shown() {
		return node{}, &fs.PathError{Op: op, Path: name, Err: fs.ErrNotExist}
	}
	return n, nil
}

// Lstat implements fs.ReadLinkFS. A submodule is an irregular file.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	if t.tracks(name) {
		return node{t.entries[name], name, t.objects}, nil
	}
	return t.Stat(name)
}

// ReadLink implements fs.ReadLinkFS.
func (t *Tree) ReadLink(name string) (string, error) {
	if t.entries[name].mode != modeLink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := t.objects.read(t.entries[name].id)
	return string(target), err
}

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) {
	n, err := t.find("open", name)
	if err != nil {
		return nil, err
	}
	if n.IsDir() {
		var children []fs.DirEntry
		for _, inner := range t.inside[patch.Follow(t, name)] {
			if child := (node{t.entries[inner], inner, t.objects}); child.shown() {
				children = append(children, fs.FileInfoToDirEntry(child))
			}
		}
		return patch.OpenFolder(unreadable{n}, children), nil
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
	data, err := t.objects.read(n.id)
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
	name    string
	objects *store
}

func (n node) Name() string               { return path.Base(n.name) }
func (n node) IsDir() bool                { return n.mode == modeFolder }
func (n node) ModTime() time.Time         { return time.Time{} }
func (n node) Sys() any                   { return nil }
func (n node) Stat() (fs.FileInfo, error) { return n, nil }
func (n node) Close() error               { return nil }

func (n node) shown() bool { return n.IsDir() || n.regular() }

func (n node) Mode() fs.FileMode {
	switch n.mode {
	case modeFolder:
		return fs.ModeDir | 0o755
	case modeExecutable:
		return 0o755
	case modeLink:
		return fs.ModeSymlink | 0o777
	case modeSubmodule:
		return fs.ModeIrregular
	}
	return 0o644
}

// Size is 0 for a file that cannot be read; reading it gives the reason.
func (n node) Size() int64 {
	if n.IsDir() {
		return 0
	}
	data, _ := n.objects.read(n.id)
	return int64(len(data))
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
