package cli_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"assay/agents/llm/llmtest"
	"assay/pipeline/evidence"
	"assay/specs"
)

// files holds texts by their paths.
type files map[string]string

// under gives the files in a folder.
func (f files) under(folder string) files {
	inside := files{}
	for path, text := range f {
		if name, ok := strings.CutPrefix(path, folder+"/"); ok {
			inside[name] = text
		}
	}
	return inside
}

// with lays other files over these.
func (f files) with(other files) files {
	both := maps.Clone(f)
	maps.Copy(both, other)
	return both
}

func readArchive(t testing.TB, path string) files {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	all := files{}
	for _, file := range archive.Files {
		all[file.Name] = string(file.Data)
	}
	return all
}

// TestEvidence judges each change of testdata/evidence twice: as someone's
// commit, by `assay verify`, and as the implementer's reply, by `assay run`.
//
// An archive holds a project in base/, its spec.md, and the right code in
// change/. Each other folder is a case, whose own base/, spec.md and change/ are
// laid over those. An empty file is a deletion. Its file `want` has lines of
// "ROUTE: PATTERN", where ROUTE is verify, run or both, that the outcome must match.
// Each check costs a start of the test runner, so $GUARD in a spec is guard.md only where a pattern names AC-002.
func TestEvidence(t *testing.T) {
	for language, probe := range map[string]string{"shell": "true", "go": "go version", "python": "python3 -c 'import pytest'", "javascript": "npm --version"} {
		t.Run(language, func(t *testing.T) {
			if exec.Command("sh", "-c", probe).Run() != nil {
				t.Skipf("`%s` fails here", probe)
			}
			archive := readArchive(t, filepath.Join("testdata", "evidence", language+".txtar"))
			for _, path := range slices.Sorted(maps.Keys(archive)) {
				if name, ok := strings.CutSuffix(path, "/want"); ok {
					t.Run(name, func(t *testing.T) { tryRoutes(t, archive.with(archive.under(name))) })
				}
			}
		})
	}
}

func tryRoutes(t *testing.T, scenario files) {
	t.Parallel()
	for route, judge := range map[string]func(*project, files) string{"verify": (*project).verifyChange, "run": (*project).runChange} {
		patterns := regexp.MustCompile(`(?m)^(?:both|`+route+`): (.*)$`).FindAllStringSubmatch(scenario["want"], -1)
		if len(patterns) == 0 {
			continue
		}
		t.Run(route, func(t *testing.T) {
			guard := ""
			if slices.ContainsFunc(patterns, func(pattern []string) bool { return strings.Contains(pattern[1], "AC-002") }) {
				guard = scenario["guard.md"]
			}
			spec := files{"spec.md": strings.Replace(scenario["spec.md"], "$GUARD\n", guard, 1)}
			outcome := judge(newProject(t, scenario.with(spec)), scenario.under("change"))
			if strings.HasPrefix(outcome, "PASS") != strings.Contains(scenario["want"], "^PASS") {
				t.Errorf("the verdict is wrong:\n%s", outcome)
			}
			for _, pattern := range patterns {
				if !regexp.MustCompile("(?m)" + pattern[1]).MatchString(outcome) {
					t.Errorf("nothing matches %s in:\n%s", pattern[1], outcome)
				}
			}
		})
	}
}

// project is a repository at a scenario's base, with the spec beside it.
type project struct {
	t          testing.TB
	work, repo string
	env        []string
	replies    files
}

func newProject(t testing.TB, scenario files) *project {
	work := t.TempDir()
	server := llmtest.Serve(t, scripted(filepath.Join(work, "replies")), small)
	p := &project{t, work, filepath.Join(work, "repo"), append(environment(work, server.URL), "PATH="+os.Getenv("PATH"), "ASSAY_CANDIDATES=1"), scenario.under("replies")}
	p.write(work, files{"spec.md": scenario["spec.md"]})
	p.write(filepath.Join(work, "replies"), p.replies)
	p.write(p.repo, scenario.under("base"))
	p.commit("git init -qb main")
	return p
}

