package specs

import (
	"regexp"
	"slices"
)

// badArgument leads a criterion by calling something a bad value, as in "With an unknown code,".
var badArgument = pattern(`(?i)^(?:with|for|given|on) an? (?:unknown|invalid|unsupported|malformed|negative|empty|blank) (\w+), `)

// readRefusals reads "With an unknown code, `f("X")` throws" as an example, when
// the spec declares f with a parameter named code. The lead then describes the
// literal in the call. Any other lead may be a state that the test would not set up.
func readRefusals(criteria []Criterion, declared []Signature) {
	for i := range criteria {
		criterion := &criteria[i]
		lead := badArgument().FindStringSubmatch(criterion.Text)
		if lead == nil || criterion.Check != CheckNone {
			continue
		}
		examples := readExamples(criterion.Text[len(lead[0]):])
		if len(examples) == 1 && examples[0].Fails && hasParameter(declared, examples[0].Func, lead[1]) {
			criterion.Check, criterion.Examples = CheckExample, examples
		}
	}
}

func hasParameter(declared []Signature, function, name string) bool {
	parameter := regexp.MustCompile(regexp.QuoteMeta(function) + `\((?:[^)]*,)?\s*(?i:` + name + `)\b`)
	return slices.ContainsFunc(declared, func(s Signature) bool { return s.Name == function && parameter.MatchString(s.Text) })
}
