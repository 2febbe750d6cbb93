package worktree

import "context"

// At is the same repository with another project folder.
func (r *Repo) At(subdir string) *Repo {
	if subdir == r.Subdir {
		return r
	}
	return &Repo{Root: r.Root, GitDir: r.GitDir, Subdir: subdir, git: r.git, objects: r.objects}
}

// IsAncestor says whether one commit is in the history of another.
func (r *Repo) IsAncestor(ctx context.Context, commit, of string) (bool, error) {
	err := r.git.run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, of)
	if exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}
