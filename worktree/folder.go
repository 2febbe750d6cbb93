package worktree

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
)

// The modes of git's tree entries.
const (
	modeFolder     = "040000"
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// maxListed bounds the entries of the listings that a process keeps.
const maxListed = 500_000

// listing is all that lies under one folder of a tree. It never changes.
type listing struct {
	entries map[string]entry
	// inside holds the paths in each folder, and files those of all regular files, sorted.
	inside map[string][]string
	files  []string
}

type entry struct{ mode, id string }

func (e entry) regular() bool { return strings.HasPrefix(e.mode, "100") }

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

// list reads the folder of a tree at prefix, which is "" or ends in a slash. It reads no file.
func (s *store) list(ctx context.Context, tree, prefix string) (*listing, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.listings[tree+prefix]; known != nil {
		return known, nil
	}
	lines, err := s.git.withEnv("GIT_LITERAL_PATHSPECS=1").list(ctx, "ls-tree", "-r", "-t", "-z", tree, "./"+prefix)
	if err != nil {
		return nil, err
	}
	l := &listing{entries: map[string]entry{".": {mode: modeFolder}}, inside: map[string][]string{}}
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		if name, under := strings.CutPrefix(name, prefix); under && path.Clean("/"+name) == "/"+name {
			fields, dir := strings.Fields(about), path.Dir(name)
			l.entries[name], l.inside[dir] = entry{mode: fields[0], id: fields[2]}, append(l.inside[dir], name)
			if l.entries[name].regular() {
				l.files = append(l.files, name)
			}
		}
	}
	slices.Sort(l.files)
	if len(s.listings)*len(lines) >= maxListed {
		clear(s.listings)
	}
	s.listings[tree+prefix] = l
	return l, nil
}
