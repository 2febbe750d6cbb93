package worktree

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"assay/worktree/patch"
)

func TestARunOnEveryKindOfRepository(t *testing.T) {
	const origin = "mkdir origin; cd origin\n" + plain +
		"echo more >c.txt; git add -A; git commit -qm second; git config uploadpack.allowFilter true; cd ..\n"
	for name, script := range map[string]string{
		"plain":     plain + "echo stashed >a.txt; git stash -q; echo staged >a.txt; git add a.txt",
		"packed":    plain + "git gc -q",
		"odd packs": plain + "git maintenance run --task=loose-objects; git prune-packed",
		"sha256":    "git init -qb main --object-format=sha256 .\n" + fill,
		"reftable":  "git init -qb main --ref-format=reftable .\n" + fill,
		"sparse":    plain + "git sparse-checkout set --sparse-index other",
		"shallow":   origin + `git clone -q --depth 1 "file://$PWD/origin" clone; cd clone`,
		"partial":   origin + `git clone -q --filter=blob:none "file://$PWD/origin" clone; cd clone`,
		"partial and sparse": origin +
			`git clone -q --filter=blob:none --sparse "file://$PWD/origin" clone; cd clone; git sparse-checkout set lib`,
		"linked":    origin + "git -C origin worktree add -q ../linked; cd linked",
		"of a bare": origin + "git clone -q --bare origin bare; git -C bare worktree add -q ../linked; cd linked",
		"subfolder": "git init -qb main .; echo top >top.txt; git add -A; mkdir -p 'my app/x'; cd 'my app/x'\n" + fill,
		"submodule": origin + "git init -q top; cd top; git submodule -q add ../origin inner; cd inner",
		"hooks": plain + `mkdir -p .git/hooks; for h in post-checkout reference-transaction post-index-change pre-commit; do
			printf '#!/bin/sh\ntouch "%s/hooked"; exit 1\n' "$PWD" >.git/hooks/$h; chmod +x .git/hooks/$h; done`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "reftable" && exec.Command("git", "init", "--ref-format=reftable", t.TempDir()).Run() != nil {
				t.Skip("this git has no reftable")
			}
			f, ctx := setUp(t, script), t.Context()
			before := f.users()
			w := f.acquire("run")
			equal(t, onDisk(w.Dir, "lib/b.txt"), "two\n")

			next := f.commit(f.base, file("lib/b.txt", "changed\n"), file("new/n.txt", "new\n"))
			check(f.Branches().Set(ctx, "assay/run", "", next))
			check(w.Reset(ctx, next))
			equal(t, onDisk(w.Dir, "lib/b.txt")+onDisk(w.Dir, "new/n.txt"), "changed\nnew\n")
			equal(t, f.read(f.base, "lib/b.txt")+f.read(next, "lib/b.txt"), "two\nchanged\n")
			same(t, must(f.Changes(ctx, f.base, next)), Change{Path: "lib/b.txt"}, Change{Path: "new/n.txt", Added: true})
			equal(t, strings.Contains(must(f.Diff(ctx, f.base, next, "lib/b.txt")), "+++ b/lib/b.txt"), true)
			same(t, must(w.Modified(ctx)))

			p := f.open("run")
			check(p.Update(ctx, next))
			equal(t, onDisk(p.Dir, "lib/b.txt")+onDisk(p.Dir, "new/n.txt"), "changed\nnew\n")
			equal(t, p.HoldsWork(ctx), false)
			sh(t, p.Dir, "echo mine >a.txt")
			same(t, f.edited(p), f.fromRoot("a.txt"))
			must(f.Snapshot(ctx))
			check(p.Remove(ctx))
			w.Release()
			check(f.pool().Remove(ctx, must(f.pool().List(ctx))[0]))
			equal(t, f.users(), before)
			equal(t, strings.Contains(sh(t, f.Root, "git worktree list; git for-each-ref refs/assay"), "assay"), false)
		})
	}
}

func TestGitVariablesDoNoHarm(t *testing.T) {
	f, other := setUp(t, plain), setUp(t, plain)
	before := other.users()
	t.Run("with them set", func(t *testing.T) {
		t.Setenv("GIT_DIR", other.GitDir)
		t.Setenv("GIT_WORK_TREE", other.Root)
		t.Setenv("GIT_INDEX_FILE", filepath.Join(other.GitDir, "index"))
		equal(t, must(Open(t.Context(), f.Root)).GitDir, f.GitDir)
		check(f.acquire("run").Reset(t.Context(), f.commit(f.base, file("a.txt", "x"))))
	})
	equal(t, other.users(), before)
}

func TestOpenOutsideARepository(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	_, err := Open(t.Context(), dir)
	equal(t, errors.Is(err, ErrNoRepository), true)
}

func TestCreate(t *testing.T) {
	r := must(Create(t.Context(), filepath.Join(t.TempDir(), "new"), []patch.File{file("a/b.txt", "b")}))
	equal(t, onDisk(r.Root, "a/b.txt"), "b")
	equal(t, sh(t, r.Root, "git status -sb; git log --format=%an"), "## main\nassay")
	_, err := Create(t.Context(), r.Root, nil)
	equal(t, err != nil, true)
}

func TestRepositoryWithNoCommit(t *testing.T) {
	f, ctx := setUp(t, "git init -qb main ."), t.Context()
	commit, branch, err := f.Head(ctx)
	check(err)
	equal(t, commit+branch+must(f.History().ForkPoint(ctx))+must(f.Snapshot(ctx)), "main")
	same(t, must(f.Tree(ctx, "")).Paths())
	f.base = f.commit("")
	next := f.commit(f.base, file("a.log", "new"))
	rebased := must(f.acquire("run").Rebase(ctx, f.base, next, "", "First")).Commit

	sh(t, f.Root, "echo mine >a.log")
	equal(t, errors.Is(f.Branches().Advance(ctx, "main", "", rebased), ErrWouldOverwrite), true)
	sh(t, f.Root, "rm a.log")
	check(f.Branches().Advance(ctx, "main", "", rebased))
	equal(t, onDisk(f.Root, "a.log"), "new")
}

