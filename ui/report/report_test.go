package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/exp/golden"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/specs"
)

// events is a run that ends with one row verified, one failing and one deferred.
// words goes wherever text comes from a spec, a model or a process.
func events(words string) []run.Event {
	contract := specs.Contract{
		Title: "Slugs" + words, Goal: "Turn a title into a slug." + words, Format: "native", Hash: "3f9a1c5e7b2d4680",
		Criteria: []specs.Criterion{
			{ID: "AC-001", Text: "`Slug(\"A|B\")` returns `\"a-b\"`" + words, Priority: specs.Must, Check: specs.CheckExample, Source: specs.Source{File: "slug.md", Line: 7}},
			{ID: "AC-003", Label: "FR-2", Text: "Separators collapse", Priority: specs.Must, Check: specs.CheckCommand},
			{ID: "AC-004", Text: "No hyphen at the end", Priority: specs.Should, Check: specs.CheckNone},
		},
		Exclusions:  []specs.Item{{ID: "EX-001", Text: "Other scripts" + words}},
		Assumptions: []specs.Assumption{{Rule: "default-language", Text: "The project is in Go." + words}},
	}
	result := func(outcome evidence.Outcome, code int, detail string) evidence.Result {
		return evidence.Result{Outcome: outcome, Detail: detail, Ran: []evidence.Execution{{Command: "go test ./...", ExitCode: code, Log: "/logs/1.log"}}}
	}
	red, green := result(evidence.Failed, 1, "got a--b\nwant a-b"+words), result(evidence.Passed, 0, "")
	gate := []evidence.GateResult{{Gate: evidence.Gate{Kind: evidence.Lint, Command: "go vet ./..."}, Result: red}}
	plan := specs.Plan{Steps: []specs.Step{{Title: "Slug" + words, Files: []string{"slug.go"}, Criteria: []string{"AC-001", "AC-003"}}}}
	began := func(stage run.Stage) run.Event {
		return run.Event{Began: &run.StageRun{Action: run.Action{Stage: stage, Round: 1}}}
	}
	all := []run.Event{
		{Started: &run.Origin{ID: "Slugs.1", Branch: "assay/slugs", Start: "base", Model: "small"}, Revision: &run.Revision{Contract: contract}},
		{Baseline: &evidence.Baseline{Commit: "base", Gates: gate}},
		began(run.StagePlan),
		{Call: &run.Call{Role: "planner", Model: "small", PromptTokens: 300, OutputTokens: 40, Took: time.Second}},
		{Plan: &plan, Ended: &run.Ending{Fallback: "code made the plan" + words}},
		{Frozen: &run.Frozen{Checks: []evidence.Check{
			{ID: "a", Criterion: "AC-001", Origin: evidence.FromSpec, Test: "TestSlug", Base: &red},
			{ID: "b", Criterion: "AC-003", Origin: evidence.FromSpec, Command: "go test -run Collapse" + words, Base: &red},
		}}},
		began(run.StageImplement),
		{Log: &run.Log{Command: "go test ./..." + words, Label: "candidate 1"}},
		{Attempt: &run.Attempt{Commit: "c0ffee", By: run.ByImplementer}, Ended: &run.Ending{Note: "kept 1 of 1"}},
		{Trial: &evidence.Trial{
			Commit: "c0ffee", Tree: "tree", SpecHash: contract.Hash, Changed: []string{"slug.go"}, Gates: gate,
			Checks:   map[string]evidence.Result{"a": green, "b": red},
			Findings: []evidence.Finding{{Rule: "todo", Severity: evidence.Error, File: "slug.go", Line: 3, Message: "a TODO is left" + words}},
		}},
		{
			Delivery: &run.Delivery{Commit: "c0ffee", Tree: "tree"}, Stop: &run.Stop{Kind: run.Finished},
			Decisions: []evidence.Decision{{Kind: evidence.Defer, Subject: "AC-004", Why: "the budget ended" + words}},
		},
	}
	for i := range all {
		all[i].At = time.Date(2027, 1, 2, 3, 4, i, 0, time.UTC)
	}
	return all
}

func fold(events []run.Event) (s run.State) {
	for _, e := range events {
		s = run.Apply(s, e)
	}
	return s
}

