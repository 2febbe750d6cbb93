package worktree

import (
	"math/rand/v2"
	"testing"

	"assay/worktree/patch"
)

func TestResetIsExactWhateverACommandDid(t *testing.T) {
	f := setUp(t, plain)
	gone := patch.File{Path: "lib/b.txt", Delete: true}
	commits := []string{
		f.base, f.commit(f.base, file("a.txt", "two"), file("new/n.txt", "n")), f.commit(f.base, gone),
		f.commit(f.base, file(".gitignore", "")), f.commit(f.commit(f.base, gone), file("lib", "now a file")),
	}
	deeds := []string{
		"true", "echo bad >a.txt", "rm a.txt", "chmod +x a.txt", "rm a.txt; mkdir -p a.txt/in", "rm -rf lib; ln -s .. lib", "rm -rf lib",
		"mkdir -p new; echo bad >new/n.txt", "mkdir -p 'o[u]t/x'; touch 'o[u]t/x/y' 'o[u]t/y.log'", "touch x.log lib/junk", "git init -q inner",
		"cp -p a.txt keep; echo bad >a.txt; touch -r keep a.txt",
	}
	w := f.acquire("run")
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		deed, commit := deeds[random.IntN(len(deeds))], commits[random.IntN(len(commits))]
		sh(t, w.Dir, "("+deed+") 2>/dev/null || true")
		check(w.Reset(t.Context(), commit))
		if got := sh(t, w.Dir, "git --no-optional-locks status --porcelain; git rev-parse HEAD"); got != commit {
			t.Fatalf("after %s:\n%s", deed, got)
		}
	}
}

func TestScrubRemovesWhatAnEarlierCommitBuilt(t *testing.T) {
	f, ctx := setUp(t, plain), t.Context()
	w := f.acquire("run")
	same(t, must(w.Ignored(ctx)))
	sh(t, w.Dir, "mkdir node_modules made.log; touch node_modules/m made.log/x lib/set-up.log")
	keep := must(w.Ignored(ctx))
	for _, deed := range []string{"true", "git update-index --force-write-index"} {
		sh(t, w.Dir, "mkdir out; touch out/built.log lib/built.log;"+deed)
		check(w.Scrub(ctx, keep))
		equal(t, sh(t, w.Dir, "git --no-optional-locks ls-files --others"), "lib/set-up.log\nmade.log/x\nnode_modules/m")
	}
}

func TestResetUndoesWrite(t *testing.T) {
	f := setUp(t, plain+"ln -s a.txt alias; git add -A; git commit -qm link")
	w := f.acquire("run")
	check(w.Write([]patch.File{file("alias", "x"), file("run.sh", "y"), file("deep/er/n.log", "n"), {Path: "lib/b.txt", Delete: true}}))
	check(w.Write([]patch.File{file("run.sh", "z")}))
	equal(t, sh(t, w.Dir, "test -x run.sh; test ! -e lib/b.txt; cat a.txt alias run.sh"), "one\nxz")
	check(w.Reset(t.Context(), f.base))
	equal(t, sh(t, w.Dir, "test ! -e deep; git status --porcelain --ignored"), "")
	same(t, must(w.Modified(t.Context())))
}

func TestModifiedSeesAFileThatWasPutBack(t *testing.T) {
	f := setUp(t, plain)
	w := f.acquire("run")
	sh(t, w.Dir, "cp -p a.txt keep; echo bad >a.txt; cp -p keep a.txt; rm lib/b.txt; echo bad >n.txt")
	same(t, must(w.Modified(t.Context())), "a.txt", "lib/b.txt")
	check(w.Reset(t.Context(), f.base))
	sh(t, w.Dir, "mv lib old; ln -s old lib")
	same(t, must(w.Modified(t.Context())), "lib/b.txt")
}

func TestResetUndoesWhatTestsDo(t *testing.T) {
	f := setUp(t, plain)
	w := f.acquire("run")
	check(w.Write([]patch.File{file("scratch.log", "x")}))
	sh(t, w.Dir, `git switch -qc mine; echo bad >a.txt; mkdir -p node_modules ro/x; touch node_modules/m build.log ro/x/y
		chmod 555 ro/x lib; echo broken >"$(git rev-parse --git-path index)"; echo 'gitdir: /nowhere' >.git`)
	check(w.Reset(t.Context(), f.commit(f.base, file("lib/b.txt", "next"))))
	equal(t, sh(t, w.Dir, "git status --porcelain --ignored; git rev-parse mine"), "?? node_modules/\n!! build.log\n"+f.base)
}
