package worktree

import (
	"os"
	"slices"
	"testing"

	"assay/worktree/patch"
)

// command runs a script as a run does. byHand runs one as a person does, a moment apart from any command.
func command(t *testing.T, w *Worktree, script string) {
	defer w.Lease()()
	sh(t, w.Dir, script)
}

func byHand(t *testing.T, w *Worktree, script string) {
	sh(t, w.Dir, "sleep 0.03; "+script+"; sleep 0.03")
}

// rescued gives "name=content" for each rescue that is told of.
func rescued(w *Worktree) (all []string) {
	for _, rescue := range w.Rescues() {
		all = append(all, rescue.Name+"="+string(must(os.ReadFile(rescue.Copy))))
	}
	slices.Sort(all)
	return all
}

func TestWhatIsSavedWhileARunWorksIsKept(t *testing.T) {
	f, ctx := setUp(t, plain+"echo old >code.py; git add -A; git commit -qm code"), t.Context()
	w := f.acquire("run")
	byHand(t, w, "printf 1 >a.txt; printf 2 >notes; printf 3 >mine.log")
	check(w.Write([]patch.File{file("a.txt", "candidate"), file("new/n.txt", "candidate")}))
	byHand(t, w, "printf 4 >new/n.txt; printf 5 >new/beside")
	command(t, w, "printf 6 >code.py; printf 7 >added.py; echo built >out.bin; echo built >build.log")
	must(w.Modified(ctx))
	check(w.Undo())
	check(w.Reset(ctx, f.base))
	check(w.Scrub(ctx, nil))
	same(t, rescued(w), "a.txt=1", "added.py=7", "code.py=6", "mine.log=3", "new/beside=5", "new/n.txt=4", "notes=2")
	equal(t, sh(t, w.Dir, "git status --porcelain --ignored"), "")

	byHand(t, w, "printf 1 >a.txt; printf 8 >notes")
	check(w.Reset(ctx, f.base))
	same(t, rescued(w), "notes=8")
}

func TestNothingIsKeptOfAssaysOwnOrOfWhatWasCaptured(t *testing.T) {
	f, ctx := setUp(t, plain), t.Context()
	w := f.acquire("run")
	byHand(t, w, "echo mine >lib/b.txt")
	must(w.Capture(ctx, f.base, "Edits"))
	check(w.Write([]patch.File{file("a.txt", "first"), file("n.py", "first")}))
	check(w.Undo())
	check(w.Write([]patch.File{file("a.txt", "second")}))
	command(t, w, "touch run.sh; mkdir __pycache__; touch __pycache__/a.pyc out.xml")
	check(w.Reset(ctx, f.base))
	equal(t, exists(w.Root+"/../kept"), false)
}

func TestAWorktreeWithAPersonsIgnoredFileIsNotReused(t *testing.T) {
	f, ctx := setUp(t, plain), t.Context()
	for _, resets := range []bool{false, true} {
		w := f.acquire("first")
		byHand(t, w, "echo mine >secret.log")
		if resets {
			check(w.Reset(ctx, f.base))
		}
		check(w.Release(ctx))
		other := f.acquire("second")
		equal(t, onDisk(w.Dir, "secret.log"), "mine\n")
		check(f.Remove(ctx, Slot{Root: other.Root, Owner: "second"}))
	}
}

func TestEditsInASubmoduleOrACopyAreKept(t *testing.T) {
	f, ctx := setUp(t, `for name in leaf top; do mkdir $name; (cd $name; `+plain+`); done
		cd top; git submodule -q add ../leaf leaf; echo env.log >.worktreeinclude; git add -A; git commit -qm leaf; echo 0 >env.log`), t.Context()
	w := f.acquire("run")
	check(w.Release(ctx))
	equal(t, must(f.Worktrees(ctx, f.state))[0].Edited, false)
	byHand(t, w, "printf 1 >leaf/a.txt; printf 2 >env.log")
	equal(t, must(f.Worktrees(ctx, f.state))[0].Edited, true)
	sh(t, f.Root, "echo newer >env.log")
	w = f.acquire("run")
	check(w.Reset(ctx, f.base))
	same(t, rescued(w), "env.log=2", "leaf/a.txt=1")
}

func TestAPersonsSecretIsNeitherCommittedNorRemoved(t *testing.T) {
	f := setUp(t, plain)
	w := f.acquire("run")
	byHand(t, w, "echo local >>.gitignore; echo 1 >local; echo 2 >.env")
	same(t, f.captured(w, f.base), ".gitignore")
	for range 2 {
		check(w.Reset(t.Context(), f.base))
		same(t, f.captured(w, f.base))
	}
	equal(t, onDisk(w.Dir, "local")+onDisk(w.Dir, ".env"), "1\n2\n")
}

func TestARescuedFileSurvivesACrashAndCanBeBroughtBack(t *testing.T) {
	f, ctx := setUp(t, plain), t.Context()
	w := f.acquire("run")
	byHand(t, w, "printf 1 >notes")
	command(t, w, "true")
	must(w.Modified(ctx))
	w = f.acquire("run")
	check(w.Reset(ctx, f.base))
	same(t, rescued(w), "notes=1")
	byHand(t, w, "printf 1 >notes")
	same(t, f.captured(w, f.base), "notes")
	byHand(t, w, "rm notes; mkdir notes; printf 2 >notes/a")
	check(w.Reset(ctx, f.base))
	same(t, rescued(w), "notes/a=2")
}
