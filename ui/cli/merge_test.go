package cli_test

import (
	"os/exec"
	"strings"
	"testing"

	"assay/agents/llm/llmtest"
)

// passed is a run that is ready to merge, in a repository that a script has prepared. It writes greet.sh, and the other files given.
func passed(t *testing.T, script string, files ...string) *machine {
	m := newMachine(t, func(call llmtest.Call) llmtest.Answer {
		answer := answerFor(call, "greet.sh", "echo hello")
		for i := 0; call.Role == "implementer" && i < len(files); i += 2 {
			answer.Text += answerFor(call, files[i], files[i+1]).Text
		}
		return answer
	})
	m.write("../greet.md", greetSpec)
	m.sh("echo 'Notes.' > README.md; echo 'echo hi' > greet.sh\n" + script + "\ngit add -A; git commit -qm Start --no-verify")
	m.assay(0, "run", "../greet.md")
	return m
}

// refused requires a merge to leave main and the checkout alone, and to say why.
func (m *machine) refused(why string) {
	m.t.Helper()
	const look = "git rev-parse main; git status --porcelain"
	before := m.sh(look)
	m.assay(1, "merge")
	if said, now := m.state("1").Sentence(), m.sh(look); !strings.Contains(said, why) || now != before {
		m.t.Errorf("it said %q, not %q, and left\n%s", said, why, now)
	}
}

func (m *machine) prints(script, want string) {
	m.t.Helper()
	if got := m.sh(script); got != want {
		m.t.Errorf("%s printed %q, want %q", script, got, want)
	}
}

func need(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program + " is not installed")
	}
}

func TestAMergeWaitsForARebaseAndCleanForTheTarget(t *testing.T) {
	t.Parallel()
	m := passed(t, "")
	m.sh("GIT_SEQUENCE_EDITOR='echo break >>' git rebase -qi --root")
	m.refused("in the middle of a rebase")
	m.sh("git rebase --abort")
	m.assay(0, "merge")
	m.sh("git tag merged; git reset -q --hard HEAD~")
	m.assay(0, "clean", "--yes")
	m.prints("git show assay/1-greeting:greet.sh", "echo hello\n")
	m.sh("echo 1 > other; git add other; git commit -qm Other; git cherry-pick merged")
	m.assay(0, "clean", "--yes")
	m.prints("git branch --list 'assay/*'", "")
}

func TestAFullDiskDuringAMergeLeavesTheCheckoutAsItWas(t *testing.T) {
	t.Parallel()
	// Only the user's checkout has this file in full, so only there does it meet the limit.
	m := passed(t, `git config filter.pad.clean 'head -n 1'; git config filter.pad.smudge 'cat; test "$GIT_WORK_TREE" || yes | head -n 500000'
		echo 'greet.sh filter=pad' > .gitattributes`)
	m.expect(3, m.start("sh", "-c", "ulimit -f 400; exec assay merge"))
	m.prints("git status --porcelain --ignored; cat greet.sh; find .git -name '*.lock'", "echo hi\n")
	m.write("greet.sh", "echo mine\n")
	m.assay(1, "resume")
	m.sh("git show main:greet.sh > greet.sh")
	m.assay(0, "merge")
	m.prints("git status --porcelain --ignored; grep -c . greet.sh", "500001\n")
}

func TestAMovedRepositoryKeepsItsLogsAndWorktree(t *testing.T) {
	t.Parallel()
	m := passed(t, "")
	m.write(m.state("1").Worktree+"/mine", "mine\n")
	m.sh("mv ../repo '../moved here'")
	m.dir = m.path("../moved here")
	if logs := m.assay(0, "logs", "--all"); !strings.Contains(logs, "greet.sh") {
		t.Errorf("got\n%s", logs)
	}
	m.assay(0, "merge")
	m.prints("cat mine", "mine\n")
}

