package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree/patch"
)

// draw is one round's candidates: what they start from and what screens them.
type draw struct {
	seat   agents.Seat
	brief  agents.Brief
	order  agents.Order
	start  layout
	checks []evidence.Check
	count  int
}

// candidate is an implementer's answer, and how it fared.
type candidate struct {
	files []patch.File
	found results
	// errors counts the validator's, and sound is 1 when none of them taints the checks.
	errors, sound int
}

func (c candidate) score() []int {
	builds := 1
	for _, result := range c.found {
		if result.Outcome == evidence.NoBuild || result.Outcome == evidence.TimedOut {
			builds = 0
		}
	}
	return []int{c.sound, c.found.passed(), builds, -c.errors}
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
	commit, err := w.commit(state.Head, layout{d.start.commit, best.files}, state.ActiveChecks(), w.message(subject, state.Plan.Steps[step].Criteria))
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
	d.checks = only(state.ActiveChecks(), func(c evidence.Check) bool { return slices.Contains(due, c.Criterion) })
	d.count = cmp.Or(w.Config.Candidates, budget.Candidates)
	d.order = agents.Order{Step: state.Plan.Steps[index], Candidate: work.Candidates, Hint: strings.TrimSpace(state.Tweak + "\n" + state.Hint)}
	d.start.commit = cmp.Or(state.Delivery.Commit, state.Base())
	if work.Problem != "" && budget.Repairs {
		d.order.Fixes = []string{"Your last reply could not be used: " + work.Problem}
	}
	if state.Best != nil && (w.action.Round > 1 || state.Tweak != "") && (budget.Repairs || state.Tweak != "") {
		if work.Tip != nil {
			d.start.commit = work.Tip.Commit
		}
		d.order.Step = widen(*state.Plan, index)
		d.order.Fixes = append(d.order.Fixes, fixes(state.RepairFaults(index))...)
	} else if work.Tip != nil && state.Best.By != run.ByPerson && len(without(due, state.Table().Verified())) == len(due) {
		if d.start.files, err = w.afresh(*state.Plan, index); err != nil {
			return d, err
		}
	}
	if d.brief, err = w.brief(d.start.commit); err != nil {
		return d, err
	}
	d.brief.Tree = patch.Overlay(d.brief.Tree, d.start.files)
	return d, nil
}

// widen lets a fix change all that was planned so far, since the fault may lie in earlier groundwork.
func widen(plan specs.Plan, index int) specs.Step {
	step := plan.Steps[index]
	step.Files = specs.Plan{Steps: plan.Steps[:index+1]}.Files()
	for _, earlier := range plan.Steps[:index] {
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

// drawCandidates stops at the first candidate with nothing wrong. It returns nil if none was usable.
func (w *worker) drawCandidates(d draw) (best *candidate, round run.Round, err error) {
	round.Answers = map[string][]string{}
	seen := map[string]candidate{}
	for round.Candidates < d.count {
		round.Candidates++
		w.calls.candidate, w.calls.candidates = round.Candidates, d.count
		files, err := w.team.Implement(w.ctx, d.seat, d.brief, d.order)
		d.order.Candidate++
		if errors.Is(err, agents.ErrUnusable) || errors.Is(err, agents.ErrCannot) {
			round.Problem = err.Error()
			continue
		} else if err != nil {
			return nil, round, err
		}
		files = overlay(d.start.files, files)
		for _, path := range d.order.Step.Delete {
			files = overlay(files, []patch.File{{Path: path, Delete: true}})
		}
		key := fmt.Sprint(files)
		next, known := seen[key]
		if !known {
			if next, err = w.screen(d, files, round.Candidates); err != nil {
				return nil, round, err
			}
			seen[key] = next
		}
		noteAnswers(round.Answers, d.checks, next.found)
		if best == nil || slices.Compare(next.score(), best.score()) > 0 {
			best = &next
		}
		if next.errors == 0 && !next.found.anyFailed() {
			break
		}
	}
	if best != nil {
		round.Problem = ""
	}
	return best, round, nil
}

// screen tries a candidate against the validator and its step's checks. The trial
// does that for a lone one, unless its answers to the tester's tests are wanted.
func (w *worker) screen(d draw, files []patch.File, number int) (candidate, error) {
	c := candidate{files: files, sound: 1}
	if d.count == 1 && !slices.ContainsFunc(d.checks, func(c evidence.Check) bool { return c.Source != "" }) {
		return c, nil
	}
	tried := layout{d.start.commit, files}
	findings, err := w.validate(tried)
	if err != nil {
		return c, err
	}
	for _, f := range findings {
		if f.Severity == evidence.Error && slices.Contains(d.order.Step.Files, f.File) {
			c.errors++
			if f.Taints {
				c.sound = 0
			}
		}
	}
	c.found, err = w.tryChecks(w.task(fmt.Sprintf("candidate %d", number), screenFloor), tried, d.checks, true)
	return c, err
}

// volatile is what differs between two runs of the same failure.
var volatile = regexp.MustCompile(`0x[0-9a-f]+|\d+\.\d+ ?m?s|duration_ms:? [\d.]+|:\d+(:\d+)?|127\.0\.0\.1\S*`)

// noteAnswers records how a candidate failed each test of the tester's.
func noteAnswers(answers map[string][]string, checks []evidence.Check, found results) {
	for _, check := range checks {
		result := found[check.ID]
		if check.Source != "" && (result.Outcome == evidence.Failed || breaksBuild(check, result)) {
			answers[check.ID] = append(answers[check.ID], digest(volatile.ReplaceAllString(result.Detail, ""))[:12])
		}
	}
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
