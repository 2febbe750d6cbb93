package rules

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
	"assay/specs"
)

// complete reports whether the change claims to hold all that the spec asks for.
func (a *audit) complete() bool {
	return a.spec.given && !a.Partial && len(a.files) > 0
}

// delivered reports whether text is in the product: in a changed file, or else in any.
func (a *audit) delivered(text string) bool {
	for _, f := range a.files {
		inString := f.now.outline != nil && slices.ContainsFunc(f.now.outline.Strings, func(s lang.Token) bool { return strings.Contains(s.Text, text) })
		if !f.test && !a.spec.isSource(f.Name) && f.base() != "SPEC.md" && (inString || strings.Contains(f.now.text, text) || strings.Contains(f.Name, text)) {
			return true
		}
	}
	return a.anywhere(text, func(name string) bool { return !lang.IsTest(name) && !lang.IsDoc(name) })
}

var blankToFill = signs.New(`<[\w -]+>|\$?\{[\w.]*\}|%[sdvq]|\B:\w+|\.\.\.|…`)

func literalMissing(a *audit) {
	if !a.complete() {
		return
	}
	optional := a.Plan != nil && len(a.Plan.Deferred)+len(a.Plan.Foundation) > 0
	for _, literal := range a.spec.Literals {
		missing := slices.ContainsFunc(blankToFill.Regexp().Split(literal.Text, -1), func(part string) bool {
			part = strings.TrimSpace(part)
			return part != "" && !a.delivered(part)
		})
		if missing && !a.spec.proves(literal.Text) {
			// A linked document also has the words of the other side, such as a server's errors.
			linked := slices.ContainsFunc(a.spec.Documents, func(d specs.Reference) bool { return d.File == literal.Source.File })
			a.suspect(!optional && !linked, "", 0, "The spec's %q (line %d) is nowhere in the code; write it letter for letter", brief(literal.Text), literal.Source.Line)
		}
	}
}

// proves reports whether a check already holds the code to a text, which the code may then compute.
func (s spec) proves(text string) bool {
	return slices.ContainsFunc(s.Criteria, func(c specs.Criterion) bool {
		return strings.Contains(c.Command, text) ||
			slices.ContainsFunc(c.Examples, func(e specs.Example) bool { return strings.Contains(e.Call+e.Want, text) }) ||
			slices.ContainsFunc(c.Console, func(step specs.ConsoleStep) bool { return strings.Contains(step.Command+step.Output, text) })
	})
}

func settingUnread(a *audit) {
	for _, setting := range a.spec.Settings {
		if a.complete() && !a.delivered(setting.Name) {
			a.report("", 0, "The spec's setting %s is nowhere in the code; read it by that name", setting.Name)
		}
	}
}

func lookalikeName(a *audit) {
	var wanted []string
	for _, signature := range a.spec.Signatures {
		wanted = append(wanted, lang.ShortName(signature.Name))
	}
	for _, setting := range a.spec.Settings {
		wanted = append(wanted, setting.Name)
	}
	for _, name := range wanted {
		for _, f := range a.files {
			if !isProduct(f) || len(name) < 4 {
				continue
			}
			for _, other := range f.namesGiven() {
				if other.Text == name || slices.Contains(wanted, other.Text) {
					continue
				}
				distance := levenshtein.ComputeDistance(strings.Join(words(name), ""), strings.Join(words(other.Text), ""))
				if distance <= len(name)/6 && !a.Partial && !a.declared(name) {
					a.suspect(distance == 0, f.Name, other.Span.Line, "The spec says %s, and the code has %s; use the spec's name", name, other.Text)
				}
			}
		}
	}
}

// declared reports whether the product has name as a whole word.
func (a *audit) declared(name string) bool {
	for found := range a.search(name, func(n string) bool { return !lang.IsTest(n) && !lang.IsDoc(n) }) {
		if slices.Contains(identifier.All(a.read(found)), name) {
			return true
		}
	}
	return false
}

var (
	identifier   = signs.New(`[\w$]+`)
	variableName = signs.New(`^[A-Z][A-Z0-9_]+$`)
)

// namesGiven lists new declarations, and added strings that could name a variable of the environment.
func (f *file) namesGiven() []lang.Token {
	var names []lang.Token
	for _, d := range f.newDecls() {
		names = append(names, lang.Token{Text: d.ShortName(), Span: d.Span})
	}
	for _, text := range f.now.outline.Strings {
		if f.adds(text.Span) && variableName.Matches(text.Text) {
			names = append(names, text)
		}
	}
	return names
}

var limit = signs.New(`(?i)\b\w*(max_?[a-z]|limit|timeout|threshold|retries|ttl|quota|capacity)\w*"?\s*(:=|=|:)\s*\d[\d_.]*`, "max", "limit", "timeout", "threshold", "retries", "ttl", "quota", "capacity")

func untracedLimit(a *audit, f *file) {
	if !a.spec.given {
		return
	}
	for line, text := range f.addedMatches(limit, f.now.bare) {
		atoms := atomsOf(text)
		if len(atoms) == 0 {
			continue
		}
		// The spec's seconds may be the code's milliseconds.
		if value := atoms[len(atoms)-1]; !value.below(2) && !a.spec.mentions(value.text) && !a.spec.mentions(strings.TrimSuffix(value.text, "000")) {
			a.report(f.Name, line, "%q is in neither the spec nor a named default; add it to the spec if it matters", text)
		}
	}
}

func requiredPath(a *audit) {
	for _, glob := range a.settings.Require {
		if !slices.ContainsFunc(a.Paths, func(name string) bool { return lang.Covers(glob, name) }) {
			a.suspect(!a.Partial, "", 0, "The configuration requires %s, and no file matches; add one", glob)
		}
	}
}
