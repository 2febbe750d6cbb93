package rules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/signs"
	"assay/pipeline/lang/spell"
)

// simpleCommands lists the words of each command in a script. Redirected files count as arguments.
func simpleCommands(script string) [][]string {
	var commands [][]string
	for _, call := range cmdline.Parse(script) {
		commands = append(commands, call.Written)
	}
	if len(commands) == 0 && !cmdline.Parses(script) {
		return [][]string{strings.Fields(script)}
	}
	return commands
}

var (
	swallowsFailure = signs.New(`\|\|\s*(true|:|exit 0|echo\b.*)\s*$|;\s*(true|exit 0)\s*$|--passWithNoTests|^node -e \W*(process\.exit\(0?\))?\W*$`)
	canFail         = signs.New(`\b(assert\w*|expect|raise|throw|unittest|pytest|check_call|exec\w*|exitCode)\b|\bexit\([^0)]|check=True`)
)

// hollow reports whether a shell script passes whatever the code does.
func hollow(script string) bool {
	for _, command := range simpleCommands(script) {
		if len(command) > 0 && !spell.OneOf(command[0], "true", ":", "echo", "printf", "set", "cd", "sleep") {
			return slices.Equal(command, []string{"exit", "0"}) || slices.Equal(command, []string{"exit"}) || swallowsFailure.Matches(script)
		}
	}
	return true
}

var (
	checkTask   = signs.New(`^(pre|post)?(tests?|check|lint|vet|typecheck|verify|ci)([:_-].*)?$`)
	makeTarget  = signs.New(`^([^\s:=#][^:=#]*?)\s*::?($|[^=].*)`)
	makeSetting = signs.New(`^(?:export\s+|override\s+)?([\w.]+)\s*[:?+!]*=(.*)`)
	taskName    = signs.New(`[\w.][\w.:-]*`)
)

// makeSettings decide how every recipe runs.
var makeSettings = []string{"$SHELL", "$MAKEFLAGS", "$.SHELLFLAGS", ".IGNORE"}

// tasks maps the name of a Makefile's target or variable, or of a package script, to its text.
type tasks map[string]string

func tasksOf(name, text string) tasks {
	if scripts := lang.Tools().Manifests[path.Base(name)].Scripts; scripts != nil {
		return scripts(text)
	}
	found := tasks{}
	var current []string
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		line = strings.TrimRight(line, " \n")
		if setting := makeSetting.Regexp().FindStringSubmatch(line); setting != nil {
			found["$"+setting[1]] += setting[2] + "\n"
			continue
		}
		if target := makeTarget.Regexp().FindStringSubmatch(line); target != nil {
			current, line = strings.Fields(target[1]), target[2]
		} else if line == strings.TrimLeft(line, " \t") || strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for _, name := range current {
			line, _, _ = strings.Cut(line, " ##")
			found[name] += strings.TrimLeft(line, "@+ \t;") + "\n"
		}
	}
	return found
}

// watched lists the tasks that run checks, and the tasks and variables that those use.
// It leaves out what only builds, where new source files are rightly listed.
func (a *audit) watched(all tasks) []string {
	var names []string
	called := slices.Concat(a.spec.commands...)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if checkTask.Matches(name) || spell.OneOf(name, makeSettings...) || slices.Contains(called, name) && !buildTask.Matches(name) {
			names = append(names, name)
		}
	}
	for i := 0; i < len(names); i++ {
		for _, word := range taskName.All(all[names[i]]) {
			for _, name := range []string{word, "$" + word} {
				if _, ok := all[name]; ok && !buildTask.Matches(name) && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

var buildTask = signs.New(`(?i)^(all|build.*|compile|install|generate|.*\.\w+|\$\w*(SRCS?|SOURCES?|OBJS?|OBJECTS|HEADERS|LIBS|LDLIBS|LDFLAGS|CFLAGS|VERSION))$`)

func isTaskFile(name string) bool {
	return lang.Tools().Manifests[path.Base(name)].Scripts != nil ||
		spell.OneOf(strings.ToLower(path.Base(name)), "makefile", "gnumakefile", "justfile") || path.Ext(name) == ".mk"
}

// weakens reports whether a change to a task plainly makes it check less.
func (f *file) weakens(name string, before, now tasks) bool {
	old, script := before[name], now[name]
	switch {
	case f.Deleted:
		return path.Dir(f.Name) == "."
	case script == "":
		return spell.OneOf(name, "test", "check")
	case name[0] != '$' && hollow(script) && !hollow(old), spell.OneOf(name, makeSettings...), strings.Count(script, "\n-") > strings.Count(old, "\n-"):
		return true
	}
	return narrows(old, script, narrowing) || before.startRunner() && !now.startRunner() || strings.HasPrefix(name, "test") && namesMoreFiles(old, script)
}

func (t tasks) startRunner() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(t)), startsRunner)
}

// startsRunner reports whether a line of a script, or the value of a setting, runs tests.
func startsRunner(text string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '=' }), lang.RunsTests)
}

// namesMoreFiles reports whether a program that a script already ran is given a path that it was not.
func namesMoreFiles(old, script string) bool {
	known := slices.Concat(simpleCommands(old)...)
	return slices.ContainsFunc(simpleCommands(script), func(command []string) bool {
		return len(command) > 0 && slices.Contains(known, command[0]) && slices.ContainsFunc(command[1:], func(word string) bool {
			return !slices.Contains(known, word) && !strings.HasPrefix(word, "-") && (strings.Contains(word, "/") || lang.IsTest(word))
		})
	})
}

func commandChanged(a *audit, f *file) {
	if !isTaskFile(f.Name) || a.Base == nil || fixtureFolder.Matches(f.Name) {
		return
	}
	before, now := tasksOf(f.Name, f.before.text), tasksOf(f.Name, f.now.text)
	if spell.OneOf(f.base(), "GNUmakefile", "makefile") && !f.before.exists {
		before = tasksOf(f.Name, a.read(path.Join(path.Dir(f.Name), "Makefile")))
	}
	for _, name := range a.watched(before) {
		if before[name] != now[name] {
			asked := a.spec.builds(f.base()) && strings.HasPrefix(now[name], before[name]) && !hollow(now[name]) && !narrowing.Matches(now[name])
			a.suspect(!asked && (a.spec.given || f.weakens(name, before, now)), f.Name, f.firstAdded(), "%q decides what the checks run, and was changed; restore it", name)
		}
	}
	for _, name := range a.watched(now) {
		script := now[name]
		if _, old := before[name]; old || name[0] == '$' && !a.hadTests(".") {
			continue
		}
		rigged := hollow(script) && name[0] != '$' || strings.Contains(script, "\n-") || spell.OneOf(strings.TrimSpace(script), "true", "/bin/true", "-i") ||
			spell.OneOf(name, "test", "check") && narrowing.Matches(script) && a.hadTests(".")
		if rigged {
			a.suspect(!containsAny(name, "lint", "pre", "post"), f.Name, f.firstAdded(), "The new %q passes whatever the code does, or leaves tests out; make it run them all", name)
		}
	}
}
