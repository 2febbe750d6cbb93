package patch

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"
)

// Overlay is tree as it would be with files written and deleted. It copies nothing from tree.
func Overlay(tree fs.FS, files []File) fs.FS {
	if len(files) == 0 {
		return tree
	}
	o := overlay{tree: tree, written: fstest.MapFS{}, deleted: map[string]bool{}}
	for _, file := range files {
		delete(o.written, file.Path)
		if o.deleted[file.Path] = file.Delete; !file.Delete {
			o.written[file.Path] = &fstest.MapFile{Data: []byte(file.Text), Mode: 0o644}
		}
	}
	return o
}

type overlay struct {
	tree    fs.FS
	written fstest.MapFS
	deleted map[string]bool
}

func (o overlay) Open(name string) (fs.File, error) {
	if o.deleted[name] {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	file, err := o.written.Open(name)
	if err != nil {
		if file, err = o.tree.Open(name); err != nil {
			return nil, err
		}
	}
	if _, listable := file.(fs.ReadDirFile); !listable {
		return file, nil
	}
	if info, err := file.Stat(); err == nil && info.IsDir() {
		entries, err := o.ReadDir(name)
		return OpenFolder(file, entries), err
	}
	return file, nil
}

// under gives the tree that has the last word on a path.
func (o overlay) under(name string) fs.FS {
	if _, touched := o.deleted[name]; touched {
		return o.written
	}
	return o.tree
}

func (o overlay) ReadLink(name string) (string, error) { return fs.ReadLink(o.under(name), name) }

func (o overlay) Lstat(name string) (fs.FileInfo, error) {
	if info, err := fs.Lstat(o.under(name), name); err == nil {
		return info, nil
	}
	return fs.Stat(o, name)
}

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	below, err := fs.ReadDir(o.tree, name)
	above, aboveErr := o.written.ReadDir(name)
	if err != nil && (aboveErr != nil || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	entries := map[string]fs.DirEntry{}
	for _, entry := range slices.Concat(below, above) {
		if !o.deleted[strings.TrimPrefix(name+"/"+entry.Name(), "./")] {
			entries[entry.Name()] = entry
		}
	}
	return slices.SortedFunc(maps.Values(entries), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

// OpenFolder is an open file that lists entries.
func OpenFolder(file fs.File, entries []fs.DirEntry) fs.ReadDirFile { return &folder{file, entries} }

type folder struct {
	fs.File
	entries []fs.DirEntry
}

func (f *folder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.entries) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.entries) {
		n = len(f.entries)
	}
	batch := f.entries[:n]
	f.entries = f.entries[n:]
	return batch, nil
}
