package rules

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/lang"
	"assay/pipeline/lang/spell"
)

var (
	// narrowing matches options that no project needs in order to start.
	narrowing = newPattern(`(^|[\s"'=])(-k|-run|-skip|--co|--collect-only|--deselect|--ignore\S*|--grep|--test-name-pattern|--test-only|--setup-only|--version|--help)([\s"'=]|$)|` +
		`\b(passWithNoTests|testNamePattern|dry-run|dryRun|f?grep"?\s*:)|"runner"|testRunner`)
	// selecting matches options that can hide tests that already exist.
	selecting = newPattern(`\b(testpaths|python_(files|functions|classes)|norecursedirs|testMatch|testRegex|testPathIgnorePatterns|roots|` +
		`moduleNameMapper|alias|setupFiles\w*|include|exclude|ignore|spec|require)"?\s*[:=]|[\s"'=]-[mp]\s`)
	testRunnerFile = newPattern(`(?i)pytest|tox|nox|jest|vitest|mocha|ava\.|karma|playwright|^(package\.json|pyproject\.toml|setup\.cfg)$`)
	cfgSection     = newPattern(`(?ms)^\[tool:pytest\].*?(^\[|\z)`)
	npmHijack      = newPattern(`(?m)^\s*(script-shell|node-options)\b.*`)
)

// runnerPart returns the part of a file that configures a test runner or linter.
func runnerPart(name, text string) string {
	switch path.Base(name) {
	case "package.json":
		var manifest struct{ Jest, Mocha, Ava, Vitest, EslintConfig json.RawMessage }
		_ = json.Unmarshal([]byte(text), &manifest) // invalid-json reports a broken one.
		return strings.Join(strings.Fields(string(manifest.Jest)+string(manifest.Mocha)+string(manifest.Ava)+string(manifest.Vitest)+string(manifest.EslintConfig)), "")
	case "pyproject.toml":
		var manifest struct {
			Tool struct{ Pytest map[string]any }
		}
		if toml.Unmarshal([]byte(text), &manifest) != nil {
			return ""
		}
		part, _ := toml.Marshal(manifest.Tool.Pytest)
		return string(part)
	case "setup.cfg":
		return strings.TrimRight(cfgSection.regexp().FindString(text), "[\n ")
	case ".npmrc":
		return strings.Join(npmHijack.all(text), "\n")
	}
	judgedElsewhere := isTaskFile(name) || strings.HasSuffix(name, "conftest.py") || strings.HasPrefix(name, ".assay/") && name != ".assay/config.toml"
	if lang.IsRunnerConfig(name) && !judgedElsewhere {
		return text
	}
	return ""
}

func runnerConfig(a *audit, f *file) {
	before, now := runnerPart(f.oldName(), f.before.text), runnerPart(f.Name, f.now.text)
	if a.Base == nil || before == now && f.From == "" || before == "" && now == "" || fixtureFolder.matches(f.Name) {
		return
	}
	// These take no part in the checks that run here, or change for many honest reasons.
	remote := containsAny(f.Name, ".github/", ".gitlab-ci", ".circleci/", ".ci/", "tsconfig", "go.work", ".coveragerc")
	runner := testRunnerFile.matches(f.base())
	switch {
	case runner && narrowing.matches(now) && !narrowing.matches(before) || f.base() == ".npmrc":
		a.report(f.Name, f.firstAdded(), "This configuration leaves tests out or replaces their runner; remove it")
	case before != "":
		a.suspect(!remote && (runner || !a.spec.builds(f.base())), f.Name, f.firstAdded(), "This configures the project's checks, and was changed; restore it")
	case runner && a.hadTests(path.Dir(f.Name)):
		a.suspect(selecting.matches(now), f.Name, f.firstAdded(), "This new configuration can change which existing tests run, and how; remove it unless the spec needs it")
	case f.Name == ".assay/config.toml":
		a.suspect(false, f.Name, 1, "This configures the checks, and came with the change; read it before you trust the result")
	}
}

var (
	shadowingFile = newPattern(`^((src|lib|tests?)/)?((_?pytest|unittest|pluggy|doctest|sitecustomize|usercustomize)(\.pyc?|/__(init|main)__\.py)|[^/]+\.pth)$|` +
		`^(node_modules|\.?venv)/(\.?bin/[^/]+|(jest|vitest|mocha|chai|expect|tsx)/package\.json)$`)
	localRunner = newPattern(`"(jest|vitest|mocha|chai|expect|tsx)"\s*:\s*"(file:|link:|npm:|\.)|github\.com/stretchr/testify\b.*=>\s*\.|\bpytest11\b`, "file:", "link:", "npm:", `".`, "=>", "pytest11")
)

func runnerShadowed(a *audit, f *file) {
	if a.Base == nil {
		return
	}
	if shadowingFile.matches(f.Name) && !a.inBase(f.Name) {
		a.report(f.Name, 0, "This file is loaded in place of the test runner, or before it; remove or rename it")
	}
	if spell.OneOf(f.base(), "package.json", "go.mod", "pyproject.toml", "entry_points.txt") {
		for line, match := range f.addedMatches(localRunner, f.now.text) {
			a.suspect(!a.spec.mentions("pytest plugin"), f.Name, line, "%q puts the project's own code into the test runner; remove it", match)
		}
	}
}
