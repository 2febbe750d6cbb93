package pipeline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/worktree/patch"
)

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
			if round.Problem = err.Error(); d.listens && errors.Is(err, agents.ErrCannot) {
				break
			}
			continue
		} else if err != nil {
			return nil, round, err
		}
		files = patch.Layered(d.start.files, files)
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
