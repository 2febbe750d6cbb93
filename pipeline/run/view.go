package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/pipeline/evidence"
)

// Progress is the model call under way. It is never journalled.
type Progress struct {
	Role, Model string
	// Phase is waiting, loading, reading or writing, and empty between calls.
	Phase string
	// Tokens counts those of the reply so far, and MostTokens is its budget.
	Tokens, MostTokens    int
	TokensPerSecond       float64
	PromptTokens, Window  int
	Candidate, Candidates int
}

// Snapshot is what a screen shows of a run.
type Snapshot struct {
	State    State
	Progress Progress
}

// Summary is one line of a list of runs.
type Summary struct {
	ID       string           `json:"run"`
	Title    string           `json:"title"`
	Branch   string           `json:"branch"`
	Subdir   string           `json:"subdir,omitempty"`
	Model    string           `json:"model"`
	Status   string           `json:"status"`
	Verdict  evidence.Verdict `json:"verdict"`
	Verified int              `json:"verified"`
	Criteria int              `json:"criteria"`
	NeedsYou bool             `json:"needs_you"`
	Live     bool             `json:"live"`
	Created  time.Time        `json:"created"`
	Updated  time.Time        `json:"updated"`
}

// Summary sums a run up.
func (s State) Summary() Summary {
	table := s.Table()
	return Summary{
		ID: s.ID, Title: s.Contract.Title, Branch: s.Branch, Subdir: s.Subdir, Model: s.Model, Status: s.Status(),
		Verdict: table.Verdict, Verified: len(table.Verified()), Criteria: len(table.Rows),
		NeedsYou: !s.Live && !s.over(table), Live: s.Live, Created: s.Created, Updated: s.Updated,
	}
}

// over says that a run needs nothing more of a person.
func (s State) over(table evidence.Table) bool {
	return s.closed() || s.stopped(Finished) && (table.Verdict == evidence.Pass || !s.WritesCode())
}

// DoneWithWorktree says that a run gives its worktree back when it stops.
func (s State) DoneWithWorktree() bool { return !s.WritesCode() || s.over(s.Table()) }

// Status is "running", or the kind of stop. A run that nobody holds and that
// never stopped was interrupted.
func (s State) Status() string {
	switch {
	case s.Stop != nil:
		return string(s.Stop.Kind)
	case s.Live:
		return "running"
	}
	return string(Interrupted)
}

// Sentence says what is happening, or why the run stopped. It names no key or command.
func (s State) Sentence() string {
	switch {
	case s.Stop != nil && s.Stop.Message != "":
		return s.Stop.Message
	case s.Status() == string(Interrupted):
		return "The run was interrupted. Nothing is lost, and it can be resumed."
	case s.Stop != nil:
		return outcome(s.Table(), s.Branch)
	case len(s.Stages) == 0:
		return "Starting."
	}
	action := s.Stages[len(s.Stages)-1].Action
	if action.Stage == StageImplement && s.Plan != nil && action.Step < len(s.Work) {
		return fmt.Sprintf("The implementer is on step %d of %d, round %d of %d: %s",
			action.Step+1, len(s.Work), action.Round, s.Work[action.Step].Limit, s.Plan.Steps[action.Step].Title)
	}
	return cmp.Or(doing[action.Stage], "Working out the verdict.")
}

var doing = map[Stage]string{
	StageSpec:     "Compiling the spec.",
	StageBaseline: "Running the project's own tests before any change.",
	StagePlan:     "The planner is choosing the code to change.",
	StageChecks:   "Making a test for each criterion, and running it before the change.",
	StageTest:     "Running every check, and the project's own tests, on the new code.",
	StageReview:   "The reviewer is reading the diff.",
	StageDocument: "The documenter is writing.",
	StageRebase:   "Rebasing onto the target, away from your checkout.",
	StageMerge:    "Moving the target branch.",
}

func outcome(table evidence.Table, branch string) string {
	if table.Verdict == evidence.Pass {
		return fmt.Sprintf("%d of %d criteria verified on %s.", len(table.Verified()), len(table.Rows), cmp.Or(branch, "this commit"))
	}
	i := slices.IndexFunc(table.Rows, func(r evidence.Row) bool { return r.Status != evidence.Verified && r.Status != evidence.Deferred })
	if i >= 0 {
		row := table.Rows[i]
		reason, _, _ := strings.Cut(row.Reason, "\n")
		return fmt.Sprintf("%s is not verified (%s). Likely cause: %s.", row.Criterion.ID, reason, row.Cause)
	}
	if errs := table.Errors(); len(errs) > 0 {
		return fmt.Sprintf("Finding %s stands: %s", errs[0].ID, errs[0].Message)
	}
	return "Nothing is verified."
}

// EvidenceLogs lists the logs behind the table or, before there is one, every command's so far.
func (s State) EvidenceLogs() []Log {
	if s.Best == nil {
		return slices.DeleteFunc(slices.Clone(s.Logs), Log.IsTranscript)
	}
	cited := map[string]bool{}
	cite := func(result evidence.Result) {
		for _, ran := range result.Ran {
			cited[ran.Log] = true
		}
	}
	for _, gate := range s.Best.Trial.Gates {
		cite(gate.Result)
	}
	for _, result := range s.Best.Trial.Checks {
		cite(result)
	}
	return slices.DeleteFunc(slices.Clone(s.Logs), func(l Log) bool { return !cited[l.Path] })
}
