package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

type trace struct {
	Version string       `json:"decision_trace_format_version"`
	ID      string       `json:"trace_id"`
	Title   string       `json:"title"`
	Created string       `json:"created_at"`
	Updated string       `json:"updated_at"`
	Subject traceSubject `json:"subject"`
	Events  []traceEvent `json:"events"`
}

type traceSubject struct {
	Type     string `json:"type"`
	ID       string `json:"id"`
	Path     string `json:"product_spec_path"`
	Revision int    `json:"product_spec_revision"`
}

type traceEvent struct {
	ID       string        `json:"event_id"`
	Type     string        `json:"event_type"`
	At       string        `json:"occurred_at"`
	Summary  string        `json:"summary"`
	Decision traceDecision `json:"decision"`
}

type traceDecision struct {
	Outcome   string `json:"outcome"`
	Rationale string `json:"rationale"`
}

// traceKind is a kind of event and its outcome, in the standard's words.
type traceKind struct{ event, outcome string }

func traceKindOf(kind evidence.DecisionKind) traceKind {
	switch kind {
	case evidence.Block:
		return traceKind{"scope_drift", "reopen_work"}
	case evidence.Defer:
		return traceKind{"scope_drift", "accept_tradeoff"}
	case evidence.Amend, evidence.EditSpec:
		return traceKind{"spec_revision", "update_spec"}
	case evidence.Accept, evidence.DropTest:
		return traceKind{"acceptance_criteria_drift", "accept_tradeoff"}
	case evidence.Waive:
		return traceKind{"implementation_tradeoff", "accept_tradeoff"}
	case evidence.Approve:
		return traceKind{"intent_decision", "no_action"}
	}
	return traceKind{"implementation_tradeoff", "update_implementation"}
}

// DecisionTrace writes ProductSpec's trace: the assumptions, dated at the run's
// start, then the decision records and the verdict, dated at its last event.
func DecisionTrace(w io.Writer, s run.State) error {
	t := trace{
		Version: productSpecVersion, ID: standardRunID(s), Title: title(s), Created: stamp(s.Created), Updated: stamp(s.Updated),
		Subject: traceSubject{"product_spec", s.Contract.Slug(), specPath(s), revision(s)},
	}
	add := func(kind traceKind, at, summary, why string) {
		decision := traceDecision{kind.outcome, cmp.Or(strings.TrimSpace(why), "No reason was given.")}
		t.Events = append(t.Events, traceEvent{fmt.Sprint("event-", len(t.Events)+1), kind.event, at, summary, decision})
	}
	for _, a := range s.Contract.Assumptions {
		add(traceKind{"intent_decision", "update_implementation"}, t.Created, "Assumed "+a.Rule, a.Text)
	}
	for _, d := range s.Decisions {
		add(traceKindOf(d.Kind), t.Updated, describeDecision(d), d.Why)
	}
	table, review := s.Table(), traceKind{"outcome_review", "reopen_work"}
	if table.Verdict == evidence.Pass {
		review.outcome = "no_action"
	}
	add(review, t.Updated, score(table), s.Sentence())
	return Encode(w, t)
}
