// Package specs turns the text of a spec into a cited contract, and holds the
// plan and its lint. It is pure: it reads no file and calls no model.
package specs

// Source is the place in a spec that a line of the contract cites.
type Source struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Priority says whether a criterion may be left out.
type Priority string

// A criterion is a Must unless it says SHOULD or MAY.
const (
	Must   Priority = "must"
	Should Priority = "should"
	May    Priority = "may"
)

// CheckKind is how a criterion says that it is to be checked.
type CheckKind string

// The kinds of check. For CheckNone the tester writes a test.
const (
	CheckExample CheckKind = "example"
	CheckCommand CheckKind = "command"
	CheckConsole CheckKind = "console"
	CheckNone    CheckKind = "none"
)

// Example is a literal call and what it must give.
type Example struct {
	// Call is the expression as the spec wrote it, and Func the name that it calls.
	Call string `json:"call"`
	Func string `json:"func"`
	// Want is the expression that the call must equal, unless it Fails.
	Want  string `json:"want,omitempty"`
	Fails bool   `json:"fails,omitempty"`
	// Raises names the exception or error, when the spec does.
	Raises string `json:"raises,omitempty"`
}

// ConsoleStep is one command of a console block and the output that it must print.
type ConsoleStep struct {
	Command string `json:"command"`
	Output  string `json:"output"`
}

// Criterion is one acceptance criterion. It may carry several kinds of check,
// all of which must hold; Check names the first of command, console and example.
type Criterion struct {
	ID string `json:"id"`
	// Label is the spec's own name for it, such as FR-002a.
	Label       string        `json:"label,omitempty"`
	Text        string        `json:"text"`
	Priority    Priority      `json:"priority"`
	Check       CheckKind     `json:"check"`
	Source      Source        `json:"source"`
	Requirement string        `json:"requirement,omitempty"`
	Examples    []Example     `json:"examples,omitempty"`
	Command     string        `json:"command,omitempty"`
	Console     []ConsoleStep `json:"console,omitempty"`
	// Blocked says why the criterion cannot be built as written.
	Blocked string `json:"blocked,omitempty"`
}

// Item is a cited line of the contract: a requirement, metric, exclusion or interface.
type Item struct {
	ID     string `json:"id"`
	Text   string `json:"text"`
	Source Source `json:"source"`
}

// Literal is text that must appear in the code letter for letter.
type Literal struct {
	Text   string `json:"text"`
	Source Source `json:"source"`
}

// Setting is a piece of configuration that the built code takes.
type Setting struct {
	Name     string `json:"name"`
	Required bool   `json:"required"`
	Secret   bool   `json:"secret"`
	Source   Source `json:"source"`
}

// Assumption is a named default of the rulebook that filled a gap.
type Assumption struct {
	Rule string `json:"rule"`
	Text string `json:"text"`
}

// Section is a part of the spec that is carried word for word.
type Section struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
	Source  Source `json:"source"`
}

// Warning is one result of the spec lint.
type Warning struct {
	Rule   string `json:"rule"`
	Text   string `json:"text"`
	Source Source `json:"source"`
}

// Signature is a declaration that tester and implementer both rely on.
type Signature struct {
	// File is empty when the spec does not say where the declaration goes.
	File string `json:"file"`
	Name string `json:"name"`
	// Text is as much of the declaration as is known, which may be its name alone.
	Text string `json:"text"`
}

// Contract is all that any role may know of a spec.
type Contract struct {
	Title  string `json:"title"`
	Goal   string `json:"goal"`
	Format string `json:"format"`
	Hash   string `json:"hash"`
	// GoalSource is where the goal begins.
	GoalSource Source `json:"goal_source,omitzero"`
	// Refactor is set by `kind: refactor`, and lets guards alone verify.
	Refactor bool `json:"refactor,omitempty"`
	// Language is a name such as go or python, when the spec shows it.
	Language      string         `json:"language,omitempty"`
	LanguageFrom  LanguageSource `json:"language_from,omitempty"`
	Documents     []Reference    `json:"documents,omitempty"`
	Requirements  []Item         `json:"requirements"`
	Criteria      []Criterion    `json:"criteria"`
	Metrics       []Item         `json:"metrics"`
	Exclusions    []Item         `json:"exclusions"`
	Interfaces    []Item         `json:"interfaces"`
	Settings      []Setting      `json:"configuration"`
	Literals      []Literal      `json:"literals"`
	Assumptions   []Assumption   `json:"assumptions"`
	Context       []Section      `json:"context"`
	Files         []string       `json:"files"`
	Signatures    []Signature    `json:"signatures"`
	ReplacesTests []string       `json:"replaces_tests"`
	Warnings      []Warning      `json:"warnings"`
}

// Criterion finds a criterion by its ID.
func (c Contract) Criterion(id string) (Criterion, bool) {
	for _, criterion := range c.Criteria {
		if criterion.ID == id {
			return criterion, true
		}
	}
	return Criterion{}, false
}
