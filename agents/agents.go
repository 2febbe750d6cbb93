// Package agents holds the roles: it builds each one's prompt and returns a
// typed, validated reply. It reads through an fs.FS and writes nothing. A call
// depends only on its inputs and its seed.
package agents

import (
	"errors"
	"io/fs"

	"assay/agents/llm"
	"assay/specs"
)

// The names of the roles, as llm.Request.Role carries them.
const (
	Analyst     = "analyst"
	Planner     = "planner"
	Tester      = "tester"
	Implementer = "implementer"
	Reviewer    = "reviewer"
	Documenter  = "documenter"
)

var (
	// ErrUnusable is wrapped, with the reason, when no valid reply came in the
	// bounded tries. A prompt that cannot fit the window wraps llm.ErrOverflow too.
	ErrUnusable = errors.New("no usable reply")
	// ErrCannot is wrapped, with the model's reason, when the implementer declines.
	ErrCannot = errors.New("the implementer says that it cannot do this")
)

// Seat is the model that plays a role.
type Seat struct {
	Chat  llm.Chatter
	Model llm.Model
	Seed  int
}

// Brief is what a role may draw on. Its grant decides how much it is shown.
type Brief struct {
	Contract specs.Contract
	Plan     specs.Plan
	// Tree is the code as it stands for this call, and Paths its files.
	Tree                fs.FS
	Paths               []string
	Language, Framework string
}

// read gives a file's text, or "" when the tree lacks it.
func (b Brief) read(path string) string {
	text, err := fs.ReadFile(b.Tree, path)
	if err != nil {
		return ""
	}
	return string(text)
}

// Budget is how a model's attempts are best spent.
type Budget struct {
	// Candidates is the number of attempts in a round.
	Candidates int
	// Repairs is false for a model that does better afresh than on its own failed code.
	Repairs bool
	// Mends is true for one that can at least act on a build error or a named fix.
	Mends bool
}

const (
	tinyBelow  = 1_000_000_000
	smallBelow = 6_500_000_000
	largeFrom  = 20_000_000_000
)

// BudgetFor gives many candidates where they are cheap and few where they are
// slow. A model of unknown size is taken to be strong.
func BudgetFor(m llm.Model) Budget {
	switch {
	case isTiny(m):
		return Budget{Candidates: 12}
	case m.Parameters > 0 && m.Parameters < smallBelow:
		return Budget{Candidates: 3, Mends: true}
	case m.Parameters >= largeFrom:
		return Budget{Candidates: 1, Repairs: true, Mends: true}
	}
	return Budget{Candidates: 2, Repairs: true, Mends: true}
}

func isTiny(m llm.Model) bool { return m.Parameters > 0 && m.Parameters < tinyBelow }
