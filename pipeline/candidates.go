package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/pipeline/trial"
)

// draw is one round's candidates: who writes them, from what, and what measures them.
type draw struct {
	seat  agents.Seat
	brief agents.Brief
	order agents.Order
	bench *workbench
	count int
	// repairs is true for a model whose next round does more good than another candidate.
	repairs bool
}

// candidates stops at the first with nothing wrong, unless there is reason to doubt it. The best is left on the bench, and is nil if none was usable.
func (d draw) candidates(team *agents.Team, drawing func(number, of int) (note func(string))) (round run.Round, err error) {
	round.Answers = map[string][]string{}
	// A hint that cannot be recorded goes on waiting, and the stage meets the same fault when it ends.
	d.order.NewHint = func() string {
		heard, _ := d.bench.journal.hear(false)
		d.order.Hint = strings.TrimSpace(d.order.Hint + "\n" + heard)
		return heard
	}
	passes := shortlist{bench: d.bench, spare: d.count / 4}
	for d.order.Bench = (marking{d.bench}); round.Candidates < d.count && !passes.isClosed(round.Candidates); d.order.Candidate++ {
		round.Candidates++
		note, best := drawing(round.Candidates, d.count), d.bench.best
		d.bench.label = fmt.Sprintf("candidate %d", round.Candidates)
		d.order.NewHint()
		made, err := team.Implement(d.bench.ctx, d.seat, d.brief, d.order)
		round.Lacked = cmp.Or(made.Lacked, round.Lacked)
		if errors.Is(err, agents.ErrUnusable) || errors.Is(err, agents.ErrCannot) {
			round.Problem = err.Error()
			note(fmt.Sprintf("Candidate %d ends here: %s", round.Candidates, round.Problem))
			if errors.Is(err, agents.ErrCannot) {
				if round.GaveUp = strings.TrimPrefix(round.Problem, agents.ErrCannot.Error()+": "); d.repairs {
					break
				}
			}
			continue
		} else if err != nil {
			return round, err
		}
		last, err := marking{d.bench}.mark(made.Files)
		if err != nil {
			return round, err
		}
		note(fate(round.Candidates, last, d.bench.best != best))
		noteAnswers(round.Answers, last.Checks, last.Results)
		if d.repairs && !last.Results.AnyFailed() {
			round.Outdated = d.order.BrokenTests
			for _, f := range last.Errors {
				if test := (run.Fault{Finding: &f}).OldTest(); test != "" {
					round.Outdated = append(round.Outdated, test)
				}
			}
			break
		}
		if last.Passed() {
			if doubt := passes.add(last, round.Candidates); doubt != "" {
				note(doubt)
			}
		}
	}
	if d.bench.best = cmp.Or(passes.best, d.bench.best); d.bench.best != nil {
		round.Problem = ""
		if d.bench.best.Passed() {
			round.GaveUp = ""
		}
	}
	return round, nil
}

// fate says what a candidate changed, and what is wrong with it.
func fate(number int, c candidate, leads bool) string {
	var paths []string
	for _, file := range c.files {
		paths = append(paths, file.Path)
	}
	changed := fmt.Sprintf("Candidate %d changed %s, and ", number, cmp.Or(strings.Join(paths, ", "), "nothing"))
	if c.Passed() {
		return changed + "passes its checks."
	}
	standing := "fails, so it is dropped for an earlier one that does better"
	if leads {
		standing = "still fails. It is kept only if no later one does as well"
	}
	return changed + standing + ":\n" + strings.Join(faultsOf(c.Screening, false), "\n")
}

// volatile is what differs between two runs of the same failure.
var volatile = regexp.MustCompile(`0x[0-9a-f]+|\d+\.\d+ ?m?s|duration_ms:? [\d.]+|:\d+(:\d+)?|127\.0\.0\.1\S*`)

// noteAnswers records how a candidate failed each test of the tester's.
func noteAnswers(answers map[string][]string, checks []evidence.Check, found evidence.Results) {
	for _, check := range checks {
		result := found[check.ID]
		if check.IsWritten() && (result.Outcome == evidence.Failed || trial.BreaksBuild(check, result)) {
			answers[check.ID] = append(answers[check.ID], digest(volatile.ReplaceAllString(result.Detail, ""))[:12])
		}
	}
}
