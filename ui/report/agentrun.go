package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

type agentRun struct {
	Version string `json:"agent_run_format_version"`
	ID      string `json:"run_id"`
	Agent   struct {
		Name string `json:"name"`
	} `json:"agent"`
	Spec struct {
		Path     string `json:"path"`
		Revision int    `json:"spec_revision"`
	} `json:"product_spec"`
	Started   string        `json:"started_at"`
	Completed string        `json:"completed_at,omitempty"`
	Status    string        `json:"status"`
	Items     []checkedItem `json:"checked_items"`
	Drift     struct {
		Detected bool   `json:"detected"`
		Summary  string `json:"summary,omitempty"`
	} `json:"drift"`
	Claim string `json:"completion_claim"`
}

type checkedItem struct {
	ID       string `json:"item_id"`
	Status   string `json:"status"`
	Evidence []link `json:"evidence,omitempty"`
	Notes    string `json:"notes,omitempty"`
}

type link struct {
	Type  string `json:"type"`
	URL   string `json:"url"`
	Title string `json:"title"`
}

// AgentRun writes ProductSpec's receipt of a run, with the IDs that ProductSpec
// gives. Only a verified row has passed, and only a PASS is completed.
func AgentRun(w io.Writer, s run.State) error {
	table := s.Table()
	r := agentRun{Version: productSpecVersion, ID: standardRunID(s), Started: stamp(s.Created), Claim: score(table)}
	r.Agent.Name, r.Spec.Path, r.Spec.Revision = "assay", specPath(s), revision(s)
	switch {
	case s.Stop == nil || s.Stop.Kind == run.Interrupted:
		r.Status = "draft"
	case s.Stop.Waiting() || s.Stop.Kind == run.Broken:
		r.Status = "blocked"
	case table.Verdict == evidence.Pass:
		r.Status, r.Completed = "completed", stamp(s.Updated)
	default:
		r.Status, r.Completed = "failed", stamp(s.Updated)
	}
	for i, id := range criterionIDs(s.Contract) {
		row, _ := table.Row(s.Contract.Criteria[i].ID)
		r.Items = append(r.Items, checked(id, row))
	}
	for _, id := range metricIDs(s.Contract) {
		r.Items = append(r.Items, checkedItem{ID: id, Status: "not_checked"})
	}
	drifts := slices.DeleteFunc(slices.Clone(s.Decisions), func(d evidence.Decision) bool {
		return d.Lapsed || !strings.HasSuffix(traceKindOf(d.Kind).event, "_drift")
	})
	r.Drift.Detected, r.Drift.Summary = len(drifts) > 0, strings.Join(each(drifts, describeDecision), "; ")
	return Encode(w, r)
}

func checked(id string, row evidence.Row) checkedItem {
	item := checkedItem{ID: id, Status: "not_checked", Notes: strings.TrimSpace(fmt.Sprintf("%s, origin %s. %s", row.Status, row.Origin, row.Reason))}
	switch {
	case row.Pending:
	case row.Status == evidence.Verified:
		item.Status = "passed"
	case row.Status == evidence.Generated:
		item.Status = "failed"
	case row.Status == evidence.Blocked:
		item.Status = "blocked"
	}
	item.Evidence = each(executions(row), func(e evidence.Execution) link {
		return link{"other", e.Log, fmt.Sprintf("%s (exit %d)", e.Command, e.ExitCode)}
	})
	return item
}
