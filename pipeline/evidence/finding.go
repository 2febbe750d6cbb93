package evidence

import "slices"

// Severity says whether a finding stops a PASS.
type Severity string

// Only an Error stops a PASS.
const (
	Error Severity = "error"
	Note  Severity = "note"
)

// Finding is something that code found wrong with a change.
type Finding struct {
	// ID is given by reconciliation, and is the same for the same finding on every attempt.
	ID       string   `json:"id"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Message  string   `json:"message"`
	// Detail is the output that shows it, if a command did.
	Detail string `json:"detail,omitempty"`
	// Criterion is set when the finding concerns one criterion alone.
	Criterion string `json:"criterion,omitempty"`
	// Taints marks an error that makes passing checks worthless, such as a
	// changed test or special-cased inputs. It lowers Criterion, or every row.
	Taints bool `json:"taints,omitempty"`
	// Cause is set when the fault does not lie in the code.
	Cause Cause `json:"cause,omitempty"`
	// Requirement is the ID of the requirement that the finding is about.
	Requirement string `json:"requirement,omitempty"`
	// Test is the name of the existing test that the finding is about.
	Test   string `json:"test,omitempty"`
	Waived bool   `json:"waived,omitempty"`
}

// Errors lists the findings that stop a PASS.
func Errors(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Severity != Error || f.Waived })
}

// Opinion is the reviewer's word on one criterion or requirement, whose ID is its Criterion. It is never
// evidence. One that is not Met quotes a real line of the change or the requirement, or it is not kept.
type Opinion struct {
	Criterion string `json:"criterion"`
	Met       bool   `json:"met"`
	Quote     string `json:"quote,omitempty"`
	Fix       string `json:"fix,omitempty"`
}
