package worktree

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/worktree/patch"
)

func TestHalfMadeWorktreeIsReplaced(t *testing.T) {
	f := setUp(t, plain)
	w := f.acquire("run")
	w.record.Ready = false
	check(w.save())
	w.Release()
	sh(t, w.admin(), ": >commondir; touch locked")
	equal(t, onDisk(f.acquire("run").Dir, "a.txt"), "one\n")
	equal(t, exists(w.Root) || exists(w.admin()), false)
}

func TestPoolReusesATrialsCheckoutAndNeverAPersons(t *testing.T) {
	f, ctx := setUp(t, plain), t.Context()
	first, mine := f.acquire("first"), f.open("first")
	sh(t, first.Dir, `echo bad >a.txt; touch build.log "$(git rev-parse --git-path index.lock)"`)
	first.Release()
	mine.Release()
	second := f.acquire("second")
	equal(t, second.Root, first.Root)
	equal(t, sh(t, second.Dir, "git status --porcelain --ignored"), "")

	slots := must(f.pool().List(ctx))
	equal(t, len(slots) == 2 && slots[0].Busy && slots[0].Owner == "" && slots[0].Bytes > 0, true)
	equal(t, slots[1].Owner == "first" && !slots[1].Busy && !slots[1].Edited, true)
	sh(t, mine.Dir, "echo mine >a.txt")
	equal(t, must(f.pool().List(ctx))[1].Edited, true)
	for _, slot := range append(slots, Slot{Root: f.Root}) {
		equal(t, f.pool().Remove(ctx, slot) != nil, true)
	}
	third := f.acquire("third")
	equal(t, third.Root != second.Root && third.Root != mine.Root && f.open("third").Root != mine.Root, true)
	equal(t, onDisk(f.open("first").Dir, "a.txt"), "mine\n")
}

func TestCheckoutsFollowAMovedRepositoryButNotACopy(t *testing.T) {
	f := setUp(t, "mkdir here; cd here\n"+plain)
	mine := f.open("run")
	sh(t, mine.Dir, "echo mine >a.txt")
	mine.Release()
	sh(t, f.Root, "cp -R . ../copy")
	copied := Pool{Repo: must(Open(t.Context(), f.Root+"/../copy")), StateDir: f.state}
	equal(t, must(copied.Find(t.Context(), "run")), nil)

	sh(t, f.Root, "cd ..; mv here there")
	f.Repo = must(Open(t.Context(), filepath.Join(filepath.Dir(f.Root), "there")))
	same(t, f.edited(f.open("run")), "a.txt")
	equal(t, sh(t, mine.Dir, "git status --porcelain"), "M a.txt")
}

func TestManyOwnersAtOnce(t *testing.T) {
	f, ctx := setUp(t, plain), t.Context()
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			name := fmt.Sprint("run", i)
			w := f.acquire(name)
			next := f.commit(f.base, file("a.txt", name))
			check(f.Branches().Set(ctx, "assay/"+name, "", next))
			check(w.Reset(ctx, next))
			equal(t, onDisk(w.Dir, "a.txt")+f.read(next, "a.txt"), name+name)
			w.Release()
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
		for w, p, i := f.acquire("run"), f.open("run"), 0; ; i++ {
			text := fmt.Sprint(os.Getpid(), i)
			check(p.Update(ctx, f.commit(f.base, file("a.txt", "whole"+text), file("lib/b.txt", "whole"+text))))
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
		time.Sleep(time.Duration(random.IntN(5+30*round)) * time.Millisecond)
		check(child.Process.Kill())
		equal(t, child.Wait().Error(), "signal: killed")

		w, p := f.acquire("run"), f.open("run")
		equal(t, sh(t, w.Dir, "git status --porcelain; cat a.txt"), "one")
		equal(t, sh(t, p.Dir, "grep -cE '^(one|two|whole)' a.txt lib/b.txt"), "a.txt:1\nlib/b.txt:1")
		check(p.Accept(t.Context(), cmp.Or(must(p.Edits(t.Context(), "Edits")), p.Base())))
		w.Release()
		p.Release()
	}
	equal(t, f.users(), before)
}
