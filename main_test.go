package main

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

var (
	pure     = []string{"specs", "pipeline/evidence", "pipeline/run", "worktree/patch", "pipeline/lang/syntax"}
	judgeKit = []string{"specs", "pipeline/evidence", "worktree/patch", "pipeline/lang"}
)

// mayImport is the layering that docs/architecture.md describes. A name that
// ends in a slash stands for every package below it.
var mayImport = map[string][]string{
	"specs":                  {"pipeline/lang/spell"},
	"specs/source":           {"specs"},
	"worktree":               {"worktree/", "pipeline/lang", "pipeline/lang/glob"},
	"worktree/disk":          nil,
	"worktree/patch":         {"pipeline/lang"},
	"worktree/proc":          {"worktree/disk"},
	"agents":                 append([]string{"agents/edit", "agents/llm", "agents/locate", "agents/tiny", "agents/reply"}, judgeKit...),
	"agents/llm":             nil,
	"agents/llm/llmtest":     {"agents/llm"},
	"agents/edit":            {"worktree/patch", "pipeline/lang"},
	"agents/reply":           {"agents/edit", "agents/llm", "pipeline/lang"},
	"agents/locate":          {"worktree/patch", "pipeline/lang"},
	"agents/tiny":            {"agents/llm", "pipeline/lang", "specs"},
	"agents/setup":           {"agents/llm", "agents/setup/gguf", "worktree/proc"},
	"agents/setup/gguf":      nil,
	"pipeline/evidence":      {"specs"},
	"pipeline/run":           {"specs", "pipeline/evidence"},
	"pipeline/journal":       {"pipeline/run", "pipeline/evidence"},
	"pipeline/lang":          {"specs", "pipeline/evidence", "pipeline/lang/"},
	"pipeline/lang/":         {"specs", "pipeline/evidence", "pipeline/lang/"},
	"pipeline/rules":         append([]string{"pipeline/lang/cmdline", "pipeline/lang/signs", "pipeline/lang/spell"}, judgeKit...),
	"pipeline/config":        {"pipeline/evidence", "pipeline/rules", "worktree/patch"},
	"pipeline/models":        {"agents", "agents/llm", "agents/setup", "pipeline/config", "pipeline/run"},
	"pipeline/trial":         append([]string{"agents/locate", "pipeline/lang/cmdline", "pipeline/lang/toolchain", "worktree", "worktree/proc", "pipeline/config", "pipeline/rules", "pipeline/lang"}, judgeKit...),
	"pipeline/checks":        append([]string{"agents", "agents/locate", "pipeline/lang/", "pipeline/run"}, judgeKit...),
	"pipeline/lang/testfile": {"pipeline/lang", "pipeline/lang/"},
	"pipeline/merge":         append([]string{"worktree", "pipeline/run", "pipeline/trial"}, judgeKit...),
	"pipeline/demo":          {"agents/llm", "worktree", "worktree/patch"},
	"pipeline/eval":          {"pipeline/config", "pipeline/evidence", "pipeline/lang", "pipeline/lang/", "pipeline/trial", "worktree", "worktree/"},
	"pipeline":               {"specs", "specs/", "agents", "agents/", "worktree", "worktree/", "pipeline/"},
	"themes":                 nil,
	"ui":                     append([]string{"themes", "ui/logview", "ui/report"}, pure...),
	"ui/logview":             {"themes"},
	"ui/report":              append([]string{"themes"}, pure...),
	"ui/cli":                 {""},
}

func TestPackagesImportOnlyWhatTheyMay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "assay/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		name, inner := strings.CutPrefix(fields[0], "assay/")
		allowed, known := mayImport[name]
		if !known {
			allowed, known = mayImport[path.Dir(name)+"/"]
		}
		if inner && !known {
			t.Errorf("%s has no place in the layering", name)
		}
		for _, imported := range fields[1:] {
			ours, isOurs := strings.CutPrefix(imported, "assay/")
			permitted := slices.ContainsFunc(allowed, func(a string) bool {
				return a == ours || a == "" || strings.HasSuffix(a, "/") && strings.HasPrefix(ours, a)
			})
			switch {
			case inner && isOurs && !permitted:
				t.Errorf("%s imports %s", name, ours)
			case slices.Contains(pure, name) && slices.Contains([]string{"os", "os/exec", "net", "net/http"}, imported):
				t.Errorf("%s is pure, and imports %s", name, imported)
			case strings.HasPrefix(imported, "charm.land/") && name != "themes" && !strings.HasPrefix(name, "ui"):
				t.Errorf("%s is no part of the UI, and imports %s", name, imported)
			}
		}
	}
}
