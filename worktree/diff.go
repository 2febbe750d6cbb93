package worktree

import (
	"context"
	"slices"
	"strings"
)

// Change is one path that differs between two commits. From is set on a rename.
type Change struct {
	Path, From     string
	Added, Deleted bool
	// submodule is set if the path is one in either commit.
	submodule bool
}

// Changes lists what differs in the project folder. from may be "".
func (r *Repo) Changes(ctx context.Context, from, to string) ([]Change, error) {
	return r.changes(ctx, from, to, "--find-renames", relativeTo(r.Subdir))
}

// Diff gives the unified diff of the project folder, or of those paths in it.
func (r *Repo) Diff(ctx context.Context, from, to string, paths ...string) (string, error) {
	args := []string{"diff-tree", "--patch", "--find-renames", "--no-ext-diff", "--no-textconv", relativeTo(r.Subdir),
		"--end-of-options", r.objects.orEmpty(from), r.objects.orEmpty(to), "--"}
	for _, name := range paths {
		args = append(args, ":(literal)"+r.fromRoot(name))
	}
	return r.git.output(ctx, args...)
}

// changes covers the whole repository and finds no renames, unless flags say otherwise.
func (r *Repo) changes(ctx context.Context, from, to string, flags ...string) ([]Change, error) {
	args := append([]string{"diff-tree", "-r", "-z", "--raw"}, flags...)
	fields, err := r.git.list(ctx, append(args, "--end-of-options", r.objects.orEmpty(from), r.objects.orEmpty(to), "--")...)
	var changes []Change
	for len(fields) >= 2 {
		about := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		status := about[len(about)-1]
		change := Change{Path: fields[1], Added: status == "A", Deleted: status == "D", submodule: slices.Contains(about[:2], modeSubmodule)}
		fields = fields[2:]
		if strings.HasPrefix(status, "R") {
			change.From, change.Path, fields = change.Path, fields[0], fields[1:]
		}
		changes = append(changes, change)
	}
	return changes, err
}

// relativeTo is the option that limits a diff to a folder.
func relativeTo(subdir string) string {
	if subdir == "" {
		return "--no-relative"
	}
	return "--relative=" + subdir + "/"
}

func (s *store) orEmpty(commit string) string {
	if commit == "" {
		return s.emptyTree
	}
	return commit
}
