package specs

import (
	"regexp"
	"slices"
)

// Step is one atomic piece of a plan. A criterion falls due at the last step
// that lists it.
type Step struct {
	ID         string      `json:"id"`
	Title      string      `json:"title"`
	Files      []string    `json:"files"`
	Delete     []string    `json:"delete,omitempty"`
	Criteria   []string    `json:"criteria"`
	Signatures []Signature `json:"signatures,omitempty"`
	// Places are the parts of its files that the step is expected to change.
	Places []Place `json:"places,omitempty"`
}

// Place is a declaration, or a run of lines, as it stood when the plan was made.
type Place struct {
	File string `json:"file"`
	Name string `json:"name,omitempty"`
	Line int    `json:"line"`
	End  int    `json:"end"`
}

// Kind is what sort of change a plan makes. It decides the docs and the commit's subject.
type Kind string

// The kinds of change.
const (
	Fix      Kind = "fix"
	Feature  Kind = "feature"
	Refactor Kind = "refactor"
)

var reportsFault = regexp.MustCompile(`(?i)^(?:fix|bug)\b|\b(?:crash(?:es)?|panics|wrong(?:ly)?|broken|fails|regression|does not|doesn't)\b`)

// KindOf is the kind of change as far as a spec's title says.
func KindOf(c Contract) Kind {
	if reportsFault.MatchString(c.Title) {
		return Fix
	}
	return Feature
}

// Plan accounts for every criterion that is not blocked: a step covers it, or
// it is foundation-only, or deferred.
type Plan struct {
	Kind Kind `json:"kind,omitempty"`
	// Subject is the planner's title for the whole change, if it gave one.
	Subject string `json:"subject,omitempty"`
	// Tests are the existing test files in which the planner would put new tests.
	Tests      []string `json:"tests,omitempty"`
	Steps      []Step   `json:"steps"`
	Foundation []string `json:"foundation,omitempty"`
	Deferred   []string `json:"deferred,omitempty"`
}

// Due lists the criteria that fall due at the step with that index, counted
// from 0: those that it covers and no later step does.
func (p Plan) Due(step int) []string {
	if step < 0 || step >= len(p.Steps) {
		return nil
	}
	var later []string
	for _, s := range p.Steps[step+1:] {
		later = append(later, s.Criteria...)
	}
	pending := setOf(later)
	return slices.DeleteFunc(distinct(p.Steps[step].Criteria), func(id string) bool { return pending[id] })
}

// Files lists every path that the plan writes or deletes, in order of first use.
func (p Plan) Files() []string {
	var files []string
	for _, step := range p.Steps {
		files = append(files, step.paths()...)
	}
	return distinct(files)
}

// FilesOf lists the paths written or deleted by the steps that cover a criterion.
func (p Plan) FilesOf(criterion string) []string {
	var files []string
	for _, step := range p.Steps {
		if slices.Contains(step.Criteria, criterion) {
			files = append(files, step.paths()...)
		}
	}
	return distinct(files)
}

func (s Step) paths() []string { return slices.Concat(s.Files, s.Delete) }
