package specs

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
