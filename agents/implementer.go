package agents

import (
	"context"
	"fmt"
	"slices"

	"assay/agents/locate"
	"assay/specs"
	"assay/worktree/patch"
)

// Order asks for one candidate for a step.
type Order struct {
	Step specs.Step
	// Round counts from one. Candidate counts from zero, and on across rounds.
	Round, Candidate int
	// Faults are what is wrong with the code as it stands, and Hint is a person's advice.
	Faults []string
	Hint   string
	// NewHint, if set, gives any advice that has come since it was last asked.
	NewHint func() string
	// Repair is true when the code holds an earlier attempt.
	Repair bool
	// BrokenTests are the old tests among the faults. The spec may have made them wrong, so no edit can be the answer.
	BrokenTests []string
	// Barred says why a file that the step does not list may not be written, or gives "".
	Barred func(file string) string
	Bench  Workbench
}

// Workbench measures the implementer's files, laid over the code that it was given.
type Workbench interface {
	// Try builds them and runs the checks and nearby tests. It words each fault.
	Try(files []patch.File) ([]string, error)
	// Run gives the exit code and output of a command on a throwaway checkout.
	Run(files []patch.File, command string) (string, error)
	// Follow runs the first failing check again, to see which lines of some files it runs.
	Follow(files []patch.File, watched []string) (Trail, error)
	// Calls runs it again, to see the arguments of its last calls to a function.
	Calls(files []patch.File, function locate.Place) ([]string, error)
}

// Trail is where a failing check went. It is empty if none fails.
type Trail struct {
	Criterion string `json:"criterion"`
	// Lines says, by file, whether each line that is known to be code ran.
	Lines map[string]map[int]bool `json:"lines"`
}

// Candidate is where an attempt ended.
type Candidate struct {
	// Files are the changed files, with the step's deletions.
	Files []patch.File
	// Lacked says what the model asked for and was not given.
	Lacked string
}

// Implement makes one attempt at a step. The error wraps ErrCannot if the model
// declines, and ErrUnusable if no edit applied. Lacked holds in either case.
func (t *Team) Implement(ctx context.Context, seat Seat, brief Brief, order Order) (Candidate, error) {
	implementer := t.roles[Implementer]
	for _, file := range order.Step.Delete {
		if !implementer.grant.writes(file) {
			return Candidate{}, fmt.Errorf("%w: its grant in %s does not cover %s", ErrCannot, overridesDir, file)
		}
	}
	if len(order.Step.Files) > 0 && !slices.ContainsFunc(order.Step.Files, implementer.grant.writes) {
		return Candidate{}, fmt.Errorf("%w: its grant in %s does not cover %s", ErrCannot, overridesDir, order.Step.Files[0])
	}
	work := newWorkspace(brief, order, implementer.grant)
	if len(order.Step.Files) == 0 {
		return Candidate{Files: work.files}, nil
	}
	lacked, err := t.formFor(seat.Model).implement(ctx, seat, work)
	return Candidate{Files: work.files, Lacked: lacked}, err
}

func (t fullForm) implement(ctx context.Context, seat Seat, work *workspace) (lacked string, err error) {
	if isFocused(seat.Model, work) {
		switch missing := undeclared(work.Brief, work.Contract.Functions()); {
		case len(missing) == 0:
			return "", t.implementFocused(ctx, seat, work)
		case len(missing) == 1 && len(sources(work.order.Step.Files)) > 0:
			return "", t.implementAddition(ctx, seat, work, missing[0])
		}
	}
	return t.talk(ctx, seat, work)
}

func (t *Team) talk(ctx context.Context, seat Seat, work *workspace) (lacked string, err error) {
	c := conversation{team: t, seat: seat, work: work, library: library{work: work, room: share(seat.Model, 5)}, faults: work.order.Faults}
	err = c.hold(ctx)
	return c.library.lacked, err
}

// temperatureOf keeps a step's first candidate near the likeliest, and lets the others differ.
func temperatureOf(order Order) float64 {
	if order.Candidate == 0 {
		return 0.2
	}
	return 0.7
}
