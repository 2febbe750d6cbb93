package lang

import (
	"slices"
	"strings"
	"sync"

	"assay/pipeline/lang/jvmtest"
	"assay/pipeline/lang/signs"
)

// signer is a language that tells the validator what to look for.
type signer interface{ Signs() *signs.Signs }

// SignsOf is what the validator looks for in a file. In an unknown language, that is every known way to skip a test.
func SignsOf(file string) *signs.Signs {
	language, _ := Of(file)
	if s, ok := language.(signer); ok {
		return s.Signs()
	}
	if jvmtest.Reads(file) {
		return &jvmtest.Signs
	}
	return anyLanguage()
}

// Tools describes the runners of every language.
func Tools() *signs.Tools { return &anyLanguage().Tools }

var anyLanguage = sync.OnceValue(func() *signs.Signs {
	all := signs.Signs{Tools: jvmtest.Signs.Tools}
	all.Skip = jvmtest.Signs.Skip
	for _, language := range toolchains() {
		if s, ok := language.(signer); ok {
			own := s.Signs()
			all.Skip, all.Focus, all.Tools = all.Skip.Or(own.Skip), all.Focus.Or(own.Focus), all.Tools.And(own.Tools)
		}
	}
	return &all
})

// RunsTests reports whether a shell line plainly starts a known runner on tests.
func RunsTests(line string) bool { return runsTests(line) }

// inlineTests lists the declarations of a source file that exist only for its tests.
func inlineTests(file, text string) []Decl {
	if inline := SignsOf(file).Inline; inline != nil && !IsTest(file) {
		if outline, err := Parse(file, []byte(text)); err == nil {
			return inline(text, outline)
		}
	}
	return nil
}

// WithInlineTests gives a source file's code with the tests of another version in place of its own.
func WithInlineTests(file, code, other string) string {
	tests := inlineTests(file, other)
	var text strings.Builder
	done := 0
	for _, own := range inlineTests(file, code) {
		text.WriteString(code[done:own.Span.Start])
		done = own.Span.End
		if i := slices.IndexFunc(tests, func(d Decl) bool { return d.Name == own.Name }); i >= 0 {
			text.WriteString(other[tests[i].Span.Start:tests[i].Span.End])
			tests = slices.Delete(tests, i, i+1)
		}
	}
	text.WriteString(code[done:])
	for _, d := range tests {
		text.WriteString("\n" + other[d.Span.Start:d.Span.End] + "\n")
	}
	return text.String()
}
