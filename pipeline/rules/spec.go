package rules

import (
	"slices"
	"strings"
	"unicode"

	"assay/pipeline/lang"
	"assay/specs"
)

// spec is what the rules need of a contract and plan, either of which may be absent.
type spec struct {
	specs.Contract
	given bool
	// prose is what the spec says outside its examples and exclusions, and whole
	// is that with the examples and commands. Both are phrases.
	prose, whole string
	// subjects are the names that the spec or plan asks for.
	subjects []string
	// called are those that its examples call.
	called []string
	// commands are those by which its criteria are checked.
	commands [][]string
}

func newSpec(contract *specs.Contract, plan *specs.Plan) spec {
	var s spec
	if s.given = contract != nil; s.given {
		s.Contract = *contract
	}
	prose := []string{s.Title, s.Goal}
	var rest []string
	for _, item := range slices.Concat(s.Requirements, s.Metrics, s.Interfaces) {
		prose = append(prose, item.Text)
	}
	for _, section := range s.Context {
		prose = append(prose, section.Text)
	}
	for _, assumption := range s.Assumptions {
		rest = append(rest, assumption.Text)
	}
	for _, c := range s.Criteria {
		if len(c.Examples) == 0 {
			prose = append(prose, c.Text)
		}
		rest = append(rest, c.Text, c.Command)
		for _, example := range c.Examples {
			s.called = append(s.called, lang.ShortName(example.Func))
		}
		s.commands = append(s.commands, simpleCommands(c.Command)...)
		for _, step := range c.Console {
			rest = append(rest, step.Command, step.Output)
		}
	}
	s.subjects = slices.Clone(s.called)
	signatures := slices.Clone(s.Signatures)
	if plan != nil {
		for _, step := range plan.Steps {
			signatures = append(signatures, step.Signatures...)
		}
	}
	for _, signature := range signatures {
		s.subjects = append(s.subjects, lang.ShortName(signature.Name))
	}
	s.prose = phrase(strings.Join(prose, "\n"))
	s.whole = s.prose + phrase(strings.Join(slices.Concat(rest, s.Files), "\n"))
	return s
}

// mentions reports whether the spec has the words of text, in that order.
func (s spec) mentions(text string) bool { return says(s.whole, text) }

func (s spec) asksFor(d lang.Decl) bool {
	return d.Name != "" && slices.Contains(s.subjects, d.ShortName())
}

// builds reports whether the spec names a file as something to build or change.
func (s spec) builds(name string) bool {
	return slices.ContainsFunc(s.Requirements, func(item specs.Item) bool { return strings.Contains(item.Text, name) }) ||
		strings.Contains(s.Goal, name)
}

func says(said, text string) bool {
	wanted := phrase(text)
	return strings.TrimSpace(wanted) != "" && strings.Contains(said, wanted)
}

// phrase is the words of text with a space on each side of each, so that one
// phrase holds another only as whole words.
func phrase(text string) string { return " " + strings.Join(words(text), " ") + " " }

// words splits text, and the names in it, into lower-case words.
func words(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || unicode.IsDigit(previous) && unicode.IsLetter(r) {
			spaced.WriteByte(' ')
		}
		if previous = r; !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

// calls reports whether one of the spec's examples calls the function.
func (s spec) calls(name string) bool { return name != "" && slices.Contains(s.called, name) }

// isSource reports whether a file is the spec itself.
func (s spec) isSource(name string) bool {
	return len(s.Criteria) > 0 && strings.HasSuffix("/"+s.Criteria[0].Source.File, "/"+name)
}
