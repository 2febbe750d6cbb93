package trial

import (
	"strings"
	"testing"
	"testing/fstest"

	"assay/pipeline/rules"
	"assay/specs"
)

func TestWhatARequirementNamesMustBeInTheCode(t *testing.T) {
	const code = `# Commands: list, close
def cmd_list(dry_run):
    f.close()
    return [i for i in issues if not i.closed]
print("usage: issues list|close")
`
	change := rules.Change{
		Base: fstest.MapFS{"issues.py": {Data: []byte("def old_name(): pass\n")}}, Paths: []string{"README.md", "issues.py"}, Changed: []rules.Path{{Name: "issues.py"}},
		Head: fstest.MapFS{"issues.py": {Data: []byte(code)}, "README.md": {Data: []byte("close, reopen, --force\n")}},
	}
	for text, want := range map[string]string{
		"The commands 'list' and 'close'":                        "close",
		"'list', 'close' and 'reopen' subcommands":               "close reopen",
		"Commands: 'list' (all of them), 'close ID'":             "close",
		"'python issues.py close ID' marks one as done":          "close",
		"'issues list' prints them":                              "",
		"Add 'def reopen(id)' to 'issues.py'":                    "reopen",
		"The '--dry-run' and '--force' flags":                    "force",
		"It is small. Write 'store.py'":                          "store.py",
		"The endpoint 'POST /issues/{id}/reopen'":                "reopen",
		"The function 'checked' has a criterion":                 "",
		"'old_name' goes away":                                   "",
		"Do not add a '--force' flag":                            "",
		"Titles are kept, for example 'milk', 'bread' and 'tea'": "",
		"'hello' becomes 'HELLO'":                                "",
		"It MAY have a 'reopen' command":                         "",
		"It works with 'pytest' and raises 'KeyError'":           "",
	} {
		contract := specs.Contract{
			Requirements: []specs.Item{{ID: "REQ-001", Text: strings.ReplaceAll(text, "'", "`")}},
			Criteria:     []specs.Criterion{{Text: "checked works"}}, Files: []string{"issues.py", "store.py"},
		}
		var got []string
		for _, f := range missingNames(contract, change) {
			got = append(got, strings.Split(f.Message, "`")[1])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
