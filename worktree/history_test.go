package worktree

import "testing"

func TestSubjects(t *testing.T) {
	f := setUp(t, plain+`git switch -qc side; git commit -q --allow-empty -m 'fix: second' -m Body
		git switch -q main; git merge -q --no-ff side; git commit -q --allow-empty -m third`)
	same(t, must(f.History().Subjects(t.Context(), f.base, 1)), "third")
	same(t, must(f.History().Subjects(t.Context(), "HEAD~^2", 9)), "fix: second", "first")
	equal(t, len(must(f.History().Subjects(t.Context(), f.base, 9))), 3)
	same(t, must(f.History().Subjects(t.Context(), "", 9)))
}
