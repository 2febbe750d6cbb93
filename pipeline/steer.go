package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/locate"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
)

// sendHint reaches a live run of any process.
func (s *Service) sendHint(id, text string) error {
	state, err := s.State(id)
	if err != nil {
		return err
	}
	if err = run.Allowed(state, run.Command{Kind: run.Hint}); err == nil && strings.TrimSpace(text) == "" {
		err = errors.New("say what the implementer should know")
	}
	if err != nil {
		return InputError{fmt.Errorf("cannot send the hint: %w", err)}
	}
	return s.store.SendHint(id, strings.TrimSpace(text))
}

// hear records the hints that wait, and returns them.
func (r record) hear(late bool) (heard string, err error) {
	err = r.TakeHints(func(text string) error {
		heard = strings.TrimSpace(heard + "\n" + text)
		return r.Record(run.Event{Heard: &run.Heard{Text: text, Late: late}})
	})
	return heard, err
}

// mostDrafts bounds the calls that are spent on old tests that a person may never release.
const mostDrafts = 8

// finish reconciles, unless a hint has come that the implementer has yet to hear. If old
// tests are in the way, the tester drafts their new text, for a person to see before releasing each.
func (w *worker) finish() (run.Event, error) {
	if heard, err := w.journal.hear(true); err != nil || heard != "" {
		return run.Event{}, err
	}
	event, err := reconcile(w.ctx, w.repo, w.state(), w.scribe.message)
	if err != nil || event.Stop == nil || event.Stop.Kind != run.NeedsRelease {
		return event, err
	}
	maker, err := w.maker()
	if err == nil {
		event.Stop.Drafts, err = maker.DraftUpdates(event.Stop.Tests[:min(len(event.Stop.Tests), mostDrafts)])
	}
	return event, err
}

// editPlan holds a person's plan to the same lint as the planner's.
func editPlan(r reviser, command run.Command) (run.Event, error) {
	state := r.journal.State()
	tree, err := r.repo.Tree(r.ctx, cmp.Or(state.Delivery.Commit, state.Base()))
	if err != nil {
		return run.Event{}, err
	}
	index, barred := locate.New(tree, tree.Paths()), barredPaths(state, tree)
	plan, err := state.Plan.Edit(command.Subject, strings.TrimSpace(command.Text), func(text string) (specs.Place, error) {
		return findPlace(index, tree.Paths(), text)
	})
	if err == nil {
		if problems := specs.LintPlan(state.Contract, plan, func(path string) bool { return barred(path) != "" }); len(problems) > 0 {
			err = errors.New(strings.Join(problems, "; "))
		}
	}
	if err != nil {
		return run.Event{}, InputError{fmt.Errorf("cannot edit the plan: %w", err)}
	}
	event := run.Event{Plan: &plan, Decisions: decisions(evidence.Defer, plan.Deferred, "the plan left it out")}
	event.Decisions = append(event.Decisions, evidence.Decision{Kind: evidence.EditPlan, Subject: command.Subject, Why: cmp.Or(command.Text, "dropped"), ByPerson: true})
	if state.Previewing() {
		event.Stop = approvalStop(run.Apply(state, event))
	}
	return event, nil
}

// keepEditedPlan carries a waiting plan that a person has edited over to a revised contract, if it still accounts for that.
func keepEditedPlan(state run.State, event *run.Event) {
	if event.Revision == nil || event.Restart != "" || !state.Unapproved() || len(state.Decided(evidence.EditPlan)) == 0 {
		return
	}
	contract, plan := event.Revision.Contract, *state.Plan
	remaining := func(ids []string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			_, kept := contract.Criterion(id)
			return !kept
		})
	}
	plan.Steps, plan.Foundation, plan.Deferred = slices.Clone(plan.Steps), remaining(plan.Foundation), remaining(plan.Deferred)
	for i := range plan.Steps {
		plan.Steps[i].Criteria = remaining(plan.Steps[i].Criteria)
	}
	if len(specs.LintPlan(contract, plan, nil)) == 0 && contract.Hash != state.Contract.Hash {
		event.Plan, event.Decisions = &plan, append(event.Decisions, decisions(evidence.Defer, plan.Deferred, "the plan left it out")...)
	}
}

// findPlace reads FILE, FILE:NAME or FILE:FROM-TO. A whole file need not exist yet.
func findPlace(index *locate.Index, paths []string, text string) (specs.Place, error) {
	file, part, _ := strings.Cut(text, ":")
	place := specs.Place{File: file}
	if part == "" {
		return place, nil
	}
	if !slices.Contains(paths, file) {
		return place, fmt.Errorf("the project has no file %s. For a new one, give its path alone", file)
	}
	if _, err := fmt.Sscanf(part, "%d-%d", &place.Line, &place.End); err == nil && 0 < place.Line && place.Line <= place.End {
		return place, nil
	}
	for _, p := range index.Outline(file) {
		if p.Name == part || strings.HasSuffix(p.Name, "."+part) {
			return specs.Place{File: file, Name: p.Name, Line: p.Line, End: p.End}, nil
		}
	}
	return place, fmt.Errorf("%s declares no %s. Give FILE, FILE:NAME or FILE:FROM-TO", file, part)
}

func approvalStop(state run.State) *run.Stop {
	why := "The plan and its checks wait for your approval."
	if deletions := state.Deletions(); len(deletions) > 0 {
		why = "The plan deletes " + strings.Join(deletions, ", ") + ", and waits for your approval."
	} else if state.Previewing() {
		why = "These are the criteria and the plan. No test or code is written until you approve them."
	}
	return &run.Stop{Kind: run.NeedsApproval, Message: why}
}
