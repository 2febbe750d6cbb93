package pipeline

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/specs"
	"assay/worktree/patch"
)

// draw is one round's candidates: what they start from and what screens them.
type draw struct {
	seat   agents.Seat
	brief  agents.Brief
	order  agents.Order
	start  trial.Layout
	checks []evidence.Check
	count  int
	// listens is true when a refusal is better answered in the next round than drawn again.
	listens bool
}

// implement draws a round of candidates for a step, and commits the best.
func (w *worker) implement() (run.Event, error) {
	state, step := w.state(), w.action.Step
	d, err := w.prepareDraw()
	if err != nil {
		return run.Event{}, err
	}
	best, round, err := w.drawCandidates(d)
	if err != nil {
		return run.Event{}, err
	}
	round.Step = step
	event := run.Event{Round: &round, Ended: &run.Ending{Note: fmt.Sprintf("%d of %d candidates drawn", round.Candidates, d.count)}}
	if best == nil {
		event.Ended = &run.Ending{Failed: true, Note: round.Problem}
		event.Decisions = decisions(evidence.Block, without(state.Plan.Due(step), state.Decided(evidence.Block)), "no usable code came: "+round.Problem)
		return event, nil
	}
	subject := state.Plan.Steps[step].Title
	if w.action.Round > 1 {
		subject = "Fix: " + subject
	}
	commit, err := w.bench().Commit(w.ctx, state.Head, trial.Layout{Commit: d.start.Commit, Files: best.files}, state.ActiveChecks(), w.message(subject, state.Plan.Steps[step].Criteria))
	event.Attempt = &run.Attempt{Action: w.action, Commit: commit, By: run.ByImplementer}
	return event, err
}

func (w *worker) prepareDraw() (d draw, err error) {
	state, index := w.state(), w.action.Step
	work, due := state.Work[index], state.Plan.Due(index)
	if d.seat, err = w.seat("implementer"); err != nil {
		return d, err
	}
	budget := agents.BudgetFor(d.seat.Model)
	d.checks = evidence.Only(state.ActiveChecks(), func(c evidence.Check) bool { return slices.Contains(due, c.Criterion) })
	if slices.ContainsFunc(d.checks, func(c evidence.Check) bool { return c.Source != "" && !c.Final }) {
		// Only a second, independent candidate can show that a test of the tester's is wrong.
		budget.Candidates = max(budget.Candidates, 2)
	}
	d.count, d.listens = cmp.Or(w.Config.Candidates, budget.Candidates), budget.Repairs
	d.order = agents.Order{Step: state.Plan.Steps[index], Candidate: work.Candidates, Hint: strings.TrimSpace(state.Tweak + "\n" + state.Hint)}
	d.start.Commit = cmp.Or(state.Delivery.Commit, state.Base())
	if work.Problem != "" && budget.Mends {
		d.order.Fixes = []string{"Your last reply could not be used: " + work.Problem}
	}
	if state.Best != nil && (w.action.Round > 1 || state.Tweak != "") {
		faults := state.RepairFaults(index)
		if budget.Repairs || state.Tweak != "" || budget.Mends && (state.InheritsCode || !slices.ContainsFunc(faults, isWrongAnswer)) {
			if work.Tip != nil {
				d.start.Commit = work.Tip.Commit
			}
			d.order.Step, d.order.Fixes = widen(state, index), append(d.order.Fixes, fixes(faults)...)
		} else if !state.InheritsCode {
			if d.start.Files, err = w.afresh(*state.Plan, index); err != nil {
				return d, err
			}
		}
	}
	if d.brief, err = w.brief(d.start.Commit); err != nil {
		return d, err
	}
	d.brief.Tree = patch.Overlay(d.brief.Tree, d.start.Files)
	return d, nil
}

// isWrongAnswer tells code that ran and was wrong from code that needs a mechanical fix.
func isWrongAnswer(fault run.Fault) bool {
	return fault.Row != nil && slices.ContainsFunc(fault.Row.Proofs, func(p evidence.Proof) bool { return p.Result != nil && p.Result.Outcome == evidence.Failed })
}

// widen gives a step the files that a fix may change, and the signatures of the steps before it.
func widen(state run.State, index int) specs.Step {
	step := state.Plan.Steps[index]
	step.Files = state.Files(index, true)
	for _, earlier := range state.Plan.Steps[:index] {
		step.Signatures = slices.Concat(step.Signatures, earlier.Signatures)
	}
	return step
}

// afresh puts the files that are a step's alone back as they were on the base,
// so that a weak model is not shown its own failed code.
func (w *worker) afresh(plan specs.Plan, index int) ([]patch.File, error) {
	base, err := w.repo.Tree(w.ctx, w.state().Base())
	if err != nil {
		return nil, err
	}
	others := specs.Plan{Steps: slices.Delete(slices.Clone(plan.Steps), index, index+1)}.Files()
	var files []patch.File
	for _, path := range without(plan.Steps[index].Files, others) {
		text, err := fs.ReadFile(base, path)
		files = append(files, patch.File{Path: path, Text: string(text), Delete: err != nil})
	}
	return files, nil
}

// fixes words each fault for the implementer, with the output that shows it.
func fixes(faults []run.Fault) []string {
	var list, shown []string
	add := func(head, detail string) {
		if detail = strings.TrimSpace(detail); detail != "" && !slices.Contains(shown, detail) {
			head, shown = head+"\n"+detail, append(shown, detail)
		}
		list = append(list, head)
	}
	for _, fault := range faults {
		if f := fault.Finding; f != nil {
			place := strings.TrimSuffix(fmt.Sprintf("%s:%d", f.File, f.Line), ":0")
			add(strings.TrimSpace(place+" "+f.Message), f.Detail)
			continue
		}
		row := fault.Row
		for _, proof := range row.Proofs {
			if proof.Result != nil && proof.Result.Outcome.Broken() {
				add(fmt.Sprintf("%s, %s: %s", row.Criterion.ID, proof.Check.Name(), proof.Result.Outcome), proof.Result.Detail)
			}
		}
		if row.Opinion != nil && !row.Opinion.Met {
			add(fmt.Sprintf("%s: the reviewer objects to `%s`", row.Criterion.ID, row.Opinion.Quote), row.Opinion.Fix)
		}
	}
	return list
}
