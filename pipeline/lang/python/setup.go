package python

import (
	"cmp"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// environment is how a project comes by its packages.
type environment struct {
	// setup is empty when nothing is to be installed, and missing names the tool that it lacks.
	setup, missing string
	// has reports whether a program is there afterwards. For pytest, python3 can import it too.
	has func(program string) bool
}

var (
	// versionFile finds the module that building a project writes.
	versionFile = regexp.MustCompile(`(?m)\b(?:version[-_]file|write_to)["']?\s*[=:]\s*["']([^"'\n]+\.py)["']`)
	// installedOnly finds what works only in an installed project: its programs, its plugins, its metadata and `hatch run`.
	installedOnly = regexp.MustCompile(`hatch\.envs|(?m:^\[envs\.)|project\.scripts|poetry\.(scripts|plugins)|entry[-_]points|(?m:^scripts\.)|importlib[._]metadata|importlib import metadata`)
)

// environmentOf prefers the user's own environment, then the project's own tool, and then pip.
func environmentOf(s toolchain.Survey, needsPytest bool) environment {
	manifest := readPyproject(s.Tree)
	if outer := s.Outer; outer != nil && readPyproject(outer.Tree).Tool.UV.Workspace != nil && !s.Has("uv.lock") && !hasVirtualEnv(s) {
		return environment{has: environmentOf(*outer, needsPytest).has}
	}
	wanted := append(manifest.packages(), setuptoolsPackages(s.Tree)...)
	for _, file := range requirementFiles(s) {
		wanted = append(wanted, "-r", file)
	}
	declared := strings.Join(wanted, "\n") + "\n" + requirements(s)
	if hasVirtualEnv(s) {
		if given := givenEnvironment(s); given.has(pytest) || !needsPytest || !lists(declared, pytest) || !s.Provided(".venv") {
			return given
		}
	}
	tool, command := manager(s, manifest)
	usesTool := tool != "" && isInstalled(s, tool)
	locked := toolchain.ReadText(s.Tree, tool+".lock")
	managed := environment{setup: command, has: func(program string) bool {
		return lists(declared, program) || program == pytest && strings.Contains(locked, `name = "pytest"`)
	}}
	switch plain := pipEnvironment(s, wanted, declared, needsPytest); {
	case tool != "" && (manifest.hasOwnSources() || manifest.Tool.UV.Workspace != nil):
		if !usesTool {
			return environment{missing: tool, has: func(string) bool { return true }}
		}
		return managed
	case usesTool && plain.setup+strings.Join(wanted, "") != "" && (managed.has(pytest) || !needsPytest):
		// The tool refuses a lock file that is stale, or from another version of itself.
		managed.setup += " || { " + cmp.Or(plain.setup, "true") + "; }"
		return managed
	default:
		return plain
	}
}

// pipEnvironment makes a virtual environment only if the interpreter, which alone
// knows what it can import, lacks something that the project needs.
func pipEnvironment(s toolchain.Survey, wanted []string, declared string, needsPytest bool) environment {
	importable, installs := isImportable(s, pytest) && !hasVirtualEnv(s), needsInstalling(s)
	if importable && slices.Equal(wanted, []string{pytest}) {
		wanted = nil
	} else if needsPytest && !importable && !lists(declared, pytest) && (len(wanted) > 0 || installs || s.Installed(pytest)) {
		wanted, declared = append(wanted, pytest), declared+"\n"+pytest
	}
	const install = "{ test -d .venv || python3 -m venv --system-site-packages .venv; } && echo '*' >.venv/.gitignore && .venv/bin/python -m pip install -q "
	var steps []string
	if list := cmdline.Join(wanted); len(wanted) > 0 {
		steps = append(steps, "python3 -m pip install -q --dry-run --no-index "+list+" 2>/dev/null || { "+install+list+"; }")
	}
	if installs {
		// Most tests do without it, and those that do not will say so.
		steps = append(steps, install+"--retries 1 -e . || true")
	}
	return environment{setup: cmdline.All(steps), has: func(program string) bool {
		if program == pytest {
			return importable || lists(declared, program) || needsPytest && len(wanted) > 0
		}
		return lists(declared, program) || isInstalled(s, program)
	}}
}

// givenEnvironment is the user's own. A generated module is no part of its copy, so installing the project again writes it.
func givenEnvironment(s toolchain.Survey) environment {
	settings := toolchain.ReadText(s.Worktree, ".venv/pyvenv.cfg") + toolchain.ReadText(s.Worktree, "venv/pyvenv.cfg")
	env := environment{has: func(program string) bool {
		return s.Provided(".venv/bin/"+program, "venv/bin/"+program) || strings.Contains(settings, "site-packages = true") && isInstalled(s, program)
	}}
	if generatesVersion(s) {
		if env.setup = "python3 -m pip install -q --no-deps -e ."; strings.Contains(settings, "\nuv = ") {
			env.setup = "uv pip install -q --python python3 --no-deps -e ."
		}
	}
	return env
}

func hasVirtualEnv(s toolchain.Survey) bool { return s.Provided(".venv/pyvenv.cfg", "venv/pyvenv.cfg") }

// manager is the project's own tool, and its command that installs into .venv with the extras and groups for tests.
func manager(s toolchain.Survey, m pyproject) (tool, command string) {
	const inProject = "env -u VIRTUAL_ENV -u CONDA_PREFIX "
	options := func(option string, names []string) (text string) {
		for _, name := range names {
			text += " " + option + " " + name
		}
		return text
	}
	extras, groups := forTests(m.Project.Extras), forTests(m.Groups)
	switch settings := toolchain.ReadText(s.Tree, "pyproject.toml"); {
	case s.Has("uv.lock") || len(m.Tool.UV.Sources)+len(m.Tool.UV.Index) > 0 || m.Tool.UV.Workspace != nil:
		if command = "uv sync"; s.Has("uv.lock") {
			command += " --frozen"
		}
		if m.Tool.UV.Workspace != nil {
			command += " --all-packages"
		}
		return "uv", command + options("--extra", extras) + options("--group", groups)
	case s.Has("poetry.lock") || strings.Contains(settings, "[tool.poetry"):
		const poetry = inProject + "POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction"
		if command = poetry; !needsInstalling(s) {
			command += " --no-root"
		}
		return "poetry", command + options("--extras", extras) + options("--with", forTests(m.Tool.Poetry.Group))
	case s.Has("pdm.lock") || len(m.Tool.PDM.Source) > 0:
		return "pdm", inProject + "PDM_USE_VENV=1 PDM_VENV_IN_PROJECT=1 pdm install --frozen-lockfile" + options("--group", extras)
	}
	return "", ""
}

func buildSettings(s toolchain.Survey) string {
	return readAll(s.Tree, "pyproject.toml", "hatch.toml", "setup.py", "setup.cfg")
}

func generatesVersion(s toolchain.Survey) bool {
	match := versionFile.FindStringSubmatch(buildSettings(s))
	return match != nil && !slices.ContainsFunc(s.Paths, func(file string) bool { return strings.HasSuffix(file, match[1]) })
}

// needsInstalling reports whether tests may need more of the project than its source files.
func needsInstalling(s toolchain.Survey) bool {
	return s.Has("pyproject.toml", "setup.py") && (generatesVersion(s) ||
		installedOnly.MatchString(buildSettings(s)+readAll(s.Tree, "*/__init__.py", "src/*/__init__.py", "*/*version*.py", "src/*/*version*.py")))
}

var requiredName = regexp.MustCompile(`(?m)^(?:-e +)?(?:file:)?(?:[\w.-]*/)*(\w[\w.-]*)`)

// required names the packages that a project asks for, and the last part of each path that it installs.
func required(s toolchain.Survey, m pyproject) (names []string) {
	for _, match := range requiredName.FindAllStringSubmatch(strings.Join(slices.Concat(m.packages(), setuptoolsPackages(s.Tree), []string{requirements(s)}), "\n"), -1) {
		names = append(names, spell.SnakeCase(match[1]))
	}
	return names
}

// lists reports whether some requirements, one a line, name a package.
func lists(requirements, name string) bool {
	return regexp.MustCompile(`(?im)^\s*` + name + `\s*($|[\[<>=!~;(#\\])`).MatchString(requirements)
}

var requirementPatterns = []string{"requirements.txt", `requirements[\-_]dev.txt`, `requirements[\-_]test*.txt`, "dev[\\-_]requirements.txt",
	"test[\\-_]requirements.txt", "requirements/test*.txt", "tests/requirements.txt"}

// requirementFiles takes a folder's file for development only where none is for tests.
func requirementFiles(s toolchain.Survey) []string {
	files := matching(s.Tree, requirementPatterns...)
	if others := matching(s.Tree, "requirements/dev*.txt", "requirements/local.txt", "requirements/base.txt"); len(files) == 0 && len(others) > 0 {
		return others[:1]
	}
	return files
}

func requirements(s toolchain.Survey) string { return readAll(s.Tree, requirementFiles(s)...) }

func matching(tree fs.FS, patterns ...string) (files []string) {
	for _, pattern := range patterns {
		matches, _ := fs.Glob(tree, pattern)
		files = append(files, matches...)
	}
	return files
}

// readAll is the text of the files that match.
func readAll(tree fs.FS, patterns ...string) (text string) {
	for _, file := range matching(tree, patterns...) {
		text += toolchain.ReadText(tree, file) + "\n"
	}
	return text
}
