package pipeline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree/patch"
)

// candidate is an implementer's answer, and how it fared.
type candidate struct {
	files []patch.File
	trial.Screening
}

// drawCandidates stops at the first candidate with nothing wrong. It returns nil if none was usable.
func (w *worker) drawCandidates(d draw) (best *candidate, round run.Round, err error) {
	round.Answers = map[string][]string{}
	seen := map[string]candidate{}
	for round.Candidates < d.count {
		round.Candidates++
		w.calls.Drawing(round.Candidates, d.count)
		files, err := w.team.Implement(w.ctx, d.seat, d.brief, d.order)
		d.order.Candidate++
		if errors.Is(err, agents.ErrUnusable) || errors.Is(err, agents.ErrCannot) {
			if round.Problem = err.Error(); d.listens && errors.Is(err, agents.ErrCannot) {
				break
			}
			continue
		} else if err != nil {
			return nil, round, err
		}
		files = patch.Layered(d.start.Files, files)
		key := fmt.Sprint(files)
		next, known := seen[key]
		if !known {
			if next, err = w.screen(d, files, round.Candidates); err != nil {
				return nil, round, err
			}
			seen[key] = next
		}
		noteAnswers(round.Answers, d.checks, next.Results)
		if best == nil || next.Score().Beats(best.Score()) {
			best = &next
		}
		if next.Passed() {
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
	c := candidate{files: files}
	if d.count == 1 && !slices.ContainsFunc(d.checks, func(c evidence.Check) bool { return c.Source != "" }) {
		return c, nil
	}
	var err error
	c.Screening, err = w.bench().Screen(w.ctx, fmt.Sprintf("candidate %d", number), trial.Layout{Commit: d.start.Commit, Files: files}, w.terms(d.checks))
	return c, err
}

// volatile is what differs between two runs of the same failure.
var volatile = regexp.MustCompile(`0x[0-9a-f]+|\d+\.\d+ ?m?s|duration_ms:? [\d.]+|:\d+(:\d+)?|127\.0\.0\.1\S*`)

// noteAnswers records how a candidate failed each test of the tester's.
func noteAnswers(answers map[string][]string, checks []evidence.Check, found evidence.Results) {
	for _, check := range checks {
		result := found[check.ID]
		if check.Source != "" && (result.Outcome == evidence.Failed || trial.BreaksBuild(check, result)) {
			answers[check.ID] = append(answers[check.ID], digest(volatile.ReplaceAllString(result.Detail, ""))[:12])
		}
	}
}
