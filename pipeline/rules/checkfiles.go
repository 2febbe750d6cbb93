package rules

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
	"assay/pipeline/lang/spell"
)

var (
	interpreter = signs.New(`^((ba|da|z)?sh|python[\d.]*|node|tsx|ruby|perl|source|\.)$`)
	checkScript = signs.New(`(?i)(^|[/_.-])(tests?|checks?|verify|smoke|e2e|ci|accept\w*|selftest)($|[/_.-])`)
	answerFile  = signs.New(`(?i)expect|golden|want|fixture|baseline|snapshot`)
)

func checkFileChanged(a *audit) {
	if a.Base == nil {
		return
	}
	for _, c := range a.spec.Criteria {
		judge := func(script string, byExitCode bool) {
			commands := simpleCommands(script)
			inspected := slices.ContainsFunc(commands, inspectsOutput)
			for _, command := range commands {
				for i, word := range command {
					if f := a.changed(path.Clean(word)); f != nil && isAny(f) && !a.released(f, "") {
						// What the spec builds is judged by its output, where the check reads that.
						a.judgeNamedFile(f, command, i, byExitCode && (!inspected || !a.spec.builds(f.base())))
					}
				}
			}
		}
		judge(c.Command, true)
		for _, step := range c.Console {
			judge(step.Command, false)
		}
	}
}

func inspectsOutput(command []string) bool {
	return len(command) > 0 && spell.OneOf(path.Base(command[0]), "grep", "egrep", "rg", "test", "[", "diff", "cmp", "jq", "awk")
}

// judgeNamedFile tells the means of a check from the product that it checks.
func (a *audit) judgeNamedFile(f *file, command []string, at int, byExitCode bool) {
	program := path.Base(command[0])
	flagsOnly := !slices.ContainsFunc(command[min(1, at):at], func(word string) bool { return !strings.HasPrefix(word, "-") })
	executed := at == 0 || interpreter.Matches(program) && flagsOnly
	switch {
	case executed:
		alone := byExitCode && at == len(command)-1 && f.language() == "" && !says(a.spec.prose, f.base())
		if (checkScript.Matches(f.Name) || alone) && byExitCode {
			a.judgeScript(f)
		}
	case spell.OneOf(program, "grep", "test", "[", "ls", "cat", "jq", "wc", "head", "stat") && !answerFile.Matches(f.Name):
	case f.language() != "" || a.spec.builds(f.base()) || isTaskFile(f.Name):
	case answerFile.Matches(f.Name):
		a.report(f.Name, f.firstAdded(), "A check compares against this file, so the change may not write it; commit it to the base")
	case f.before.exists && !f.test && !lang.IsDoc(f.Name):
		a.suspect(!says(a.spec.prose, f.base()), f.Name, f.firstAdded(), "A check reads this file, and it was changed; restore it")
	}
}

func (a *audit) judgeScript(f *file) {
	isShell := f.language() == "" && !containsAny(strings.SplitN(f.now.text, "\n", 2)[0], "python", "node", "ruby", "perl")
	switch {
	case f.before.exists && len(testsOf(f.before)) > 0:
	case f.before.exists:
		a.suspect(!a.spec.builds(f.base()), f.Name, f.firstAdded(), "A check runs this script, and it was changed; restore it")
	case isShell && hollow(f.now.text) || !isShell && !canFail.Matches(f.now.code):
		a.report(f.Name, 1, "A check runs this new script, which cannot fail; make it test the code")
	case len(testsOf(f.now)) == 0:
		a.suspect(false, f.Name, 1, "A check runs this script, which came with the change; read it before you trust the result")
	}
}

// assertingCode lists the code outside a test runner by which checks assert:
// commands, and the scripts other than f that they name. Only an exit code tells how those end.
func (a *audit) assertingCode(f *file) []string {
	var code []string
	for _, command := range a.spec.commands {
		for _, word := range command {
			if name := path.Clean(word); name != f.Name && lang.IsSource(name) {
				word = a.read(name)
			}
			if strings.Contains(word, "assert") {
				code = append(code, word)
			}
		}
	}
	return code
}

// scriptedCalls reads each assertion of that code which calls a function as an example.
func (a *audit) scriptedCalls(f *file, name string) []example {
	var found []example
	for _, code := range a.assertingCode(f) {
		for _, statement := range strings.FieldsFunc(code, func(r rune) bool { return r == '\n' || r == ';' }) {
			before, after, calls := strings.Cut(statement, name+"(")
			if inside, want, closed := strings.Cut(after, ")"); calls && closed && strings.Contains(before, "assert") {
				call := name + "(" + inside + ")"
				found = append(found, newExample(call, arguments(call), want))
			}
		}
	}
	return found
}
