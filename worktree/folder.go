package worktree

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// The modes of git's tree entries.
const (
	modeFolder     = "40000"
	modeFile       = "100644"
	modeExecutable = "100755"
	modeSubmodule  = "160000"
)

// maxFolders bounds the cache of tree objects in a process that lives long.
const maxFolders = 100_000

// folder is a tree object, with entries sorted by name. Commits share the
// folders that they have in common, so a second commit costs only what changed.
type folder struct {
	entries []entry
}

type entry struct {
	name, mode string
	// hash is raw, to halve the memory that a large tree takes.
	hash string
	// sub is set for the folders inside a loaded folder.
	sub *folder
}

func (e entry) id() string { return hex.EncodeToString([]byte(e.hash)) }

func (e entry) regular() bool { return strings.HasPrefix(e.mode, "100") }

func (f *folder) child(name string) (entry, bool) {
	i, found := slices.BinarySearchFunc(f.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return entry{}, false
	}
	return f.entries[i], true
}

func (f *folder) lookup(name string) (entry, bool) {
	at := entry{name: ".", mode: modeFolder, sub: f}
	if name == "." {
		return at, true
	}
	for part := range strings.SplitSeq(name, "/") {
		if at.sub == nil {
			return entry{}, false
		}
		var found bool
		if at, found = at.sub.child(part); !found {
			return entry{}, false
		}
	}
	return at, true
}

// walk visits everything but folders. prefix is "" or ends in a slash.
func (f *folder) walk(prefix string, visit func(prefix string, e entry)) {
	for _, e := range f.entries {
		if e.sub != nil {
			e.sub.walk(prefix+e.name+"/", visit)
		} else {
			visit(prefix, e)
		}
	}
}

// rootOf gives the ID of a commit's tree.
func (s *store) rootOf(commit string) (string, error) {
	if commit == "" {
		return s.emptyTree, nil
	}
	data, err := s.read(commit)
	if err != nil {
		return "", err
	}
	first, _, _ := bytes.Cut(data, []byte("\n"))
	id, isCommit := strings.CutPrefix(string(first), "tree ")
	if !isCommit {
		return "", fmt.Errorf("git object %s is not a commit", commit)
	}
	return id, nil
}

// descend gives the ID of the tree at dir, and reads only the trees on the way.
func (s *store) descend(id, dir string) (string, error) {
	if dir == "" {
		return id, nil
	}
	for part := range strings.SplitSeq(dir, "/") {
		f, err := s.parse(id)
		if err != nil {
			return "", err
		}
		e, _ := f.child(part)
		if e.mode != modeFolder {
			return s.emptyTree, nil
		}
		id = e.id()
	}
	return id, nil
}

// load reads a tree and all the trees in it, and no file.
func (s *store) load(ctx context.Context, id string) (*folder, error) {
	s.mu.Lock()
	f := s.folders[id]
	s.mu.Unlock()
	if f != nil {
		return f, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	f, err := s.parse(id)
	if err != nil {
		return nil, err
	}
	for i, e := range f.entries {
		if e.mode != modeFolder {
			continue
		}
		if f.entries[i].sub, err = s.load(ctx, e.id()); err != nil {
			return nil, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.folders) >= maxFolders {
		clear(s.folders)
	}
	s.folders[id] = f
	return f, nil
}

// parse reads one tree. go-git's decoder knows only SHA-1.
func (s *store) parse(id string) (*folder, error) {
	f := &folder{}
	if id == s.emptyTree {
		return f, nil
	}
	data, err := s.read(id)
	if err != nil {
		return nil, err
	}
	for rest := string(data); rest != ""; {
		head, tail, _ := strings.Cut(rest, "\x00")
		mode, name, ok := strings.Cut(head, " ")
		if !ok || len(tail) < s.hashSize || name == "." || name == ".." || strings.Contains(name, "/") {
			return nil, fmt.Errorf("git tree %s is damaged; run `git fsck`", id)
		}
		f.entries = append(f.entries, entry{name: name, mode: strings.TrimPrefix(mode, "0"), hash: tail[:s.hashSize]})
		rest = tail[s.hashSize:]
	}
	slices.SortFunc(f.entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return f, nil
}
