package worktree

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/worktree/patch"
)

func TestWriteAndUndo(t *testing.T) {
	f := setUp(t, plain+"ln -s a.txt alias; git add -A; git commit -qm link")
	w := f.acquire("run")
	check(w.Write([]patch.File{file("alias", "x"), file("run.sh", "y"), file("deep/er/n.log", "n"), {Path: "lib/b.txt", Delete: true}}))
	check(w.Write([]patch.File{file("run.sh", "z")}))
	equal(t, sh(t, w.Dir, "test -x run.sh; test ! -e lib/b.txt; cat a.txt alias run.sh"), "one\nxz")
	same(t, must(w.Modified(t.Context())))
	check(w.Undo())
	equal(t, sh(t, w.Dir, "test ! -e deep; git status --porcelain --ignored"), "")
	same(t, must(w.Modified(t.Context())))
}

func TestModifiedSeesAFileThatWasPutBack(t *testing.T) {
	f := setUp(t, plain)
	w := f.acquire("run")
	check(w.Write([]patch.File{file("n.txt", "n")}))
	sh(t, w.Dir, "cp -p a.txt keep; echo bad >a.txt; cp -p keep a.txt; rm lib/b.txt; echo bad >n.txt")
	same(t, must(w.Modified(t.Context())), "a.txt", "lib/b.txt", "n.txt")
	same(t, f.captured(w, f.base))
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

func TestCaptureTellsAPersonFromAssay(t *testing.T) {
	f := setUp(t, plain)
	w := f.acquire("run")
	sh(t, w.Dir, "mkdir out; echo 1 >out/result.txt")
	must(w.Modified(t.Context()))
	check(w.Write([]patch.File{file("a.txt", "candidate"), file("n.txt", "candidate"), file("o.txt", "candidate")}))
	sh(t, w.Dir, `echo 2 >out/result.txt; mkdir __pycache__; touch __pycache__/a.pyc x.log; printf '\177ELF' >app`)
	same(t, f.captured(f.acquire("run"), f.base))

	sh(t, w.Dir, "echo mine >o.txt; echo mine >out/mine.txt; rm run.sh; echo mine >lib/b.txt; git add -f x.log; git commit -qm mine lib x.log")
	again := f.acquire("run")
	equal(t, again.Fresh, false)
	same(t, f.captured(again, f.base), "lib/b.txt", "o.txt", "out/mine.txt", "run.sh", "x.log")
	same(t, f.captured(again, must(again.Capture(t.Context(), f.base, "Edits"))))
}

func TestHalfDoneReset(t *testing.T) {
	f := setUp(t, plain)
	w := f.acquire("run")
	next := f.commit(f.base, file("a.txt", "next"), file("lib/b.txt", "next"), file("n.txt", "next"))
	w.ledger.Moving = []string{next}
	check(w.save())
	sh(t, w.Dir, `printf next >a.txt; rm lib/b.txt; : >n.txt; echo mine >run.sh; touch "$(git rev-parse --git-path index.lock)"`)
	same(t, f.captured(f.acquire("run"), next), "run.sh")

	sh(t, w.Dir, "git checkout -q run.sh")
	equal(t, onDisk(f.acquire("run").Dir, "lib/b.txt"), "next")
}

func TestHalfMadeWorktreeIsReplaced(t *testing.T) {
	f := setUp(t, plain)
	w := f.acquire("run")
	w.ledger = ledger{Owner: "run"}
	check(w.save())
	sh(t, w.admin(), ": >commondir; touch locked")
	equal(t, onDisk(f.acquire("run").Dir, "a.txt"), "one\n")
	equal(t, exists(w.Root) || exists(w.admin()), false)
}

func TestPoolReusesOnlyWhatNobodyEdited(t *testing.T) {
	f, ctx := setUp(t, plain), t.Context()
	first := f.acquire("first")
	command(t, first, "touch build.log")
	check(first.Release(ctx))
	second := f.acquire("second")
	equal(t, second.Root, first.Root)
	equal(t, second.Fresh && onDisk(second.Dir, "build.log") == "(none)", true)

	check(second.Release(ctx))
	free := must(f.Worktrees(ctx, f.state))[0]
	equal(t, free.Owner == "" && free.Bytes > 0 && !free.Edited, true)
	sh(t, second.Dir, "echo mine >a.txt")
	slot := must(f.Worktrees(ctx, f.state))[0]
	equal(t, slot.Owner == "second" && slot.Edited, true)
	equal(t, f.acquire("third").Root != second.Root, true)
	equal(t, onDisk(f.acquire("second").Dir, "a.txt"), "mine\n")
	equal(t, f.Remove(ctx, free) != nil, true)
	equal(t, f.Remove(ctx, Slot{Root: f.Root}) != nil, true)
}

func TestManyOwnersAtOnce(t *testing.T) {
	f, ctx := setUp(t, plain), t.Context()
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			name := fmt.Sprint("run", i)
			w := f.acquire(name)
			next := f.commit(f.base, file("a.txt", name))
			check(f.SetBranch(ctx, "assay/"+name, "", next))
			check(w.Reset(ctx, next))
			equal(t, onDisk(w.Dir, "a.txt")+f.read(next, "a.txt"), name+name)
			check(w.Release(ctx))
		})
	}
	group.Wait()
}

// TestKilledAtRandom runs itself as a child that works until it is killed.
func TestKilledAtRandom(t *testing.T) {
	const variable = "WORKTREE_TEST_CHILD"
	if args := strings.Split(os.Getenv(variable), "\n"); len(args) == 3 {
		f := fixture{TB: t, Repo: must(Open(t.Context(), args[0])), state: args[1], base: args[2]}
		fmt.Println()
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		for w, i := f.acquire("run"), 0; ; i++ {
			text := fmt.Sprint(os.Getpid(), i)
			check(w.Write([]patch.File{file("a.txt", "scratch"+text), file("s/s.txt", text)}))
			check(w.Reset(ctx, f.commit(f.base, file("lib/b.txt", text), file(text, text))))
		}
	}
	f, random := setUp(t, plain), rand.New(rand.NewPCG(1, 2))
	before := f.users()
	for round := range 12 {
		child := exec.Command(os.Args[0], "-test.run=^TestKilledAtRandom$")
		child.Env = append(os.Environ(), variable+"="+f.Root+"\n"+f.state+"\n"+f.base)
		started := must(child.StdoutPipe())
		check(child.Start())
		must(started.Read(make([]byte, 1)))
		time.Sleep(time.Duration(random.IntN(5+15*round)) * time.Millisecond)
		check(child.Process.Kill())
		equal(t, child.Wait().Error(), "signal: killed")

		w := f.acquire("run")
		same(t, f.captured(w, f.base))
		check(w.Reset(t.Context(), f.base))
		equal(t, sh(t, w.Dir, "git status --porcelain; cat a.txt"), "one")
	}
	equal(t, f.users(), before)
}
