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
	w.Leased = true
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		deed, commit := deeds[random.IntN(len(deeds))], commits[random.IntN(len(commits))]
		end := w.Lease()
		sh(t, w.Dir, "("+deed+") 2>/dev/null || true")
		end()
		if random.IntN(2) == 0 {
			must(w.Modified(t.Context()))
		}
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
