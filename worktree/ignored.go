package worktree

import "context"

// Ignores reports whether git ignores a file of the checkout. In doubt it does.
func (r *Repo) Ignores(ctx context.Context, file string) bool {
	ignored, err := r.git.withInput(r.fromRoot(file)+"\x00").lookup(ctx, "check-ignore", "-z", "--stdin")
	return err != nil || ignored != ""
}
