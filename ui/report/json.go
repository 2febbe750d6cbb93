package report

import (
	"encoding/json"
	"io"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
)

// document is a public contract: fields may be added, never renamed or removed.
type document struct {
	Run          string                  `json:"run"`
	Title        string                  `json:"title"`
	Verdict      evidence.Verdict        `json:"verdict"`
	Status       string                  `json:"status"`
	Stopped      *run.Stop               `json:"stopped"`
	Branch       string                  `json:"branch"`
	Commit       *string                 `json:"commit"`
	Base         string                  `json:"base"`
	SpecHash     string                  `json:"spec_hash"`
	Model        string                  `json:"model"`
	Replay       bool                    `json:"replay"`
	Worktree     string                  `json:"worktree"`
	Criteria     []criterionEntry        `json:"criteria"`
	Requirements []evidence.Requirement  `json:"requirements"`
	Plan         []specs.Part            `json:"plan"`
	Coverage     []evidence.FileCoverage `json:"coverage"`
	Findings     []evidence.Finding      `json:"findings"`
	Gates        []gateEntry             `json:"gates"`
	BaseFailures []string                `json:"base_failures"`
	Assumptions  []specs.Assumption      `json:"assumptions"`
	Decisions    []evidence.Decision     `json:"decisions"`
	Fallbacks    []Fallback              `json:"fallbacks"`
	GaveUp       string                  `json:"gave_up,omitempty"`
	Notices      []string                `json:"notices"`
	Sandbox      sandboxEntry            `json:"sandbox"`
	Usage        usageEntry              `json:"usage"`
}

type criterionEntry struct {
	ID       string               `json:"id"`
	Label    string               `json:"label,omitempty"`
	Text     string               `json:"text"`
	Priority specs.Priority       `json:"priority"`
	Status   evidence.Status      `json:"status"`
	Origin   evidence.Origin      `json:"origin"`
	Guard    bool                 `json:"guard"`
	Progress string               `json:"progress,omitempty"`
	Reason   string               `json:"reason"`
	Cause    evidence.Cause       `json:"cause"`
	Next     string               `json:"next"`
	Opinion  *evidence.Opinion    `json:"opinion,omitempty"`
	Evidence []evidence.Execution `json:"evidence"`
}

type gateEntry struct {
	evidence.Gate
	Outcome  evidence.Outcome     `json:"outcome"`
	Evidence []evidence.Execution `json:"evidence"`
}

type sandboxEntry struct {
	Level    string   `json:"level"`
	Confined []string `json:"confined"`
	Open     []string `json:"open"`
}

type usageEntry struct {
	run.Usage
	Seconds float64      `json:"seconds"`
	Stages  []stageEntry `json:"stages"`
}

type stageEntry struct {
	Stage run.Stage `json:"stage"`
	run.Usage
	Seconds float64 `json:"seconds"`
}

// JSON writes one document. Its lists are never null; its commit is null when
// there is no attempt.
func JSON(w io.Writer, s run.State) error {
	table := s.Table()
	d := document{
		Run: s.ID, Title: s.Contract.Title, Verdict: table.Verdict, Status: s.Status(), Stopped: s.Stop,
		Branch: s.Branch, Base: s.Base(), SpecHash: s.Contract.Hash, Model: s.Model, Replay: s.Replay, Worktree: Worktree(s),
		Criteria:     each(table.Rows, func(row evidence.Row) criterionEntry { return criterionOf(row, s.MarkOf(row)) }),
		Requirements: listed(table.Requirements),
		Coverage:     listed(table.Coverage),
		Plan:         []specs.Part{},
		Findings:     listed(table.Findings),
		Gates: each(gates(s), func(g evidence.GateResult) gateEntry {
			return gateEntry{g.Gate, g.Result.Outcome, listed(g.Result.Ran)}
		}),
		BaseFailures: listed(table.BaseFailures),
		Assumptions:  listed(s.Contract.Assumptions),
		Decisions:    listed(s.Decisions),
		Fallbacks:    Fallbacks(s),
		GaveUp:       s.GaveUp,
		Notices:      listed(s.Notices),
		Sandbox:      sandboxEntry{s.Sandbox.Level, listed(s.Sandbox.Confined), listed(s.Sandbox.Open)},
		Usage: usageEntry{s.Usage(), seconds(s.Worked()), each(costs(s), func(c cost) stageEntry {
			return stageEntry{c.stage, c.Usage, seconds(c.took)}
		})},
	}
	if s.Plan != nil {
		d.Plan = listed(s.Plan.Parts())
	}
	if s.Delivery.Commit != "" {
		d.Commit = &s.Delivery.Commit
	}
	return Encode(w, d)
}

func criterionOf(row evidence.Row, mark run.Mark) criterionEntry {
	c := row.Criterion
	return criterionEntry{
		ID: c.ID, Label: c.Label, Text: c.Text, Priority: c.Priority, Status: row.Status, Origin: row.Origin, Guard: row.Guard,
		Progress: mark.String(), Reason: row.Reason, Cause: row.Cause, Next: row.Next, Opinion: row.Opinion, Evidence: listed(executions(row)),
	}
}

// Encode writes any value in the form that all of assay's JSON has.
func Encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
