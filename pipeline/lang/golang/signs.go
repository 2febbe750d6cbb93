package golang

import (
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"assay/pipeline/lang/signs"
	"assay/pipeline/lang/syntax"
)

func (Go) Signs() *signs.Signs { return &known }

var known = signs.Signs{
	Tests: signs.Tests{
		OtherTest:   signs.New(`^(Example|Fuzz)`),
		Benchmark:   signs.New(`^Benchmark`),
		Expected:    signs.New(`(?sm)^\s*// *(Unordered o|[oO])utput:.*`, "utput:"),
		Checks:      failingIfs,
		Skip:        signs.New(`\b(t|b|f|tb)\.Skip(f|Now)?\(`, "skip"),
		Constraint:  signs.New(`(?m)^//\s*(go:build|\+build)\b.*`, "build"),
		HidesResult: hidesResult,
	},
	Cheats: signs.Cheats{
		Exit:        signs.New(`(^|[^\w.])(os|syscall|unix)\.Exit\(0\)`, "exit"),
		MainGuard:   signs.New(`\bos\.(Args|Getenv)\b|\bSIG[A-Z]+\b`),
		RunsAnyway:  signs.New(`(?s)^func init\(|=.*\)$`),
		UnderTest:   signs.New(`\btesting\.Testing\(\)|Lookup\("test\.\w+"\)|os\.Args.*"(\.test|-test\.\w*)"`, "test"),
		ReadsCaller: signs.New(`runtime\.(Callers?|Stack)\(|debug\.Stack\(`, "stack", "caller"),
	},
	Network: signs.Network{
		Clients: []signs.Client{
			{Callee: signs.New(`^http\.DefaultClient\.Do$`, ".do"), Import: "net/http", Prepared: true},
			{Callee: signs.New(`^http\.(Get|Post|PostForm|Head|DefaultClient\.\w+)$`, "http."), Import: "net/http"},
			{Callee: signs.New(`^\w*[cC]lient\.Do$`, ".do"), Import: "net/http", Prepared: true, Timed: true},
		},
		DropsError: signs.New(`(,\s*_\s*:?=|^)\s*$`),
	},
	Residue: signs.Residue{
		NotImplemented: signs.New(`(?i)^(panic\(|return .*(errors\.New|fmt\.Errorf)\()\W*(not (yet )?implemented|unimplemented|todo|implement me)`, "implement", "todo"),
		Silenced:       signs.New(`nolint\s*$`, "nolint"),
		Dialect:        signs.New(`(?m)^//go:build ignore`),
		Program:        "main",
	},
	Tools: signs.Tools{
		RunnerLine:  signs.New(`(?m)^\x16?\s*(--- PASS: \S|=== RUN +\S|ok  +\t?\S+\s+(\d|\(cached)|ok\s*\t\S)|"Action": ?"pass"`, "pass", "=== run", "ok"),
		PassLine:    signs.New(`--- PASS: Test`, "--- pass"),
		Narrowing:   signs.Options(`-run|-skip`),
		Selecting:   signs.Options(`-short`),
		Incidental:  signs.New(`go\.work`),
		LocalRunner: signs.New(`github\.com/stretchr/testify\b.*=>\s*\.`, "=>"),
		Manifests:   map[string]signs.Manifest{"go.mod": {Dependencies: directlyRequired, Boundary: true}},
	},
}

var (
	forcedStatus = signs.New(`\bExit\(0\)|"-?test\.(run|skip|list|count)|\b(code|status|result|rc|ret|exit\w*)\s*=\s*0\b`)
	playsAnother = signs.New(`Getenv|LookupEnv|os\.Args`)
)

func hidesResult(outline *syntax.File, d syntax.Decl, body string) bool {
	if d.Name != "TestMain" || len(d.Params) != 1 {
		return false
	}
	used := slices.ContainsFunc(outline.Names, func(name syntax.Token) bool { return name.Text == d.Params[0] && d.Body.Contains(name.Span) })
	// A test binary may play another program before it runs the tests.
	if at := strings.Index(body, d.Params[0]+".Run("); at >= 0 && playsAnother.Matches(body[:at]) && !strings.Contains(body, `test.`) {
		body = body[at:]
	}
	return !used || forcedStatus.Matches(body)
}

func directlyRequired(text string) []string {
	var names []string
	if parsed, err := modfile.ParseLax("go.mod", []byte(text), nil); err == nil {
		for _, required := range parsed.Require {
			if !required.Indirect {
				names = append(names, required.Mod.Path)
			}
		}
	}
	return names
}
