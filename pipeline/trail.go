package pipeline

import (
	"fmt"
	"slices"

	"assay/agents"
	"assay/agents/locate"
	"assay/pipeline/evidence"
	"assay/worktree/patch"
)

// Follow implements agents.Workbench.
func (b *workbench) Follow(files []patch.File, watched []string) (agents.Trail, error) {
	check, red := b.firstRed(files)
	if !red {
		return agents.Trail{}, nil
	}
	return told(b.journal, fmt.Sprint("lines", b.layout(files), check.ID, watched), func() (agents.Trail, error) {
		lines, err := b.bench.Lines(b.ctx, b.layout(files), check, watched)
		return agents.Trail{Criterion: check.Criterion, Lines: lines}, err
	})
}

// Calls implements agents.Workbench.
func (b *workbench) Calls(files []patch.File, function locate.Place) ([]string, error) {
	check, red := b.firstRed(files)
	if !red {
		return nil, nil
	}
	return told(b.journal, fmt.Sprint("calls", b.layout(files), check.ID, function.File, function.End), func() ([]string, error) {
		calls, err := b.bench.Calls(b.ctx, b.layout(files), check, function.File, function.End)
		return calls[max(len(calls)-mostCalls, 0):], err
	})
}

// mostCalls are kept, the last ones, since a check ends where it fails.
const mostCalls = 2

// firstRed is the first check that the files were seen to fail or, if they have not been tried, that the base fails.
func (b *workbench) firstRed(files []patch.File) (evidence.Check, bool) {
	c, tried := b.seen[fmt.Sprint(b.layout(files).Files)]
	at := slices.IndexFunc(b.terms.Checks, func(check evidence.Check) bool {
		if tried {
			return c.Results[check.ID].Outcome == evidence.Failed
		}
		return check.Base != nil && check.Base.Outcome == evidence.Failed
	})
	if at < 0 {
		return evidence.Check{}, false
	}
	return b.terms.Checks[at], true
}
