package worktree

import (
	"context"
	"fmt"
	"strings"
)

// History answers questions about a repository's commits.
type History struct{ repo *Repo }

// History gives the repository's history.
func (r *Repo) History() History { return History{r} }

// IsAncestor says whether one commit is in the history of another.
func (h History) IsAncestor(ctx context.Context, commit, of string) (bool, error) {
	err := h.repo.git.run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, of)
	if exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// MergeBase gives the commit at which two histories part, or "" if they share none.
func (h History) MergeBase(ctx context.Context, a, b string) (string, error) {
	return h.repo.git.lookup(ctx, "merge-base", "--end-of-options", a, b)
}

// WithTree finds, on the main line of tip and after since, a commit that has
// this tree. It gives "" if there is none.
func (h History) WithTree(ctx context.Context, since, tip, tree string) (string, error) {
	out, err := h.repo.git.output(ctx, "rev-list", "--first-parent", "--format=%T %H", tip, "^"+since, "--")
	for line := range strings.SplitSeq(out, "\n") {
		if commit, ok := strings.CutPrefix(line, tree+" "); ok {
			return commit, nil
		}
	}
	return "", err
}

// Holds says whether the history of tip has the change from base to commit, as one commit, though it may have been rebased since.
func (h History) Holds(ctx context.Context, tip, base, commit string) (bool, error) {
	tree, err := h.repo.objects.rootOf(commit)
	if err != nil || tip == "" {
		return false, err
	}
	if same, err := h.WithTree(ctx, base, tip, tree); err != nil || same != "" {
		return err == nil, err
	}
	squashed, err := h.repo.importCommit(ctx, NewCommit{Parent: base, Message: "Compare"}, tree, "")
	if err != nil {
		return false, err
	}
	out, err := h.repo.git.output(ctx, "cherry", tip, squashed, base)
	return strings.HasPrefix(out, "- "), err
}

// Subjects gives the subjects of the latest commits up to commit, newest first
// and without merges. The commit "" has none.
func (h History) Subjects(ctx context.Context, commit string, most int) ([]string, error) {
	if commit == "" {
		return nil, nil
	}
	return h.repo.git.list(ctx, "log", "-z", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "--format=%s",
		fmt.Sprint("--max-count=", most), "--end-of-options", commit, "--")
}

// ForkPoint gives the commit at which HEAD left the default branch. It is ""
// when HEAD has not left it, or there is no default branch.
func (h History) ForkPoint(ctx context.Context) (string, error) {
	head, err := h.repo.git.commitOf(ctx, "HEAD")
	if err != nil || head == "" {
		return "", err
	}
	tips, err := h.defaultTips(ctx)
	if err != nil || len(tips) == 0 {
		return "", err
	}
	fork, err := h.repo.git.lookup(ctx, append([]string{"merge-base", head}, tips...)...)
	if fork == head {
		return "", nil
	}
	return fork, err
}

// defaultTips gives the local and the remote tip of the default branch, since
// either may be ahead of the other.
func (h History) defaultTips(ctx context.Context) ([]string, error) {
	const origin = "refs/remotes/origin/"
	remote, err := h.repo.git.lookup(ctx, "symbolic-ref", "--quiet", origin+"HEAD")
	if err != nil {
		return nil, err
	}
	for _, name := range []string{strings.TrimPrefix(remote, origin), "main", "master", "trunk"} {
		if name == "" {
			continue
		}
		out, err := h.repo.git.output(ctx, "for-each-ref", "--format=%(objectname)", heads+name, origin+name)
		if err != nil || out != "" {
			return strings.Fields(out), err
		}
	}
	return nil, nil
}

// Trailers gives the values of a trailer in the history of a commit, newest
// first. It finds them anywhere in a message, where a squash may have put them.
func (h History) Trailers(ctx context.Context, commit, key string) ([]string, error) {
	messages, err := h.repo.git.output(ctx, "log", "--no-show-signature", "--encoding=UTF-8", "--format=%B", "--fixed-strings", "--grep="+key+": ",
		"--end-of-options", commit, "--")
	var values []string
	for line := range strings.Lines(messages) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), key+": "); ok {
			values = append(values, value)
		}
	}
	return values, err
}
