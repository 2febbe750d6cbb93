package worktree

import (
	"errors"
	"strings"
	"testing"
)

func TestRebase(t *testing.T) {
	f, ctx := setUp(t, plain), t.Context()
	w := f.acquire("run")
	work := f.commit(f.commit(f.base, file("a.txt", "ours\n")), file("n.txt", "n\n"))

	onto := f.commit(f.base, file("lib/b.txt", "theirs\n"))
	clean := must(w.Rebase(ctx, f.base, work, onto, "Squashed"))
	same(t, clean.Conflicts)
	equal(t, sh(t, w.Dir, "git log -1 --format='%P %s'; cat a.txt n.txt lib/b.txt"), onto+" Squashed\nours\nn\ntheirs")

	clash := must(w.Rebase(ctx, f.base, work, f.commit(f.base, file("a.txt", "theirs\n")), "Squashed"))
	same(t, clash.Conflicts, "a.txt")
	equal(t, strings.Contains(f.read(clash.Commit, "a.txt"), "theirs\n=======\nours\n"), true)
	equal(t, sh(t, w.Dir, "git status --porcelain"), "")
}

func TestAdvanceNeverOverwrites(t *testing.T) {
	for name, script := range map[string]string{
		"edited":    "echo mine >a.txt",
		"staged":    "echo mine >a.txt; git add a.txt",
		"untracked": "echo mine >n.txt",
		"ignored":   "echo mine >n.log",
		"autostash": "git config merge.autoStash true; echo mine >a.txt",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t, plain+script)
			before := f.users()
			err := f.Branches().Advance(t.Context(), "main", f.base, f.commit(f.base, file("a.txt", "x"), file("n.txt", "x"), file("n.log", "x")))
			if !errors.Is(err, ErrWouldOverwrite) {
				t.Errorf("got %v", err)
			}
			equal(t, f.users(), before)
		})
	}
}

func TestAdvance(t *testing.T) {
	f, ctx := setUp(t, plain+"git branch side; echo mine >lib/b.txt"), t.Context()
	next, rival := f.commit(f.base, file("a.txt", "next")), f.commit(f.base, file("a.txt", "rival"))
	for _, branch := range []string{"side", "main"} {
		equal(t, onDisk(f.Root, "a.txt"), "one\n")
		check(f.Branches().Advance(ctx, branch, f.base, next))
		equal(t, errors.Is(f.Branches().Advance(ctx, branch, f.base, rival), ErrMoved), true)
		equal(t, must(f.History().IsAncestor(ctx, next, branch)), true)
		equal(t, must(f.History().IsAncestor(ctx, rival, branch)), false)
	}
	equal(t, onDisk(f.Root, "a.txt")+onDisk(f.Root, "lib/b.txt"), "nextmine\n")
}

func TestBranches(t *testing.T) {
	f, ctx := setUp(t, plain+"mkdir .git/refs/heads/assay; touch -t 202001010000 .git/refs/heads/assay/x.lock"), t.Context()
	check(f.Branches().Set(ctx, "assay/x", "", f.base))
	other := f.commit(f.base)
	equal(t, errors.Is(f.Branches().Set(ctx, "assay/x", "", other), ErrMoved), true)
	equal(t, errors.Is(f.Branches().Set(ctx, "assay/x", other, other), ErrMoved), true)
	equal(t, errors.Is(f.Branches().Set(ctx, "assay/deleted", f.base, other), ErrMoved), true)
	sh(t, f.Root, "git switch -q assay/x")
	check(f.Branches().Set(ctx, "assay/x", f.base, f.base))
	equal(t, errors.Is(f.Branches().Set(ctx, "assay/x", f.base, other), ErrCheckedOut), true)
	equal(t, errors.Is(f.Branches().Delete(ctx, "assay/x"), ErrCheckedOut), true)
	sh(t, f.Root, "git switch -q main")
	check(f.Branches().Delete(ctx, "assay/x"))
	check(f.Branches().Delete(ctx, "assay/x"))
	equal(t, must(f.Branches().Tip(ctx, "assay/x")), "")
}
