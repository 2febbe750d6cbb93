package agents

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"assay/agents/llm"
	"assay/agents/locate"
	"assay/pipeline/lang"
	"assay/specs"
)

var (
	strong = llm.Model{Name: "strong", Parameters: 9e9, Window: 8192}
	weak   = llm.Model{Name: "weak", Parameters: 3e9, Window: 8192, Continues: true, Tools: true}
	toy    = llm.Model{Name: "tiny", Parameters: 135e6, Window: 8192, Continues: true}
)

// script answers with its replies in order, then repeats the last.
type script struct {
	t       *testing.T
	replies []string
	capped  bool
	calls   []llm.Request
}

func (s *script) Chat(_ context.Context, r llm.Request) (llm.Reply, error) {
	if r.Schema != nil && !json.Valid(r.Schema) {
		s.t.Errorf("the schema is not JSON: %s", r.Schema)
	}
	if need := llm.EstimateTokens(r.Text()) + r.MaxTokens; need > r.Model.Window || r.MaxTokens <= 0 {
		s.t.Errorf("the %s needs %d tokens of %d, with a cap of %d", r.Role, need, r.Model.Window, r.MaxTokens)
	}
	s.calls = append(s.calls, r)
	text := ticks(s.replies[min(len(s.calls), len(s.replies))-1])
	if words := strings.SplitN(text, " ", 3); words[0] == "CALL" {
		return llm.Reply{Calls: []llm.ToolCall{{Name: words[1], Arguments: words[2]}}}, nil
	}
	return llm.Reply{Text: text, Capped: s.capped}, nil
}

func (s *script) lastPrompt() string { return s.calls[len(s.calls)-1].Text() }

func seated(t *testing.T, model llm.Model, replies ...string) (Seat, *script) {
	s := &script{t: t, replies: replies}
	return Seat{Chat: s, Model: model, Seed: 1}, s
}

// ticks lets a fixture spell a fence as three apostrophes.
func ticks(text string) string { return strings.ReplaceAll(text, "'''", "```") }

func tree(pathsAndTexts ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(pathsAndTexts, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return files
}

func team(t *testing.T, pathsAndTexts ...string) *Team {
	t.Helper()
	loaded, err := Load(tree(pathsAndTexts...))
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

const (
	areaSpec = "# Area\n\nImplement `Area` in `area.go`.\n\n## Background\n\nReturn the area of a rectangle.\n\n## Out of scope\n- Circles\n\n" +
		"## Acceptance criteria\n- [ ] `Area(2, 3)` returns `6`\n- [ ] `Area(0, 9)` returns `0`\n"
	areaStub = "package shape\n\nfunc Area(w, h int) int {\n\tpanic(\"secret body\")\n}\n"
	areaCode = "package shape\n\nfunc Area(w, h int) int {\n\treturn w * h\n}\n"
	areaDiff = "diff --git a/area.go b/area.go\n--- a/area.go\n+++ b/area.go\n@@ -3,3 +3,3 @@\n func Area(w, h int) int {\n-\tpanic(\"secret body\")\n+\treturn w * h\n }\n"
	areaPlan = `{"steps":[{"title":"Write Area","files":["area.go"],"delete":[],"signatures":[]}],"criteria":{"AC-001":1,"AC-002":1}}`
)

var bothCriteria = []string{"AC-001", "AC-002"}

// areaBrief is a one-function task, with any further files in its tree.
func areaBrief(t *testing.T, pathsAndTexts ...string) Brief {
	t.Helper()
	book, err := specs.NewRulebook("", lang.Known{})
	if err != nil {
		t.Fatal(err)
	}
	contract, err := specs.Compile(specs.Document{Name: "spec.md", Text: areaSpec}, book)
	if err != nil {
		t.Fatal(err)
	}
	files := tree(append([]string{"go.mod", "module example.com/shape\n", "area.go", areaStub}, pathsAndTexts...)...)
	step := specs.Step{
		ID: "S1", Title: "Write Area", Files: []string{"area.go"}, Criteria: bothCriteria,
		Signatures: []specs.Signature{{File: "area.go", Name: "Area", Text: "func Area(w, h int) int"}},
	}
	paths := slices.Sorted(maps.Keys(files))
	return Brief{Contract: contract, Plan: specs.Plan{Steps: []specs.Step{step}}, Tree: files, Paths: paths, Index: locate.New(files, paths), Language: "go"}
}

func noneFrozen(string) bool { return false }

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			t.Errorf("%q must not be in:\n%s", word, text)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
