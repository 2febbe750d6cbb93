// Package jvmtest finds the tests in a Java or Kotlin file, for the validator. It is pure.
package jvmtest

import (
	"strings"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/signs"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

// Reads reports whether a file is Java or Kotlin.
func Reads(file string) bool { return spell.HasSuffix(file, ".java", ".kt") }

// Signs are those of JUnit, TestNG and kotlin.test, and of Maven and Gradle.
var Signs = signs.Signs{
	Tests: signs.Tests{
		Read:   outline,
		ByName: true,
		Skip: signs.New(`@([\w.]+\.)?(Ignore|(Disabled|Enabled)\w*)\b|\benabled\s*=\s*false|\b(assume(True|False|That|NotNull)|Assumptions\.abort|SkipException)\(`,
			"ignore", "abled", "assum", "skip"),
	},
	Tools: signs.Tools{
		Narrowing:  signs.Options(`-DskipTests|-Dmaven\.test\.skip|-x test`).Or(testsOff),
		RunnerFile: signs.New(`^(pom\.xml|build\.gradle(\.kts)?)$`),
		Manifests:  map[string]signs.Manifest{"pom.xml": build, "build.gradle": build, "build.gradle.kts": build},
	},
}

var (
	testsOff = signs.New(`<(skipTests|maven\.test\.skip|testFailureIgnore|maven\.test\.failure\.ignore)>\s*true|\bignoreFailures\s*=?\s*true|\bexcludeTestsMatching\b.*|\btest\.enabled\s*=\s*false`)
	build    = signs.Manifest{Runner: func(text string) string { return strings.Join(testsOff.All(text), "\n") }}
)

// outline gives the tests and imports, and the whole file as one type.
func outline(text string) *syntax.File {
	s, err := tokenize(syntax.NewSource(text, ""))
	if err != nil {
		return nil
	}
	s.Collect(func(int) bool { return false })
	whole := syntax.Decl{Kind: syntax.Type, Span: s.Span(0, len(text))}
	for i := 0; i < len(s.Lexemes); i++ {
		switch {
		case s.Is(i, "import") && s.At(i).Fresh:
			end := i + 1
			for end < len(s.Lexemes) && !s.At(end).Fresh {
				end++
			}
			s.AddImport(syntax.Import{Span: s.Written(i, end).Span})
		case s.Is(i, "class", "object") && whole.Signature == "":
			whole.Signature = s.Written(i, i+2).Text
		case s.Is(i, "@") || s.Is(i, "public") && s.Is(i+1, "void") && strings.HasPrefix(s.At(i+2).Text, "test"):
			i = method(s, i) - 1
		}
	}
	s.File.Decls = []syntax.Decl{whole}
	return s.File
}

// method records the test that starts at a token, if one does, and says where to read on.
func method(s lex.Stream, from int) int {
	i, marked := from, !s.Is(from, "@")
	for s.Is(i, "@") {
		for i += 2; s.Is(i, "."); {
			i += 2
		}
		marked = marked || spell.OneOf(s.At(i-1).Text, "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory")
		if s.Is(i, "(") {
			i = s.Next(i)
		}
	}
	open := s.Find(i, len(s.Lexemes), "(", "{", ";")
	if !marked || !s.Is(open, "(") || s.Find(i, open, "class") < open {
		return i
	}
	// A Kotlin function may be one expression, with no braces.
	end := s.Next(open)
	for end < len(s.Lexemes) && !s.Is(end-1, "}", ";") && !s.Is(end, "}", "@", "fun") {
		end = s.Next(end)
	}
	s.File.Tests = append(s.File.Tests, syntax.Test{Name: strings.Trim(s.At(open-1).Text, "`"), Span: s.Written(from, end).Span})
	return end
}

var (
	literal = signs.New(`^(?s:""".*?"""+|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')`)
	comment = signs.New(`^(?://.*|(?s:/\*.*?\*/))`)
	quoted  = signs.New("^`[^`\n]*`")
)

func tokenize(s *syntax.Source) (lex.Stream, error) {
	l := lex.New(s)
	for l.More() {
		switch start, rest := l.Pos, l.Text[l.Pos:]; {
		case strings.IndexByte(" \t\r\n\f", rest[0]) >= 0:
			l.Fresh = l.Fresh || rest[0] == '\n'
			l.Pos++
		case l.SkipWord("$"):
			l.Emit(lex.Word, start)
		case strings.IndexByte("()[]{}", rest[0]) >= 0:
			l.Bracket()
		case comment.Matches(rest):
			l.Comment(len(comment.Find(rest)))
		case literal.Matches(rest):
			l.Pos += len(literal.Find(rest))
			l.EmitString(start, start+1, l.Pos-1, true)
		case quoted.Matches(rest):
			l.Pos += len(quoted.Find(rest))
			l.Emit(lex.Word, start)
		default:
			l.Symbol()
		}
	}
	return l.Stream(), l.Finish()
}