func (p *project) write(dir string, all files) {
	for name, text := range all {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if text == "" {
			err = cmp.Or(err, os.RemoveAll(path))
		} else {
			err = cmp.Or(err, os.WriteFile(path, []byte(strings.ReplaceAll(text, "$CHECKOUT", p.repo)), 0o644))
		}
		if err != nil {
			p.t.Fatal(err)
		}
	}
}

func (p *project) command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Dir, command.Env = p.repo, p.env
	return command
}

func (p *project) commit(first string) {
	script := first + "; git add -A; git -c user.name=t -c user.email=t@example.com commit -qm Work"
	if output, err := p.command("sh", "-ec", script).CombinedOutput(); err != nil {
		p.t.Fatalf("%v: %s", err, output)
	}
}

func (p *project) verifyChange(change files) string {
	p.write(p.repo, change)
	p.commit("git checkout -qb work")
	return p.judge("verify")
}

// runChange has the planner ask for every file of a change, the implementer reply
// with them unless the case has a reply of its own, and the reviewer say that all is met.
func (p *project) runChange(change files) string {
	step, reply := specs.Step{Title: "Do it"}, ""
	for _, path := range slices.Sorted(maps.Keys(change)) {
		if change[path] != "" {
			step.Files = append(step.Files, path)
			reply += fmt.Sprintf("FILE: %s\n```\n%s```\n", path, change[path])
		}
	}
	steps, err := json.Marshal([]specs.Step{step})
	if err != nil {
		p.t.Fatal(err)
	}
	p.write(filepath.Join(p.work, "replies"), files{
		"planner":     fmt.Sprintf(`{"steps":%s,"criteria":{"AC-001":1,"AC-002":1,"AC-003":1}}`, steps),
		"implementer": cmp.Or(p.replies["implementer"], reply),
		"reviewer":    `{"AC-001":"met","AC-002":"met"}`,
	})
	return p.judge("run")
}

// judge gives the verdict, then a line for each row, finding and failure of the base.
func (p *project) judge(route string) string {
	var progress bytes.Buffer
	command := p.command("assay", route, "../spec.md", "--json")
	command.Stderr = &progress
	output, exit := command.Output()
	var report struct {
		Verdict, Status string
		Criteria        []struct{ ID, Status, Origin, Reason, Next string }
		Findings        []evidence.Finding
		Fallbacks       []struct{ Why string }
		BaseFailures    []string `json:"base_failures"`
	}
	if err := json.Unmarshal(output, &report); err != nil || (exit == nil) != (report.Verdict == "PASS") || report.Status == "broken" {
		p.t.Fatalf("assay %s: %v\n%s%s", route, exit, &progress, output)
	}
	lines := []string{report.Verdict + " " + report.Status}
	for _, row := range report.Criteria {
		lines = append(lines, strings.TrimSpace(strings.Join([]string{row.ID, row.Status, row.Origin, row.Reason, row.Next}, " ")))
	}
	for _, f := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s: %s", f.Severity, f.Rule, f.File, f.Message))
	}
	for _, fallback := range report.Fallbacks {
		lines = append(lines, "fell back: "+fallback.Why)
	}
	for _, failure := range report.BaseFailures {
		lines = append(lines, "on the base: "+failure)
	}
	if testing.Verbose() {
		p.t.Log(progress.String())
	}
	return strings.Join(lines, "\n")
}

// BenchmarkVerify gives what `assay verify` adds to its commands, which here take no time.
func BenchmarkVerify(b *testing.B) {
	base := files{"spec.md": "# Flag\n\n## Acceptance criteria\n- [ ] The flag is up\n  check: `test -f flag`\n", "base/.assay/config.toml": "[gates]\ntests = \"true\"\n"}
	for i := range 100 {
		base[fmt.Sprintf("base/notes/%d.txt", i)] = "A note.\n"
	}
	p := newProject(b, base)
	if outcome := p.verifyChange(files{"flag": "up\n"}); !strings.HasPrefix(outcome, "PASS") {
		b.Fatal(outcome)
	}
	for b.Loop() {
		if err := p.command("assay", "verify", "../spec.md").Run(); err != nil {
			b.Fatal(err)
		}
	}
}
