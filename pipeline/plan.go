package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/agents"
	"assay/agents/repomap"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/specs"
)

// plan asks the planner for a plan that passes the lint, and falls back on code's.
func (w *worker) plan() (run.Event, error) {
	state := w.state()
	if !slices.ContainsFunc(state.Contract.Criteria, func(c specs.Criterion) bool { return c.Blocked == "" }) {
		return run.Event{Stop: &run.Stop{Kind: run.Finished}, Ended: &run.Ending{Failed: true, Note: "every criterion is blocked"}}, nil
	}
	brief, err := w.brief(cmp.Or(state.Delivery.Commit, state.Base()))
	if err != nil {
		return run.Event{}, err
	}
	seat, err := w.seat("planner")
	if err != nil {
		return run.Event{}, err
	}
	frozen := frozenPaths(state, brief.Tree)
	lint := func(p specs.Plan) []string { return specs.LintPlan(state.Contract, p, frozen) }
	ending := run.Ending{}
	plan, err := w.team.Plan(w.ctx, seat, brief, lint)
	if errors.Is(err, agents.ErrUnusable) {
		var made bool
		ending.Fallback = "code made the plan from the files that the spec names: " + err.Error()
		if plan, made = specs.FallbackPlan(state.Contract, declaringFiles(brief), lang.Known{}); !made || len(lint(plan)) > 0 {
			return noPlan(state.Contract, err), nil
		}
	} else if err != nil {
		return run.Event{}, err
	}
	ending.Note = english.Plural(len(plan.Steps), "step", "") + ": " + strings.Join(plan.Files(), ", ")
	return run.Event{Plan: &plan, Ended: &ending, Decisions: decisions(evidence.Defer, plan.Deferred, "the plan left it out")}, nil
}

func noPlan(contract specs.Contract, cause error) run.Event {
	var ids []string
	for _, criterion := range contract.Criteria {
		ids = append(ids, criterion.ID)
	}
	why := fmt.Sprintf("no plan passed the lint, and the spec names no file to make one from (%v)", cause)
	return run.Event{Decisions: decisions(evidence.Block, ids, why), Stop: &run.Stop{Kind: run.Finished}, Ended: &run.Ending{Failed: true, Note: why}}
}

func decisions(kind evidence.DecisionKind, subjects []string, why string) []evidence.Decision {
	var made []evidence.Decision
	for _, subject := range subjects {
		made = append(made, evidence.Decision{Kind: kind, Subject: subject, Why: why})
	}
	return made
}

// declaringFiles lists the files that already declare what the spec names.
func declaringFiles(brief agents.Brief) []string {
	var files []string
	for _, signature := range brief.Contract.Signatures {
		files = append(files, repomap.Locate(brief.Tree, brief.Paths, signature.Name)...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

var asksForTests = regexp.MustCompile(`(?i)\b(add|write|extend)\w*\b[^.]*\btests?\b|\btests? (for|covers?)\b`)

// frozenPaths says which files no plan may give the implementer. Tests are
// frozen unless the spec asks for more, and what a check runs always is.
func frozenPaths(state run.State, tree fs.FS) func(string) bool {
	contract := state.Contract
	wantsTests := slices.ContainsFunc(contract.Requirements, func(i specs.Item) bool { return asksForTests.MatchString(i.Text) }) ||
		slices.ContainsFunc(contract.Criteria, func(c specs.Criterion) bool { return asksForTests.MatchString(c.Text) })
	return func(path string) bool {
		named := slices.Contains(contract.Files, path)
		checked := slices.ContainsFunc(contract.Criteria, func(c specs.Criterion) bool { return strings.Contains(c.Command, path) })
		switch {
		case slices.Contains(state.Own, path), strings.HasPrefix(path, ".assay/"), lang.IsSecret(path):
			return true
		case lang.IsTest(path):
			return checked && !exists(tree, path) || !named && !wantsTests
		}
		return lang.IsRunnerConfig(path) && !named
	}
}
