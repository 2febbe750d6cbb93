package testgen

import (
	"cmp"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

// Unit is one level of the source's indentation, or "". It is the commonest step inwards
// among the first few, since a line that only continues another may be aligned anyhow.
func (s Source) Unit() (unit string) {
	const enough = 20
	at, above, steps := 0, "", map[string]int{}
	for line := range strings.Lines(s.Text) {
		code := strings.TrimLeft(line, " \t")
		if indent := line[:len(line)-len(code)]; indent != above && strings.TrimSpace(code) != "" && !within(s.Strings, at) && !within(s.Comments, at) {
			if step, inwards := strings.CutPrefix(indent, above); inwards {
				if steps[step]++; steps[step] > steps[unit] || steps[step] == steps[unit] && len(step) < len(unit) {
					unit = step
				}
			}
			above = indent
		}
		if at += len(line); steps[unit] == enough {
			break
		}
	}
	return unit
}

func within(tokens []syntax.Token, at int) bool {
	return slices.ContainsFunc(tokens, func(t syntax.Token) bool { return t.Span.Start < at && at < t.Span.End })
}

// Like gives code the quotes and the indentation of a model. No string changes its value.
func (s Source) Like(model Source) string {
	text := s.quotedWith(model.quoteMark())
	from := s.Unit()
	to := cmp.Or(model.Unit(), from)
	var styled strings.Builder
	at := 0
	for line := range strings.Lines(text) {
		rest := line
		for from != "" && strings.HasPrefix(rest, from) && !within(s.Strings, at) {
			rest = rest[len(from):]
			styled.WriteString(to)
		}
		styled.WriteString(rest)
		at += len(line)
	}
	return styled.String()
}

// quotedWith leaves alone a string that may lie inside a formatted one, whose quotes it could not share.
func (s Source) quotedWith(mark byte) string {
	text, outside := []byte(s.Text), []byte(s.Text)
	for _, token := range s.Strings {
		start, last := token.Span.Start, token.Span.End-1
		if mark == 0 || last <= start || !isQuote(text[start]) || text[start] != text[last] {
			continue
		}
		clear(outside[start : last+1])
		line := outside[strings.LastIndexByte(s.Text[:start], '\n')+1 : start]
		if !slices.Contains(line, mark) && !strings.ContainsAny(s.Text[start+1:last], `"'`) {
			text[start], text[last] = mark, mark
		}
	}
	return string(text)
}

func isQuote(b byte) bool { return b == '"' || b == '\'' }

// quoteMark is the quote that most strings have, or 0.
func (s Source) quoteMark() byte {
	counts := map[byte]int{}
	for _, token := range s.Strings {
		counts[s.Text[token.Span.Start]]++
	}
	switch {
	case counts['\''] > counts['"']:
		return '\''
	case counts['"'] > 0:
		return '"'
	}
	return 0
}

// Overlong reports whether a line, at a depth, is wider than the source's lines are kept.
func (s Source) Overlong(line string, depth int) bool {
	const least, unkept = 79, 120
	widest := least
	for own := range strings.Lines(s.Text) {
		widest = max(widest, len(own)-1)
	}
	return widest <= unkept && len(line)+depth*len(cmp.Or(s.Unit(), "    ")) > widest
}

// Indent joins lines, each after a prefix.
func Indent(lines []string, prefix string) string {
	var text strings.Builder
	for _, line := range lines {
		if line != "" {
			text.WriteString(prefix + line)
		}
		text.WriteString("\n")
	}
	return text.String()
}

// Nested indents code by one of its own levels or, if it has none, by unit.
func Nested(code, unit string) string {
	return Indent(strings.Split(strings.TrimRight(code, "\n"), "\n"), cmp.Or(Source{code, &syntax.File{}}.Unit(), unit))
}

const (
	smallWords = "a an the and or of on in at to for from by with as is are be it its this that these those so too also they their there still such " +
		"when whether which where each every any all both must should shall may will can has have does do gives give returns return"
	longestName = 36
)

// IsSmall reports whether a word says too little to be part of a name.
func IsSmall(word string) bool { return spell.InWords(smallWords, strings.ToLower(word)) }

// KeyWords are the first words of a phrase that carry its sense, without those of a function's name.
func KeyWords(function, phrase string) string {
	var words []string
	own := spell.WordsOf(function + " " + spell.Spaced(function))
	for _, word := range spell.WordsOf(strings.NewReplacer("'s ", " ", "n't ", " not ").Replace(phrase)) {
		same := func(other string) bool { return strings.EqualFold(word, other) }
		if len(words) > 0 && len(strings.Join(words, "")+word+function) > longestName {
			break
		}
		if !IsSmall(word) && !slices.ContainsFunc(words, same) && !slices.ContainsFunc(own, same) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// IsNamedFor reports whether a suite's name is a function's, but for case and the word "test".
func IsNamedFor(suite, function string) bool {
	bare := strings.NewReplacer("testcase", "", "tests", "", "test", "", "_", "")
	return function != "" && bare.Replace(spell.SnakeCase(suite)) == bare.Replace(spell.SnakeCase(function))
}
