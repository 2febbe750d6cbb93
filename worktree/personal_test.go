package worktree

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"testing"

	"assay/worktree/patch"
)

func TestEditsAreTheFilesAsThePersonLeftThem(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		edited []string
		holds  bool
	}{
		"nothing":       {"touch a.txt", nil, false},
		"saved":         {"echo mine >a.txt; mkdir d; echo n >d/n.txt; rm run.sh", []string{"a.txt", "d/n.txt", "run.sh"}, true},
		"committed":     {"echo mine >a.txt; touch x.log .env; git add -f .; git commit -qm mine", []string{"a.txt", "x.log"}, true},
		"taken back":    {"git reset -q --hard HEAD~", []string{"c.txt"}, true},
		"on a branch":   {"git switch -qc mine; echo mine >a.txt; git commit -qam mine", []string{"a.txt"}, true},
		"leavings":      {`mkdir __pycache__ node_modules; touch __pycache__/a.pyc node_modules/m; printf '\177ELF' >app`, nil, false},
		"ignored":       {"echo mine >notes.log", nil, true},
		"secret":        {"echo mine >.env", nil, true},
		"staged secret": {"echo mine >.env; git add .env", nil, true},
		"repository":    {"git init -q inner", nil, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, ctx := setUp(t, plain+"echo c >c.txt; git add -A; git commit -qm second"), t.Context()
			p := f.open("run")
			sh(t, p.Dir, c.script)
			const look = "find . -name .git -prune -o -type f -exec cksum {} + | sort; git for-each-ref"
			before := sh(t, p.Dir, look)
			same(t, f.edited(p), c.edited...)
			equal(t, p.HoldsWork(ctx), c.holds)
			if c.edited != nil {
				equal(t, errors.Is(p.Update(ctx, f.commit(f.base, file("lib/b.txt", "next"))), ErrWouldOverwrite), true)
				check(p.Accept(ctx, must(p.Edits(ctx, "Edits"))))
				same(t, f.edited(p))
			}
			equal(t, sh(t, p.Dir, look), before)
		})
	}
}

func TestUpdateLeavesWhatNoCommitHolds(t *testing.T) {
	f, ctx := setUp(t, plain), t.Context()
	p := f.open("run")
	sh(t, p.Dir, "echo 1 >notes.log; echo 2 >.env")
	equal(t, errors.Is(p.Update(ctx, f.commit(f.base, file("a.txt", "x"), file("notes.log", "x"))), ErrWouldOverwrite), true)
	equal(t, onDisk(p.Dir, "a.txt"), "one\n")

	emptied := f.commit(f.base, patch.File{Path: "lib/b.txt", Delete: true}, patch.File{Path: "a.txt", Delete: true})
	for _, commit := range []string{f.commit(emptied, file("lib", "#!/bin/sh\n"), file("a.txt/in", "x")), f.base} {
		check(p.Update(ctx, commit))
		equal(t, sh(t, p.Dir, "git rev-parse HEAD; git status --porcelain; cat notes.log .env"), commit+"\n?? .env\n1\n2")
	}
}

func TestASaveDuringAnUpdateIsNotOverwritten(t *testing.T) {
	f := setUp(t, plain)
	p := f.open("run")
	looked := must(nextTick(p.Root + lockSuffix))
	sh(t, p.Dir, "echo mine >a.txt")
	err := p.shared().put(t.Context(), f.commit(f.base, file("a.txt", "next")), []Change{{Path: "a.txt"}}, looked)
	equal(t, errors.Is(err, ErrWouldOverwrite), true)
	equal(t, onDisk(p.Dir, "a.txt"), "mine\n")
}

func TestACheckoutThatTrialsSharedIsThePersons(t *testing.T) {
	f := setUp(t, plain)
	p := f.open("run")
	p.Release()
	sh(t, p.Dir, "printf tried | tee a.txt >n.txt; rm run.sh; echo mine | tee lib/b.txt >mine.txt; touch out.xml")
	record := fmt.Sprintf(`{"owner":"run","added":true,"ready":true,"commit":%q,"since":1,"junk":["out.xml"],
		"own":{"a.txt":["%[2]x"],"n.txt":["%[2]x"],"lib/b.txt":["%[2]x"],"run.sh":["absent"]}}`, f.base, sha256.Sum256([]byte("tried")))
	check(os.WriteFile(p.Root+recordSuffix, []byte(record), 0o600))
	equal(t, f.acquire("run").Root != p.Root, true)
	same(t, f.edited(f.open("run")), "lib/b.txt", "mine.txt")
	equal(t, sh(t, p.Dir, "cat a.txt; ls *.xml *.sh"), "one\nout.xml\nrun.sh")
}

func TestALockLeftInThePersonsCheckoutNeedsNoHand(t *testing.T) {
	f := setUp(t, plain)
	p := f.open("run")
	sh(t, p.admin(), "touch -t 202001010000 index.lock HEAD.lock")
	check(p.Update(t.Context(), f.commit(f.base, file("a.txt", "next"))))
	equal(t, sh(t, p.Dir, "git status --porcelain; cat a.txt"), "next")
}

func TestAnEditDeepInADependencyIsWork(t *testing.T) {
	f := setUp(t, plain+"mkdir -p node_modules/dep/a/b node_modules/.cache; echo v1 >node_modules/dep/a/b/c.js")
	p := f.open("run")
	check(p.Provide(t.Context(), f.acquire("run")))
	sh(t, p.Dir, "echo built >node_modules/.cache/x")
	equal(t, p.HoldsWork(t.Context()), false)
	sh(t, p.Dir, "echo mine >node_modules/dep/a/b/c.js")
	equal(t, p.HoldsWork(t.Context()), true)
}
