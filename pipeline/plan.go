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
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree/patch"
)

// plan asks the planner for a plan that passes the lint, and falls back on code's.
func (w *worker) plan() (run.Event, error) {
	state := w.state()
	if !slices.ContainsFunc(state.Contract.Criteria, func(c specs.Criterion) bool { return c.Blocked == "" }) {
		return run.Event{Stop: &run.Stop{Kind: run.Finished}, Ended: &run.Ending{Failed: true, Note: "every criterion is blocked"}}, nil
	}
	brief, err := w.cast.brief(cmp.Or(state.Delivery.Commit, state.Base()))
	if err != nil {
		return run.Event{}, err
	}
	seat, err := w.cast.seat("planner")
	if err != nil {
		return run.Event{}, err
	}
	barred := barredPaths(state, brief.Tree)
	frozen := func(path string) bool { return barred(path) != "" || barred(patch.Follow(brief.Tree, path)) != "" }
	ending := run.Ending{}
	plan, err := w.cast.team.Plan(w.ctx, seat, brief, frozen)
	if unusable := err; errors.Is(unusable, agents.ErrUnusable) {
		ending.Fallback = "code made the plan from what the spec names: " + unusable.Error()
		if plan, err = agents.PlanByCode(brief, frozen); err != nil {
			return noPlan(state.Contract, errors.Join(unusable, err)), nil
		}
	} else if err != nil {
		return run.Event{}, err
	}
	followLinks(plan, brief.Tree)
	ending.Note = english.Plural(len(plan.Steps), "step", "") + ": " + strings.Join(plan.Files(), ", ")
	return run.Event{Plan: &plan, Ended: &ending, Decisions: decisions(evidence.Defer, plan.Deferred, "the plan left it out")}, nil
}

// followLinks has a plan name the files that its symbolic links lead to, which are the ones to change.
func followLinks(plan specs.Plan, tree fs.FS) {
	for _, step := range plan.Steps {
		for i, file := range step.Files {
			step.Files[i] = patch.Follow(tree, file)
		}
		for i, signature := range step.Signatures {
			step.Signatures[i].File = patch.Follow(tree, signature.File)
		}
	}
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

var asksForTests = regexp.MustCompile(`(?i)\b(add|write|extend)\w*\b[^.]*\btests?\b|\btests? (for|covers?)\b`)

// barredPaths says why the implementer may not write a file, or gives "". Tests are
// frozen unless the spec asks for more, and what a check runs always is.
func barredPaths(state run.State, tree fs.FS) func(string) string {
	contract := state.Contract
	wantsTests := slices.ContainsFunc(contract.Requirements, func(i specs.Item) bool { return asksForTests.MatchString(i.Text) }) ||
		slices.ContainsFunc(contract.Criteria, func(c specs.Criterion) bool { return asksForTests.MatchString(c.Text) })
	return func(path string) string {
		named := slices.Contains(contract.Files, path)
		checked := slices.ContainsFunc(contract.Criteria, func(c specs.Criterion) bool { return strings.Contains(c.Command, path) })
		switch {
		case !specs.IsPlainPath(path):
			return "it is not a plain path inside the project"
		case lang.IsSecret(path):
			return "it holds secrets"
		case lang.IsTest(path) && (checked && !exists(tree, path) || !named && !wantsTests):
			return "tests are written for you, and old ones stay as they are"
		case lang.IsRunnerConfig(path) && !lang.IsTest(path) && !named:
			return "it sets how the tests are run"
		}
		return ""
	}
}
