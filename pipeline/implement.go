package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/specs"
	"assay/worktree"
	"assay/worktree/patch"
)

// implementer has a model write code for one action, and tries it on a bench.
type implementer struct {
	cast   *cast
	scribe scribe
	bench  trial.Bench
	action run.Action
}

// implement draws a round of candidates for a step, and commits the best. No model is asked for what a formatter can mend.
func (m implementer) implement() (run.Event, error) {
	state, step := m.cast.journal.State(), m.action.Step
	if tip, ok := lintedOnly(state, step); ok {
		files, err := reformatted(m.cast.ctx, m.bench, tip)
		if err != nil {
			return run.Event{}, err
		}
		if len(files) > 0 {
			event := run.Event{Round: &run.Round{Step: step}, Ended: &run.Ending{Note: "the project's formatter rewrote the new lines"}}
			return m.commit(event, trial.Layout{Commit: tip.Commit, Files: files})
		}
	}
	d, err := m.prepareDraw()
	if err != nil {
		return run.Event{}, err
	}
	round, err := d.candidates(m.cast.team, m.cast.calls.Drawing)
	if err != nil {
		return run.Event{}, err
	}
	round.Step = step
	event := run.Event{Round: &round, Ended: &run.Ending{Note: fmt.Sprintf("%d of %d candidates drawn", round.Candidates, d.count)}}
	if d.bench.best == nil {
		event.Ended = &run.Ending{Failed: true, Note: round.Problem}
		event.Decisions = decisions(evidence.Block, without(state.Plan.Due(step), state.Decided(evidence.Block)), "no usable code came: "+round.Problem)
		return event, nil
	}
	return m.commit(event, trial.Layout{Commit: d.bench.start.Commit, Files: d.bench.best.files})
}

// commit makes a layout the attempt with which a round ends.
func (m implementer) commit(event run.Event, best trial.Layout) (run.Event, error) {
	state, step := m.cast.journal.State(), m.action.Step
	subject := state.Plan.Steps[step].Title
	if len(state.Plan.Steps) == 1 {
		subject = m.scribe.subject()
	}
	commit, err := m.bench.Commit(m.cast.ctx, state.Head, best, state.ActiveChecks(), m.scribe.message(subject, state.Plan.Steps[step].Criteria))
	event.Attempt = &run.Attempt{Action: m.action, Commit: commit, By: run.ByImplementer}
	return event, err
}

func (m implementer) prepareDraw() (draw, error) {
	state, index := m.cast.journal.State(), m.action.Step
	work, due := state.Work[index], state.Plan.Due(index)
	seat, err := m.cast.seat("implementer")
	if err != nil {
		return draw{}, err
	}
	budget := agents.BudgetFor(seat.Model)
	checks := evidence.Only(state.ActiveChecks(), func(c evidence.Check) bool { return slices.Contains(due, c.Criterion) })
	order := agents.Order{
		Step: state.Plan.Steps[index], Round: m.action.Round, Candidate: work.Candidates,
		Faults: redOutput(checks), Hint: strings.TrimSpace(state.Tweak + "\n" + state.Hint),
	}
	start := trial.Layout{Commit: cmp.Or(state.Delivery.Commit, state.Base())}
	if retrying := state.Best != nil && (m.action.Round > 1 || state.Tweak != ""); retrying && buildsOnLast(state, index, budget) {
		if work.Tip != nil {
			start.Commit = work.Tip.Commit
		}
		faults := state.RepairFaults(index)
		order.Step, order.Faults, order.Repair = widen(state, index), fixes(faults), true
		for _, fault := range faults {
			if test := fault.OldTest(); test != "" && state.Tweak == "" {
				order.BrokenTests = append(order.BrokenTests, test)
			}
		}
	} else if retrying && !state.InheritsCode {
		if start.Files, err = afresh(m.cast.ctx, m.cast.repo, state, index); err != nil {
			return draw{}, err
		}
	}
	if work.Problem != "" && budget.Strong {
		order.Faults = append(order.Faults, "Your last attempt could not be used: "+work.Problem)
	}
	d, err := m.newDraw(seat, start, order, checks)
	if d.count = budget.Candidates; slices.ContainsFunc(checks, func(c evidence.Check) bool { return c.IsWritten() && !c.Final }) {
		// Only a second, independent candidate can show that a test of the tester's is wrong.
		d.count = max(d.count, 2)
	}
	d.count = cmp.Or(m.bench.Config.Candidates, d.count)
	return d, err
}

