// Package agents holds the roles: it builds each one's prompt and returns a
// typed, validated reply. It reads through an fs.FS and writes nothing. A call
// depends only on its inputs and its seed.
package agents

import (
	"errors"
	"io/fs"
	"slices"

	"assay/agents/llm"
	"assay/agents/locate"
	"assay/agents/tiny"
	"assay/specs"
	"assay/worktree/patch"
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
	// Tree is the code as it stands for this call, Paths its files and Index its places.
	Tree                fs.FS
	Paths               []string
	Index               *locate.Index
	Language, Framework string
}

// With is the brief as it would be with some files written and deleted.
func (b Brief) With(files []patch.File) Brief {
	b.Tree, b.Index, b.Paths = patch.Overlay(b.Tree, files), b.Index.With(files), slices.Clone(b.Paths)
	for _, file := range files {
		if b.Paths = slices.DeleteFunc(b.Paths, func(p string) bool { return p == file.Path }); !file.Delete {
			b.Paths = append(b.Paths, file.Path)
		}
	}
	return b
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
	// Turns bounds one attempt.
	Turns int
	// Growths is how often a reply that outgrows its cap gets a larger one.
	Growths int
	// Strong is false for a model that does better afresh than on its own failed code.
	Strong bool
	// FixesBuilds is true for one that can at least act on a build error or a named fix.
	FixesBuilds bool
	// Tools is true for one that is offered tools, until it shows that it cannot use them.
	Tools bool
}

const (
	// toolsFrom is the size of the smallest models that are trained to work with tools.
	toolsFrom  = 3_500_000_000
	smallBelow = 6_500_000_000
)

// BudgetFor gives a weak model many short attempts, and a strong one a long
// conversation. A model of unknown size is taken to be strong.
func BudgetFor(m llm.Model) Budget {
	switch {
	case tiny.Is(m):
		return Budget{Candidates: 12, Turns: 1}
	case m.Parameters > 0 && (m.Parameters < toolsFrom || m.Parameters < smallBelow && !m.Tools):
		return Budget{Candidates: 4, Turns: 4, Growths: 1, FixesBuilds: true}
	}
	return Budget{Candidates: 1, Turns: 24, Growths: 3, Strong: true, FixesBuilds: true, Tools: m.Tools}
}

// isLed reports whether a model's replies are begun for it. Left to begin, a weak model talks and starts over until its cap.
func isLed(m llm.Model) bool { return !BudgetFor(m).Strong && m.Continues }
