package worktree

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestDependenciesAreCopiedAndNeverCommitted(t *testing.T) {
	f, ctx := setUp(t, plain+`printf '.env\ncache/\n*.key\n' >.worktreeinclude; echo '{}' >lib/package.json; git add -A; git commit -qm more
		mkdir -p node_modules/dep lib/node_modules cache certs; echo v1 >node_modules/dep/index.js; touch lib/node_modules/x
		ln -s "$PWD/lib" node_modules/absolute; ln -s ../lib node_modules/relative
		echo secret >.env; touch cache/c certs/a.key certs/other.txt unnamed.log`), t.Context()
	before := f.users()
	w := f.acquire("first")
	check(w.Reset(ctx, f.commit(f.base, file("lib/b.txt", "worktree\n"))))
	equal(t, sh(t, w.Dir, `ls cache/c certs/a.key lib/node_modules/x >/dev/null; test ! -e unnamed.log; test ! -e certs/other.txt
		cat .env node_modules/*/b.txt`), "secret\nworktree\nworktree")
	sh(t, w.Dir, "echo spoilt >node_modules/dep/index.js; echo spoilt >.env")
	p := f.open("first")
	check(p.Provide(ctx, w))
	equal(t, sh(t, p.Dir, "cat node_modules/dep/index.js node_modules/*/b.txt; ls cache certs/*"), "spoilt\ntwo\ntwo\ncerts/a.key\n\ncache:\nc")
	equal(t, p.HoldsWork(ctx), false)
	sh(t, p.Dir, "echo mine >cache/c")
	check(p.Provide(ctx, w))
	equal(t, onDisk(p.Dir, "cache/c") == "mine\n" && p.HoldsWork(ctx), true)
	same(t, f.edited(p))
	same(t, must(f.Uncommitted(ctx)), "certs/other.txt")
	equal(t, f.users(), before)

	w.Release()
	w = f.acquire("second")
	equal(t, onDisk(w.Dir, "node_modules/dep/index.js")+onDisk(w.Dir, ".env"), "v1\nsecret\n")
	w.Release()
	sh(t, f.Root, "echo version2 >node_modules/dep/index.js")
	equal(t, onDisk(f.acquire("second").Dir, "node_modules/dep/index.js"), "version2\n")
}

func TestEditableInstallImportsTheWorktree(t *testing.T) {
	if exec.Command("python3", "-c", "import venv").Run() != nil {
		t.Skip("python3 is not installed")
	}
	f := setUp(t, plain+`echo 'WHERE = "checkout"' >lib/mine.py; git add -A; git commit -qm python
		python3 -m venv --without-pip .venv
		echo "$PWD/lib" >"$(echo .venv/lib/*/site-packages)/__editable__.mine.pth"
		printf '#!%s/.venv/bin/python\nimport mine; print(mine.WHERE)\n' "$PWD" >.venv/bin/tool; chmod +x .venv/bin/tool`)
	f.state = filepath.Join(f.state, "Application Support")
	w := f.acquire("run")
	check(w.Reset(t.Context(), f.commit(f.base, file("lib/mine.py", `WHERE = "worktree"`))))
	equal(t, sh(t, w.Dir, ".venv/bin/tool; . .venv/bin/activate; python -c 'import mine; print(mine.WHERE)'"), "worktree\nworktree")
	p := f.open("run")
	check(p.Provide(t.Context(), w))
	equal(t, sh(t, p.Dir, `echo 'WHERE = "mine"' >lib/mine.py; .venv/bin/tool`), "mine")
	equal(t, sh(t, f.Root, ".venv/bin/tool"), "checkout")
}

func TestRewriteTakesWholePathsOnly(t *testing.T) {
	r := newRelocation("/app", "/w", ".venv", t.TempDir())
	equal(t, string(r.rewrite([]byte("/app\n/app/src:/app:/app2:/usr/app/x '/app' file:///app"))), "/w\n/w/src:/w:/app2:/usr/app/x '/w' file:///w")
}

func TestSubmodulesComeFromTheCheckout(t *testing.T) {
	f := setUp(t, `for name in leaf middle top; do mkdir $name; (cd $name; `+plain+`); done
		(cd middle; git submodule -q add ../leaf leaf; git commit -qm leaf)
		cd top; git submodule -q add ../middle middle; git submodule -q add ../leaf unused; git commit -qm modules
		git submodule -q update --init --recursive; git submodule -q deinit unused
		echo uncommitted >middle/a.txt; rm -rf ../leaf ../middle`)
	before := f.users()
	w := f.acquire("run")
	equal(t, onDisk(w.Dir, "middle/a.txt")+onDisk(w.Dir, "middle/leaf/a.txt"), "one\none\n")
	equal(t, len(w.Notes) == 1 && strings.Contains(w.Notes[0], "unused"), true)
	sh(t, w.Dir, "echo bad >middle/leaf/a.txt; touch middle/junk")
	check(w.Reset(t.Context(), f.base))
	equal(t, onDisk(w.Dir, "middle/leaf/a.txt")+onDisk(w.Dir, "middle/junk"), "one\n(none)")
	p := f.open("run")
	equal(t, p.HoldsWork(t.Context()), false)
	sh(t, p.Dir, "echo mine >middle/leaf/a.txt")
	same(t, f.edited(p))
	check(p.Update(t.Context(), f.commit(f.base, file("a.txt", "next"))))
	equal(t, onDisk(p.Dir, "middle/leaf/a.txt") == "mine\n" && p.HoldsWork(t.Context()), true)
	equal(t, f.users(), before)
}

func TestLFSComesFromTheLocalStore(t *testing.T) {
	if exec.Command("git", "lfs", "version").Run() != nil {
		t.Skip("git-lfs is not installed")
	}
	f := setUp(t, plain+`git lfs install --local --skip-repo; git lfs track '*.bin'; echo gone >gone.bin; echo large >data.bin
		git add -A; git commit -qm lfs; rm "$(grep -rl gone .git/lfs/objects)"`)
	before := f.users()
	w := f.acquire("run")
	check(w.Reset(t.Context(), f.commit(f.base, file("a.txt", "next"))))
	equal(t, onDisk(w.Dir, "data.bin"), "large\n")
	equal(t, strings.HasPrefix(onDisk(w.Dir, "gone.bin"), "version ") && len(w.Notes) == 1, true)
	same(t, must(w.Modified(t.Context())))
	p := f.open("run")
	equal(t, onDisk(p.Dir, "data.bin") == "large\n" && !p.HoldsWork(t.Context()), true)
	equal(t, f.users(), before)
}
