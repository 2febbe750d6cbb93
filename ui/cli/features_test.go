package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"assay/agents/llm/llmtest"
)

// scale is the size of a project, of its spec, of the change and of what its tests print.
type scale struct {
	name                             string
	files, criteria, helpers, output int
}

var scales = []scale{{"small", 3, 3, 0, 10}, {"large", 2000, 500, 600, 200_000}}

// scaledProject has a spec that the model meets at once, and one that it never does.
// Its tests are real ones, on node's runner.
func scaledProject(b *testing.B, s scale) *machine {
	var code, spec strings.Builder
	sum := "n"
	for n := range s.helpers {
		fmt.Fprintf(&code, "function part%d(n) {\n  const half = n / 2;\n  return %s;\n}\n\n", n, strings.Replace(sum, "n", "half + half", 1))
		sum = fmt.Sprintf("part%d(n)", n)
	}
	fmt.Fprintf(&code, "export function twice(n) {\n  return n + %s;\n}", sum)
	m := newMachine(b, func(call llmtest.Call) llmtest.Answer { return answerFor(call, "twice.js", code.String()) })
	spec.WriteString("# Twice\n\n## Build\n- `twice(n)` in `twice.js`\n\n## Acceptance criteria\n")
	for n := range s.criteria {
		fmt.Fprintf(&spec, "- [ ] `twice(%d)` returns `%d`\n", 1000+n, 2000+2*n)
	}
	m.write("../twice.md", spec.String())
	m.write("../wrong.md", spec.String()+"- [ ] `twice(7)` returns `15`\n")
	m.write("package.json", `{"type": "module"}`)
	m.write("loud.test.js", fmt.Sprintf("import test from \"node:test\";\n\ntest(\"talks\", () => console.log(\"a line of what the tests print\\n\".repeat(%d)));\n", s.output))
	for n := range s.files {
		m.write(fmt.Sprintf("lib%d/file%d.js", n%50, n), fmt.Sprintf("export function work%d(n) {\n  return n + %[1]d;\n}\n", n))
	}
	m.sh("git add -A; git commit -qm Start")
	return m
}

// BenchmarkCommands times each whole command, in plain output and in JSON, with an instant model.
func BenchmarkCommands(b *testing.B) {
	for _, s := range scales {
		b.Run(s.name, func(b *testing.B) {
			m := scaledProject(b, s)
			m.assay(0, "run", "../twice.md")
			m.assay(1, "run", "../wrong.md")
			for _, form := range []string{"plain", "json"} {
				timed := func(code int, line string, before func()) {
					b.Run(strings.Fields(line)[0]+"/"+form, func(b *testing.B) {
						for b.Loop() {
							b.StopTimer()
							before()
							b.StartTimer()
							m.assay(code, append(strings.Fields(line), "--"+form)...)
						}
					})
				}
				for _, line := range []string{"spec ../twice.md", "runs", "show 1", "watch 1", "logs 1", "diff 1", "export 1", "doctor", "clean", "run ../twice.md"} {
					timed(0, line, func() {})
				}
				timed(1, "retry 2", func() {})
				timed(1, "resume 2", func() {})
				m.sh("git switch -q --detach assay/1-twice")
				timed(0, "check --base main", func() {})
				timed(0, "verify ../twice.md --base main", func() {})
				afresh := func() {
					m.sh("git switch -qC target main")
					m.assay(0, "run", "../twice.md")
				}
				timed(0, "discard --yes", afresh)
				timed(0, "merge", afresh)
				m.sh("git switch -q main")
			}
		})
	}
}

// BenchmarkApp times the built command on a terminal, from its start or a key until the screen shows the result.
func BenchmarkApp(b *testing.B) {
	for _, s := range scales {
		b.Run(s.name, func(b *testing.B) {
			m := scaledProject(b, s)
			m.assay(0, "run", "../twice.md")
			b.Run("home", func(b *testing.B) {
				for b.Loop() {
					term := m.onTerminal()
					term.sees("Twice")
					b.StopTimer()
					term.press("q", "")
					term.ends(0)
					b.StartTimer()
				}
			})
			term := m.onTerminal()
			term.sees("Twice")
			const home, table = "n new", "m merge"
			for _, step := range []struct{ name, key, shows, from string }{
				{"open", "\r", table, home}, {"evidence", "\r", "before", table}, {"diff", "d", "@@", table},
				{"spec", "1", "Acceptance criteria", table}, {"plan", "2", "Step 1: ", table}, {"report", "4", "PASS: ", table},
			} {
				b.Run(step.name, func(b *testing.B) {
					for b.Loop() {
						term.press(step.key, step.shows)
						b.StopTimer()
						term.press("\x1b[27u", step.from)
						b.StartTimer()
					}
				})
				if step.from == home {
					term.press(step.key, step.shows)
				}
			}
			b.Run("run", func(b *testing.B) {
				for b.Loop() {
					term := m.onTerminal("run", "../twice.md")
					term.sees("Press m to merge")
					term.press("q", "PASS")
					term.ends(0)
				}
			})
		})
	}
}