func TestTreeIsAFileSystemThatNoLinkLeaves(t *testing.T) {
	f := setUp(t, plain+"ln -s /etc out; ln -s a.txt alias; echo x >lib.txt; git add -A; git commit -qm links")
	tree := must(f.Tree(t.Context(), "HEAD"))
	same(t, tree.Paths(), ".gitignore", "a.txt", "lib.txt", "lib/b.txt", "run.sh")
	check(fstest.TestFS(tree, tree.Paths()...))
	equal(t, f.read("HEAD", "alias"), "one\n")
	_, err := tree.Open("out/passwd")
	equal(t, err != nil, true)
	equal(t, tree.ID, sh(t, f.Root, "git rev-parse 'HEAD^{tree}'"))
}

func TestCommitKeepsBytesModesAndNames(t *testing.T) {
	f := setUp(t, plain+"git config user.name Bo; git config user.email bo@example.com; git config commit.gpgSign true")
	odd := "we \"ird\\\n é.txt"
	next := f.commit(f.base, file("run.sh", "a\r\nb"), file(odd, "done\n"), file("tool", "#!/bin/sh\n"),
		patch.File{Path: "a.txt", Delete: true}, file("moved.txt", "one\n"))
	equal(t, f.read(next, "run.sh")+f.read(next, odd), "a\r\nbdone\n")
	equal(t, sh(t, f.Root, "git ls-tree "+next+" run.sh tool moved.txt | cut -c1-6"), "100644\n100755\n100755")
	equal(t, sh(t, f.Root, "git log -1 --format='%an %P %s' "+next), "Bo "+f.base+" Change")
	equal(t, must(f.Changes(t.Context(), f.base, next))[0], Change{Path: "moved.txt", From: "a.txt"})
}

func TestPathsOutsideTheProjectAreRefused(t *testing.T) {
	outside := t.TempDir()
	f := setUp(t, plain+"ln -s '"+outside+"' out; git add -A; git commit -qm link")
	w := f.acquire("run")
	for _, name := range []string{"../x", "/x", ".git/config", "a/.GIT/x", "out/x", "lib", "a.txt/x", ""} {
		files := []patch.File{file("fine.txt", ""), file(name, "x")}
		if _, err := f.Commit(t.Context(), NewCommit{From: f.base, Files: files}); err == nil {
			t.Errorf("Commit took %q", name)
		}
		if w.Write(files) == nil {
			t.Errorf("Write took %q", name)
		}
	}
	equal(t, onDisk(outside, "x")+onDisk(w.Dir, "fine.txt"), "(none)(none)")
}

func TestSnapshotTakesWorkOnly(t *testing.T) {
	f := setUp(t, plain+`echo edit >a.txt; rm run.sh; echo n >new.txt; git add new.txt; echo u >lib/u.txt
		mkdir node_modules; touch node_modules/x.js x.log .env`)
	before := f.users()
	same(t, must(f.Uncommitted(t.Context())), "a.txt", "lib/u.txt", "new.txt", "run.sh")
	snapshot := must(f.Snapshot(t.Context()))
	same(t, must(f.Tree(t.Context(), snapshot)).Paths(), ".gitignore", "a.txt", "lib/b.txt", "lib/u.txt", "new.txt")
	equal(t, f.read(snapshot, "a.txt"), "edit\n")
	equal(t, f.users(), before)
}

func TestForkPoint(t *testing.T) {
	f := setUp(t, plain)
	equal(t, must(f.History().ForkPoint(t.Context())), "")
	sh(t, f.Root, "git commit -q --allow-empty -m later; git switch -qc topic HEAD~; git commit -q --allow-empty -m mine")
	equal(t, must(f.History().ForkPoint(t.Context())), f.base)
	_, err := f.Resolve(t.Context(), "--all")
	equal(t, err != nil, true)
}

func TestLockExcludes(t *testing.T) {
	f := setUp(t, plain)
	unlock := must(f.Lock(t.Context(), "merge/main"))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.Lock(ended, "merge/main")
	equal(t, errors.Is(err, context.Canceled), true)
	unlock()
	must(f.Lock(ended, "merge/main"))()
}

func TestALockedRepositoryTakesNoPlaintext(t *testing.T) {
	f := setUp(t, plain+"echo '*.key filter=git-crypt' >lib/.gitattributes; ln -s a.txt alias; git add -A; git commit -qm more")
	for name, why := range map[string]string{"lib/new.key": "git-crypt unlock", "alias": "symbolic link"} {
		if _, err := f.Commit(t.Context(), NewCommit{From: f.base, Files: []patch.File{file(name, "x")}}); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAFilterRunsTheUsersScriptAndNeverAModels(t *testing.T) {
	f := setUp(t, `mkdir "it's 100%f"; cd it*; `+plain+`echo cat >filter.sh; echo '*.txt filter=own' >.gitattributes; git add -A; git commit -qm filter
		git config filter.own.smudge 'sh filter.sh %f'; git config filter.own.required true; git config filter.own.clean cat`)
	w := f.acquire("run")
	check(w.Reset(t.Context(), f.commit(f.base, file("filter.sh", "echo ran"), file("lib/b.txt", "next"))))
	equal(t, onDisk(w.Dir, "lib/b.txt"), "next")
}
