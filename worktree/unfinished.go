package worktree

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// operations are those of git's that wait for a person, with the file that shows each and the way to end it.
// One that detaches HEAD names, in that file, the branches that it will come back to or rewrite.
var operations = []struct {
	file, name, end string
	namesBranches   bool
}{
	{"rebase-merge/head-name", "rebase", "rebase --abort", true},
	{"rebase-merge/update-refs", "rebase", "rebase --abort", true},
	{"rebase-apply/head-name", "rebase", "rebase --abort", true},
	{"BISECT_START", "bisect", "bisect reset", true},
	{"rebase-apply/applying", "`git am`", "am --abort", false},
	{"MERGE_HEAD", "merge", "merge --abort", false},
	{"CHERRY_PICK_HEAD", "cherry-pick", "cherry-pick --abort", false},
	{"REVERT_HEAD", "revert", "revert --abort", false},
	{"sequencer", "cherry-pick or revert", "cherry-pick --quit", false},
}

// CheckIdle gives ErrUnfinished if, in any worktree, a branch is in the middle of a rebase, a merge or the like.
func (b Branches) CheckIdle(ctx context.Context, branch string) error {
	// The pattern is well formed.
	admins, _ := fs.Glob(os.DirFS(b.repo.GitDir), "worktrees/*")
	for _, name := range append(admins, ".") {
		admin, root := filepath.Join(b.repo.GitDir, name), strings.TrimSuffix(b.repo.GitDir, "/.git")
		if name != "." {
			root = filepath.Dir(readPath(filepath.Join(admin, "gitdir"), ""))
		}
		if isTrial(admin) || !exists(root) {
			continue
		}
		g := git{dir: admin, flags: []string{"--git-dir=" + admin}}
		for _, op := range operations {
			text, err := os.ReadFile(filepath.Join(admin, op.file))
			going := err == nil || exists(filepath.Join(admin, op.file))
			if strings.HasSuffix(op.file, "_HEAD") && exists(filepath.Join(admin, "reftable")) {
				going = going || g.run(ctx, "rev-parse", "--verify", "--quiet", op.file) == nil
			}
			names := "\n" + strings.ReplaceAll(string(text), heads, "") + "\n"
			if going && !op.namesBranches {
				head, _ := g.line(ctx, "symbolic-ref", "--quiet", "HEAD")
				names = "\n" + strings.TrimPrefix(head, heads) + "\n"
			}
			if going && strings.Contains(names, "\n"+branch+"\n") {
				return fmt.Errorf("%s is %w %s in %s. Finish that, or end it with `git %s`, then try again", branch, ErrUnfinished, op.name, root, op.end)
			}
		}
	}
	return ctx.Err()
}
