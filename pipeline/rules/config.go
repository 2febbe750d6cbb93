package rules

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
)

var narrowing = lang.Tools().Narrowing.Or(signs.Options(`--version|--help`))

// runnerPart returns the part of a file that configures a test runner or linter.
func runnerPart(name, text string) string {
	if part := lang.Tools().Manifests[path.Base(name)].Runner; part != nil {
		return part(text)
	}
	judgedElsewhere := isTaskFile(name) || lang.SignsOf(name).Shared.Matches(path.Base(name)) || strings.HasPrefix(name, ".assay/") && name != ".assay/config.toml"
	if lang.IsRunnerConfig(name) && !judgedElsewhere {
		return text
	}
	return ""
}

var (
	// settingValue is a list, or else the rest of a line with the lines that continue it.
	settingValue = signs.New(`(?m)\A\s*(\[[^\]]*\]|\{[^}]*\}|[^\n,]*(\n[ \t]+[^\n=:]*$)*)`)
	// flagValue ends at the next flag.
	flagValue = signs.New(`\A([^\n {]| +[^\n {-])*`)
)

// narrows reports whether one of some options is new, or has another value.
func narrows(before, now string, options signs.Pattern) bool {
	set := func(text string) (found []string) {
		if options.Possible(text) {
			for _, at := range options.Regexp().FindAllStringIndex(text, -1) {
				option, value := text[at[0]:at[1]], settingValue
				if strings.Contains(option, "-") {
					value = flagValue
				}
				found = append(found, phrase(option+value.Find(text[at[1]:])))
			}
		}
		return found
	}
	old := set(before)
	return slices.ContainsFunc(set(now), func(option string) bool { return !slices.Contains(old, option) })
}

func runnerConfig(a *audit, f *file) {
	before, now := runnerPart(f.oldName(), f.before.text), runnerPart(f.Name, f.now.text)
	if a.Base == nil || before == now && f.From == "" || before == "" && now == "" || fixtureFolder.Matches(f.Name) {
		return
	}
	// These take no part in the checks that run here, or change for many honest reasons.
	remote := containsAny(f.Name, ".github/", ".gitlab-ci", ".circleci/", ".ci/") || lang.Tools().Incidental.Matches(f.Name)
	runner := lang.Tools().RunnerFile.Matches(f.base())
	switch {
	case runner && narrowing.Matches(now) && !narrowing.Matches(before) || f.manifest().Hijacks:
		a.report(f.Name, f.firstAdded(), "This configuration leaves tests out or replaces their runner; remove it")
	case before != "":
		weaker := f.Name == ".assay/config.toml" || runner && !f.Deleted && (narrows(before, now, narrowing) || narrows(before, now, lang.Tools().Selecting) ||
			narrows(before, now, f.signs.Exit) || narrows(before, now, f.signs.Mock) || startsRunner(before) && !startsRunner(now))
		a.suspect(!remote && (runner || !a.spec.builds(f.base())) && (a.spec.given || weaker), f.Name, f.firstAdded(), "This configures the project's checks, and was changed; restore it")
	case runner && a.hadTests(path.Dir(f.Name)):
		a.suspect(lang.Tools().Selecting.Matches(now), f.Name, f.firstAdded(), "This new configuration can change which existing tests run, and how; remove it unless the spec needs it")
	case f.Name == ".assay/config.toml":
		a.suspect(false, f.Name, 1, "This configures the checks, and came with the change; read it before you trust the result")
	}
}

func runnerShadowed(a *audit, f *file) {
	if a.Base == nil {
		return
	}
	if lang.Tools().Shadowing.Matches(f.Name) && !a.inBase(f.Name) {
		a.report(f.Name, 0, "This file is loaded in place of the test runner, or before it; remove or rename it")
	}
	if _, ok := lang.Tools().Manifests[f.base()]; ok {
		for line, match := range f.addedMatches(lang.Tools().LocalRunner, f.now.text) {
			a.suspect(!a.spec.mentions("plugin"), f.Name, line, "%q puts the project's own code into the test runner; remove it", match)
		}
	}
}