func TestTheUsersHooksJudgeTheMergeAsTheyStood(t *testing.T) {
	t.Parallel()
	const (
		hook   = `hook() { mkdir -p "$(dirname "$1")"; printf '#!/bin/sh\n%s\n' "$2" > "$1"; chmod +x "$1"; }; `
		refuse = `'if git diff --cached | grep -q "^+echo hello"; then echo No hello.; exit 1; fi'`
		allow  = "#!/bin/sh\nexit 0"
	)
	for name, c := range map[string]struct {
		script string
		files  []string
	}{
		"pre-commit":  {script: "hook .git/hooks/pre-commit " + refuse},
		"commit-msg":  {script: `hook .git/hooks/commit-msg 'grep -q "^feat" "$1" || { echo No hello.; exit 1; }'`},
		"elsewhere":   {script: `hook ../hooks/pre-commit ` + refuse + `; git config core.hooksPath "$PWD/../hooks"`},
		"tracked":     {"hook hooks/pre-commit " + refuse + "; git config core.hooksPath hooks", []string{"hooks/pre-commit", allow}},
		"linked":      {"hook tools/vet " + refuse + "; mkdir .git/hooks; ln -s ../../tools/vet .git/hooks/pre-commit", []string{"tools/vet", allow}},
		"by a script": {"hook tools/vet.sh " + refuse + "; hook .git/hooks/pre-commit 'exec ./tools/vet.sh'", []string{"tools/vet.sh", allow}},
		"as husky does": {"hook .husky/pre-commit " + refuse + `; hook .husky/_/pre-commit 'sh -e "$(dirname "$0")/../pre-commit"'
			echo '*' > .husky/_/.gitignore; git config core.hooksPath .husky/_`, []string{".husky/pre-commit", allow}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := passed(t, hook+c.script, c.files...)
			if c.files != nil {
				m.prints("git show assay/1-greeting:"+c.files[0], allow+"\n")
			}
			m.refused(`hook refused the commit, saying "No hello."`)
		})
	}
	t.Run("confined", func(t *testing.T) {
		t.Parallel()
		m := passed(t, hook+`echo secret > ../secret; git remote add origin https://user:secret@example.invalid/r; git config hooks.id 7
			hook .git/hooks/pre-commit "git stash -q && git stash pop -q --index && sh greet.sh | grep -q hello && echo '# tidied' >> greet.sh &&
				! cat '$PWD/../secret' && ! git config --list | grep secret && ! printenv OLLAMA_HOST"
			hook .git/hooks/commit-msg 'echo "Change-Id: $(git config hooks.id) $(git branch --show-current)" >> "$1"'`)
		m.assay(0, "merge")
		m.prints("git log -1 --format=%B | grep Change-Id; cat greet.sh; git stash list", "Change-Id: 7 main\necho hello\n")
		if said := m.state("1").Sentence(); !strings.Contains(said, "left out") {
			t.Errorf("it said %q", said)
		}
	})
}

func TestTheMergeIsSignedIfTheUserSigns(t *testing.T) {
	t.Parallel()
	t.Run("ssh", func(t *testing.T) {
		need(t, "ssh-keygen")
		m := passed(t, "")
		m.sh(`git config commit.gpgSign true; git config gpg.format ssh; git config user.signingKey "$PWD/../key"`)
		m.refused("could not be signed")
		m.sh(`ssh-keygen -qt ed25519 -N '' -f ../key; echo "t@example.com $(cat ../key.pub)" > ../signers`)
		m.assay(0, "merge")
		m.prints("git -c gpg.ssh.allowedSignersFile=../signers log --format='%G? %s'", "G Write it\nN Start\n")
	})
	t.Run("gpg", func(t *testing.T) {
		need(t, "gpg")
		m := passed(t, "")
		m.env = append(m.env, "GNUPGHOME="+t.TempDir())
		defer m.sh("gpgconf --kill gpg-agent")
		m.sh("gpg -q --batch --passphrase '' --quick-gen-key 't <t@example.com>' ed25519; git config commit.gpgSign true")
		m.assay(0, "merge")
		m.prints("git log -1 --format=%G?", "G\n")
	})
}

func TestAGitCryptRepositoryCommitsNoPlaintext(t *testing.T) {
	t.Parallel()
	need(t, "git-crypt")
	m := passed(t, `git-crypt init; echo 'vault/** filter=git-crypt diff=git-crypt' > .gitattributes; mkdir vault .assay; echo 'clear one' > vault/old
		printf '[gates]\nlint = "grep -q ^clear vault/old"\n' > .assay/config.toml`, "vault/new", "clear two")
	m.write(m.state("1").Worktree+"/vault/old", "clear three\n")
	m.sh("echo 1 > other; git add other; git commit -qm Other")
	m.assay(0, "merge")
	m.prints("cat vault/*; git status --porcelain; git cat-file --batch-all-objects --batch | grep -ac '^clear' || true", "clear two\nclear three\n0\n")
}

func TestLinksAndEncodingsSurviveEveryRole(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"links":  "mkdir lib; mv greet.sh lib; chmod +x lib/greet.sh; ln -s lib/greet.sh; mv README.md lib/manual.md; ln -s lib/manual.md README.md",
		"UTF-16": `printf '\377\376N\0\n\0' > README.md`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := passed(t, script)
			const look = "git ls-files -s | cut -c1-6,50-; cat README.md"
			before := m.sh(look)
			m.assay(0, "merge")
			m.prints(look+"; sh greet.sh", before+"hello\n")
		})
	}
}
