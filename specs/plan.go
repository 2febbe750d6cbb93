package specs

import "slices"

// Step is one atomic piece of a plan. A criterion falls due at the last step
// that lists it.
type Step struct {
	ID         string      `json:"id"`
	Title      string      `json:"title"`
	Files      []string    `json:"files"`
	Delete     []string    `json:"delete,omitempty"`
	Criteria   []string    `json:"criteria"`
	Signatures []Signature `json:"signatures,omitempty"`
}

// Plan accounts for every criterion that is not blocked: a step covers it, or
// it is foundation-only, or deferred.
type Plan struct {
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

// FallbackPlan makes a plan of one step with no model, from the files that the
// spec names or else the given ones. It reports false when there is no file to
// write or no criterion to build.
func FallbackPlan(c Contract, files []string, languages Languages) (Plan, bool) {
	if len(c.Files) > 0 {
		files = c.Files
	}
	step := Step{ID: "S1", Title: c.Title, Files: distinct(files)}
	for _, criterion := range c.Criteria {
		if criterion.Blocked == "" {
			step.Criteria = append(step.Criteria, criterion.ID)
		}
	}
	if len(step.Files) == 0 || len(step.Criteria) == 0 {
		return Plan{}, false
	}
	home := step.Files[max(0, slices.IndexFunc(step.Files, func(file string) bool { return languages.Of(file) != "" }))]
	for _, signature := range c.Signatures {
		if !slices.Contains(step.Files, signature.File) {
			signature.File = home
		}
		step.Signatures = append(step.Signatures, signature)
	}
	return Plan{Steps: []Step{step}}, true
}