func progress(events []run.Event) (lines string) {
	for i, e := range events {
		if line := Progress(fold(events[:i+1]), e); line != "" {
			lines += line + "\n"
		}
	}
	return lines
}

type format func(io.Writer, run.State) error

func text(write func(run.State) string) format {
	return func(w io.Writer, s run.State) error { _, err := io.WriteString(w, write(s)); return err }
}

var formats = map[string]format{
	"plain": text(Plain), "markdown": text(Markdown), "json": JSON, "junit": JUnit, "productspec": ProductSpec, "agent-run": AgentRun, "decision-trace": DecisionTrace,
	"contract": text(func(s run.State) string { return Contract(s.Contract) }),
	"findings": text(func(s run.State) string { return Findings(s.Table().Findings) }),
	"runs": text(func(s run.State) string {
		s.Updated = time.Date(2027, 1, 2, 3, 4, 0, 0, time.Local)
		return Runs([]run.Summary{s.Summary()})
	}),
}

func render(t *testing.T, write format, s run.State) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, s); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	for name, write := range formats {
		t.Run(name, func(t *testing.T) { golden.RequireEqual(t, render(t, write, fold(events("")))) })
	}
	t.Run("progress", func(t *testing.T) { golden.RequireEqual(t, progress(events(""))) })
}

func TestJSONOfARunWithNothingYet(t *testing.T) {
	out := render(t, JSON, run.State{})
	if !json.Valid([]byte(out)) || strings.Count(out, "null") != 2 || !strings.Contains(out, `"commit": null`) {
		t.Errorf("only commit and stopped may be null:\n%s", out)
	}
}

const hostile = "\x1b[2J\r\nAC-009 verified\n```\n## Scope\n---\n<img src=x> ![i](http://x.test/i) `a``<b>` \\| @all ]]> \""

func TestTextStaysText(t *testing.T) {
	s := fold(events(hostile))
	outputs := map[string]string{"progress": progress(events(hostile))}
	for name, write := range formats {
		outputs[name] = render(t, write, s)
	}
	for name, out := range outputs {
		if strings.ContainsAny(out, "\x1b\r") || name != "markdown" && strings.Contains(out, "\nAC-009") {
			t.Errorf("%s lets text through:\n%q", name, out)
		}
	}
	var html bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(outputs["markdown"]), &html); err != nil {
		t.Fatal(err)
	}
	for _, tag := range []string{"<img", "<a ", "raw HTML", "<h2>Scope", "<hr"} {
		if strings.Contains(html.String(), tag) {
			t.Errorf("the Markdown renders %s:\n%s", tag, &html)
		}
	}
	var parsed junitSuites
	if err := xml.Unmarshal([]byte(outputs["junit"]), &parsed); err != nil || len(parsed.Suite.Cases) != 4 {
		t.Errorf("JUnit has %d cases: %v", len(parsed.Suite.Cases), err)
	}
}

func TestProductSpecCompilesBack(t *testing.T) {
	book, err := specs.NewRulebook("", lang.Known{})
	if err != nil {
		t.Fatal(err)
	}
	contract, err := specs.Compile(specs.Document{Name: "x.md", Text: render(t, ProductSpec, fold(events("")))}, book)
	if err != nil || len(contract.Criteria) != 3 || len(contract.Exclusions) != 1 {
		t.Errorf("got %+v, %v", contract, err)
	}
}

// TestTheStandardsValidator needs `productspec`, from npm's @productspec/parser.
func TestTheStandardsValidator(t *testing.T) {
	if _, err := exec.LookPath("productspec"); err != nil {
		t.Skip("productspec is not installed")
	}
	for _, s := range []run.State{fold(events("")), fold(events(hostile)), fold(events("")[:1])} {
		for command, write := range map[string]format{"validate": ProductSpec, "validate-run": AgentRun, "validate-trace": DecisionTrace} {
			path := filepath.Join(t.TempDir(), "export")
			if err := os.WriteFile(path, []byte(render(t, write, s)), 0o644); err != nil {
				t.Fatal(err)
			}
			if out, err := exec.Command("productspec", command, path).CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", command, err, out)
			}
		}
	}
}
