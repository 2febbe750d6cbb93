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
		"hidden":    "git update-index --assume-unchanged a.txt; echo mine >a.txt",
		"in index":  "echo mine >a.txt; git add a.txt; echo one >a.txt",
		"a folder":  "mkdir n.txt; echo mine >n.txt/x.log",
		"a link":    "ln -s nowhere n.txt",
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

func TestNoBranchMovesInTheMiddleOfAnOperation(t *testing.T) {
	const apart = plain + `git switch -qc side; echo side >a.txt; git commit -qam side; git switch -q main
		for n in 1 2 3; do echo $n >a.txt; git commit -qam $n; done
	`
	for name, c := range map[string]struct{ script, busy string }{
		"rebase":              {"git rebase side", "rebase"},
		"old rebase":          {"git rebase --apply side", "rebase"},
		"merge":               {"git merge side", "merge"},
		"cherry-pick":         {"git cherry-pick side", "cherry-pick"},
		"revert":              {"git revert HEAD~", "revert"},
		"between two picks":   {"git cherry-pick side HEAD~; git commit -qam settled", "cherry-pick"},
		"am":                  {"git format-patch -1 --stdout side | git am", "`git am`"},
		"bisect":              {"git bisect start HEAD HEAD~3", "bisect"},
		"in another worktree": {"git switch -q --detach; git worktree add -q .git/w main; git -C .git/w rebase side", "rebase"},
		"of another branch":   {"git switch -q side; git rebase main", ""},
		"into another branch": {"git switch -q side; git merge main", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t, apart+"(set +e; "+c.script+") || true")
			tip := must(f.Branches().Tip(t.Context(), "main"))
			next := f.commit(tip, file("n.txt", "n"))
			err := f.Branches().Advance(t.Context(), "main", tip, next)
			if c.busy == "" {
				check(err)
			} else if !errors.Is(err, ErrUnfinished) || !strings.Contains(err.Error(), "of a "+c.busy) {
				t.Errorf("got %v", err)
			}
			equal(t, errors.Is(f.Branches().Delete(t.Context(), "main"), ErrCheckedOut), c.busy != "")
		})
	}
}

func TestAdvanceGoesOnAfterAKill(t *testing.T) {
	const killed = "mkdir -p .git/assay/locks; touch -t 202001010000 .git/assay/locks/in-git .git/index.lock .git/HEAD.lock .git/refs/heads/main.lock"
	for name, script := range map[string]string{
		"among the files": "printf next >a.txt; mkdir -p .assay-merge/files; echo half >.assay-merge/files/n.txt",
		"after the index": "printf next | tee a.txt >n.txt; git add -A",
		"inside git":      killed,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t, plain+script)
			check(f.Branches().Advance(t.Context(), "main", f.base, f.commit(f.base, file("a.txt", "next"), file("n.txt", "next"))))
			equal(t, sh(t, f.Root, "git diff-index HEAD; git status --porcelain --ignored; cat a.txt n.txt"), "nextnext")
		})
	}
}

func TestAdvanceLeavesTheUsersLocksAndUndoesItsHalf(t *testing.T) {
	for _, lock := range []string{".git/index.lock", ".git/refs/heads/main.lock"} {
		f := setUp(t, plain+"touch -t 202001010000 "+lock)
		err := f.Branches().Advance(t.Context(), "main", f.base, f.commit(f.base, file("a.txt", "next"), file("new/n.txt", "n")))
		equal(t, err != nil && strings.Contains(err.Error(), lock), true)
		equal(t, sh(t, f.Root, "git status --porcelain --ignored; cat a.txt "+lock), "one")
	}
}

func TestAdvanceKeepsModesLinksAndLineEndings(t *testing.T) {
	f := setUp(t, plain+`git switch -qc next; chmod +x a.txt; git rm -qr lib run.sh; ln -s a.txt lib; mkdir run.sh; echo in >run.sh/in
		echo '*.md eol=crlf' >.gitattributes; echo text >b.md; git add -A; git commit -qm next; git switch -q main; cp -p lib/b.txt .git/b; mv .git/b lib/b.txt`)
	check(f.Branches().Advance(t.Context(), "main", f.base, must(f.Resolve(t.Context(), "next"))))
	equal(t, sh(t, f.Root, "git status --porcelain --ignored; test -x a.txt; readlink lib; cat b.md run.sh/in"), "a.txt\ntext\r\nin")
}
