package specs

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// pattern compiles on first use, which keeps the program's start quick.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// words splits text into lower-case runs of letters and digits.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFC.String(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// phrase is the words of text with a space around each, so that one phrase
// contains another only on word boundaries.
func phrase(text string) string { return " " + strings.Join(words(text), " ") + " " }

// mentions reports whether a phrase holds any of the terms, given with | between them.
func mentions(phrase, terms string) bool {
	for term := range strings.SplitSeq(terms, "|") {
		if strings.Contains(phrase, " "+term+" ") {
			return true
		}
	}
	return false
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func each[T, U any](values []T, convert func(T) U) []U {
	converted := make([]U, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}

func setOf(values []string) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return set
}

func distinct(values []string) []string {
	return distinctBy(values, func(value string) string { return value })
}

// distinctBy keeps the first value for each key, in order. The result is never nil.
func distinctBy[T any](values []T, key func(T) string) []T {
	seen := make(map[string]bool, len(values))
	return slices.DeleteFunc(append([]T{}, values...), func(value T) bool {
		k := key(value)
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}

// span is a Markdown code span with the prose between it and the one before.
type span struct{ before, code string }

// widestTicks bounds how often codeSpans can search to the end in vain.
const widestTicks = 16

// codeSpans splits text at its code spans, and returns the prose after the last.
func codeSpans(text string) (spans []span, after string) {
	for from := 0; ; {
		start, width := backticks(text, from)
		if width == 0 {
			return spans, text
		}
		if width > widestTicks {
			from = start + width
			continue
		}
		end, closing := backticks(text, start+width)
		for closing != 0 && closing != width {
			end, closing = backticks(text, end+closing)
		}
		if closing == 0 {
			from = start + width
			continue
		}
		spans = append(spans, span{before: text[:start], code: strings.TrimSpace(text[start+width : end])})
		text, from = text[end+width:], 0
	}
}

func backticks(text string, from int) (start, width int) {
	offset := strings.IndexByte(text[from:], '`')
	if offset < 0 {
		return 0, 0
	}
	start = from + offset
	return start, len(text) - start - len(strings.TrimLeft(text[start:], "`"))
}

// prose is text with each code span replaced by the word "code".
func prose(text string) string {
	spans, after := codeSpans(text)
	var out strings.Builder
	for _, s := range spans {
		out.WriteString(s.before + " code ")
	}
	return out.String() + after
}

// ticksFor is a run of backticks, at least as long as least, that text cannot close.
func ticksFor(text string, least int) string {
	for start, width := backticks(text, 0); width > 0; start, width = backticks(text, start+width) {
		least = max(least, width+1)
	}
	return strings.Repeat("`", least)
}

// AsCode is a code span that nothing in the text can close.
func AsCode(text string) string {
	ticks := ticksFor(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// listJoin is what stands between the code spans of a list.
const listJoin = `[\s,;]*(?:and\s+)?(?:then|&&)?\s*`

var joinsList = pattern(`(?i)^` + listJoin + `$`)

// listedCode gives the list of code spans that text begins with, or else text
// itself. None of them is empty.
func listedCode(text string) []string {
	text = strings.TrimSpace(text)
	listed := []string{text}
	if spans, _ := codeSpans(text); len(spans) > 0 && spans[0].before == "" {
		if end := slices.IndexFunc(spans, func(s span) bool { return !joinsList().MatchString(s.before) }); end >= 0 {
			spans = spans[:end]
		}
		listed = each(spans, func(s span) string { return s.code })
	}
	return slices.DeleteFunc(listed, isBlank)
}
