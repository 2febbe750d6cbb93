package python

import (
	"strings"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/lang/signs"
)

func (Python) Signs() *signs.Signs { return &known }

var known = signs.Signs{
	Tests: signs.Tests{
		Skip: signs.New(`\bpytest\.(skip|xfail|importorskip|exit)\b|\bmark\.(skip|skipif|xfail)\b|@(unittest\.)?(skip\w*|expectedFailure)\b|\b(skipTest|SkipTest)\b|`+
			`\b__test__\s*=\s*False|^del\s+[Tt]est`, "skip", "xfail", "exit", "expectedfailure", "__test__", "del "),
		Shared:   signs.New(`^conftest\.py$`),
		Implicit: signs.New(`^__init__\.py$`),
		SetUp:    signs.New(`^(setUpModule|setup_module|setup_function)$`),
		Hook: signs.New(`\bdef\s+(pytest_(runtest\w*|collection\w*|pyfunc_call|sessionfinish|ignore_collect|pycollect_\w+|report_teststatus|cmdline_main|make_collect_report|unconfigure)|load_tests)\b|`+
			`\bcollect_ignore\w*|\bpytest_plugins\b`, "pytest_", "collect_ignore", "load_tests"),
		Forces:    signs.New(`\.(outcome|exitstatus|testsfailed|obj|keyword|deselect|runtest)\s*=[^=]|force_result|\.clear\(\)|\[:\]\s*=|\b(del|skip|xfail)\b|\.(remove|pop)\(|return\s+(True|0)\b`),
		Selects:   signs.New(`ignore`),
		Plugin:    signs.New(`plugins`),
		Mock:      signs.New(`\b(setattr|patch|patch\.object|mock)\(|sys\.modules\[`, "setattr", "patch", "mock", "sys.modules"),
		Automatic: signs.New(`\bautouse\s*=\s*True`, "autouse"),
	},
	Cheats: signs.Cheats{
		Exit:       signs.New(`(^|[^\w.])((sys\.|os\._|_)?(exit|quit)\((0|None|False)?\)|raise\s+SystemExit(\((0|None)?\)|\s*$))`, "exit", "quit"),
		MainGuard:  signs.New(`__name__|\bargv\b|\bSIG[A-Z]+\b`),
		Callback:   signs.New(`\b(def|lambda)\b`),
		RunsAnyway: signs.New(`^(\(|@?atexit\.)`),
		Schedules:  signs.New(`^atexit\.register$`),
		Spawns:     signs.New(`subprocess`),
		PatchesAssertion: signs.New(`(^|[^\w.])(pytest|_pytest|unittest|TestCase|TestResult)(\.\w+)+\s*=[^=]|\bself\.(assert[A-Z]\w*|fail)\s*=[^=]|\bbuiltins\.AssertionError\s*=[^=]|`+
			`\b(setattr|patch\.object)\(\s*(pytest|unittest|TestCase)\b\s*[,.]|\bdef\s+assert(Equal|True|False|Raises|In|Is)\(`, "assert", "pytest", "unittest", "testcase", "testresult", "self.fail"),
		ReplacesRunner: signs.New(`sys\.modules\[\W(_?pytest|unittest)\W\]\s*=[^=]`, "sys.modules"),
		Harmless:       signs.New(`maxDiff|longMessage`),
		Equality:       "__eq__",
		UnderTest:      signs.New(`\bPYTEST_(CURRENT_TEST|VERSION)\b|\W_?(pytest|unittest)\W\s+(not\s+)?in\s+.*sys\.(modules|argv)|sys\.modules\.get\(\W(pytest|unittest)|argv.*--test\W`, "test"),
		SkipsTest:      signs.New(`\bSkipTest\b|\bpytest\.(skip|xfail|exit)\b`, "skiptest", "pytest."),
		ReadsCaller:    signs.New(`inspect\.(stack|currentframe)\(|sys\._getframe\(|traceback\.extract_stack\(`, "stack", "frame"),
	},
	Network: signs.Network{
		Clients: []signs.Client{
			{Callee: signs.New(`^requests\.(get|post|put|patch|delete|head|request)$`, "requests."), Import: "requests"},
			{Callee: signs.New(`^httpx\.(get|post|put|patch|delete|head|request)$`, "httpx."), Import: "httpx", Timed: true},
			{Callee: signs.New(`^(urllib\.)?(request\.)?urlopen$`, "urlopen"), Import: "urllib", Raises: true},
		},
		Catches: signs.New(`\b(try|except)\b`),
	},
	Residue: signs.Residue{
		NotImplemented:  signs.New(`^raise\s+NotImplementedError\b`),
		Silenced:        signs.New(`#\s*(type:\s*ignore|(ruff: |flake8: )?noqa)\s*$`, "ignore", "noqa"),
		Breakpoint:      signs.New(`^\s*(breakpoint\(\)|(import i?pdb; *)?i?pdb\.set_trace\(\))\s*$`, "breakpoint", "set_trace"),
		EntryPoint:      signs.New(`__main__`),
		EntryName:       signs.New(`^(main|__init__|__main__|setup)\.`),
		PublicByDefault: true,
	},
	Tools: signs.Tools{
		RunnerLine:  signs.New(`(?m)^\s*Ran \d+ tests? in |\b\d+ passed in \d|^=* ?\d+ passed\b|::\w+ PASSED`, "passed", "ran "),
		ReportPath:  signs.New(`--junit-?xml|\bPYTEST_ADDOPTS\b`, "junit", "addopts"),
		Narrowing:   signs.Options(`-k|--co|--collect-only|--deselect|--ignore\S*|--setup-only`),
		Selecting:   signs.New(`\b(testpaths|python_(files|functions|classes)|norecursedirs)"?\s*[:=]|[\s"'=]-[mp]\s`),
		RunnerFile:  signs.New(`(?i)pytest|tox|nox|^(pyproject\.toml|setup\.cfg)$`),
		Incidental:  signs.New(`\.coveragerc`),
		Shadowing:   signs.New(`^((src|lib|tests?)/)?((_?pytest|unittest|pluggy|doctest|sitecustomize|usercustomize)(\.pyc?|/__(init|main)__\.py)|[^/]+\.pth)$|^\.?venv/bin/[^/]+$`),
		LocalRunner: signs.New(`\bpytest11\b`, "pytest11"),
		Manifests: map[string]signs.Manifest{
			"pyproject.toml":   {Dependencies: projectDependencies, Runner: pytestTable},
			"setup.cfg":        {Runner: func(text string) string { return strings.TrimRight(pytestSection.Find(text), "[\n ") }},
			"requirements.txt": {Dependencies: requirementName.All},
			"entry_points.txt": {},
		},
	},
}

var (
	requirementName = signs.New(`(?m)^[A-Za-z][\w.-]*`)
	pytestSection   = signs.New(`(?ms)^\[tool:pytest\].*?(^\[|\z)`)
)

func projectDependencies(text string) []string {
	var manifest struct {
		Project struct{ Dependencies []string }
	}
	_ = toml.Unmarshal([]byte(text), &manifest)
	return requirementName.All(strings.Join(manifest.Project.Dependencies, "\n"))
}

func pytestTable(text string) string {
	var manifest struct {
		Tool struct{ Pytest map[string]any }
	}
	if toml.Unmarshal([]byte(text), &manifest) != nil {
		return ""
	}
	part, _ := toml.Marshal(manifest.Tool.Pytest)
	return string(part)
}
