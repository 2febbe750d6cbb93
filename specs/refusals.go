package specs

import (
	"slices"
	"strings"
	"sync"
)

// badArgument leads a criterion by calling something a bad value, as in "With an unknown code,".
var badArgument = pattern(`(?i)^(?:with|for|given|on) an? (?:unknown|invalid|unsupported|malformed|negative|empty|blank) (\w+), `)

// readRefusals reads "With an unknown code, `f("X")` throws" as an example, when
// the spec declares f with a parameter named code. The lead then describes the
// literal in the call. Any other lead may be a state that the test would not set up.
func (c *Contract) readRefusals(languages Languages) {
	declared := sync.OnceValue(func() Contract {
		copied := *c
		copied.findDeclarations(languages)
		return copied
	})
	for i := range c.Criteria {
		criterion := &c.Criteria[i]
		lead := badArgument().FindStringSubmatch(criterion.Text)
		if lead == nil || criterion.Check != CheckNone {
			continue
		}
		examples := readExamples(criterion.Text[len(lead[0]):])
		if len(examples) == 1 && examples[0].Fails && declared().hasParameter(examples[0].Func, lead[1]) {
			criterion.Check, criterion.Examples = CheckExample, examples
		}
	}
}

var parameterName = pattern(`[(,]\s*(\w+)`)

func (c Contract) hasParameter(function, name string) bool {
	return slices.ContainsFunc(c.Signatures, func(s Signature) bool {
		_, parameters, found := strings.Cut(s.Text, function+"(")
		parameters, _, _ = strings.Cut(parameters, ")")
		return found && s.Name == function && slices.ContainsFunc(parameterName().FindAllStringSubmatch("("+parameters, -1), func(match []string) bool {
			return strings.EqualFold(match[1], name)
		})
	})
}