// newDraw sets the implementer to work on a layout, to be measured by some checks.
func (m implementer) newDraw(seat agents.Seat, start trial.Layout, order agents.Order, checks []evidence.Check) (draw, error) {
	brief, err := m.cast.brief(start.Commit)
	if err != nil {
		return draw{}, err
	}
	brief, repairs := brief.With(start.Files), agents.BudgetFor(seat.Model).Strong
	order.Barred = barredPaths(m.cast.journal.State(), brief.Tree)
	bench := &workbench{ctx: m.cast.ctx, bench: m.bench, journal: m.cast.journal, start: start, terms: termsOf(m.cast.journal.State(), m.action.Step, checks), showsTests: repairs, seen: map[string]candidate{}}
	bench.terms.FirstRound = order.Round == 1
	return draw{seat: seat, brief: brief, order: order, bench: bench, count: 1, repairs: repairs}, nil
}

// buildsOnLast reports whether a further round starts from the last attempt. A weak model does
// better afresh after a wrong answer or a broken edit, unless that would lose a person's work or a follow-up's.
func buildsOnLast(state run.State, step int, budget agents.Budget) bool {
	if budget.Strong || state.Tweak != "" {
		return true
	}
	editsOldCode := len(state.Plan.Steps[step].Places) > 0
	isWrong := func(fault run.Fault) bool {
		return failed(fault, func(o evidence.Outcome) bool { return o == evidence.Failed || editsOldCode && o.Broken() }) || editsOldCode && fault.OldTest() != ""
	}
	return budget.FixesBuilds && (state.InheritsCode || !slices.ContainsFunc(state.RepairFaults(step), isWrong))
}

func failed(fault run.Fault, how func(evidence.Outcome) bool) bool {
	return fault.Row != nil && slices.ContainsFunc(fault.Row.Proofs, func(p evidence.Proof) bool { return p.Result != nil && how(p.Result.Outcome) })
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

// afresh puts the files that are not another step's back as they were on the base,
// so that a weak model is not shown its own failed code.
func afresh(ctx context.Context, repo *worktree.Repo, state run.State, index int) ([]patch.File, error) {
	base, err := repo.Tree(ctx, state.Base())
	if err != nil {
		return nil, err
	}
	own := state.Plan.Steps[index].Files
	if len(state.Plan.Steps) == 1 {
		own = slices.DeleteFunc(slices.Clone(state.Best.Trial.Changed), func(path string) bool { return lang.IsTest(path) && !slices.Contains(own, path) })
	}
	others := specs.Plan{Steps: slices.Delete(slices.Clone(state.Plan.Steps), index, index+1)}.Files()
	var files []patch.File
	for _, path := range without(own, others) {
		// What no model can have edited has nothing to take back.
		if text, err := fs.ReadFile(base, path); cmp.Or(patch.CheckWritable(base, path), patch.CheckEditable(string(text))) == nil {
			files = append(files, patch.File{Path: path, Text: string(text), Delete: err != nil})
		}
	}
	return files, nil
}

// fixes words each fault for the implementer, with the output that shows it.
func fixes(faults []run.Fault) []string {
	s := trial.Screening{Results: evidence.Results{}}
	for _, fault := range faults {
		if fault.Finding != nil {
			s.Errors = append(s.Errors, *fault.Finding)
			continue
		}
		for _, proof := range fault.Row.Proofs {
			if proof.Result != nil && proof.Result.Outcome.Broken() {
				s.Checks, s.Results[proof.Check.ID] = append(s.Checks, proof.Check), *proof.Result
			}
		}
		if o := fault.Row.Opinion; o != nil && !o.Met {
			s.Errors = append(s.Errors, evidence.Finding{Message: fmt.Sprintf("%s: the reviewer objects to `%s`", o.Criterion, o.Quote), Detail: o.Fix})
		}
	}
	return faultsOf(s, false)
}
