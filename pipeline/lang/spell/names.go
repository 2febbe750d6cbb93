// Package spell matches and builds names, words and paths. It is pure.
package spell

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

func IsDigit(r rune) bool { return '0' <= r && r <= '9' }

func IsAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || IsDigit(r))
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func IsIdentifier(text string) bool {
	return text != "" && !IsDigit(rune(text[0])) && !strings.ContainsFunc(text, func(r rune) bool { return !isNamePart(r) })
}

// IsQualified reports whether text is a name, or several joined by dots.
func IsQualified(text string) bool {
	for part := range strings.SplitSeq(text, ".") {
		if !IsIdentifier(part) {
			return false
		}
	}
	return true
}

func StartsUpper(text string) bool { return text != "" && unicode.IsUpper([]rune(text)[0]) }

// WordsOf keeps only what is safe in a name in every language.
func WordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !IsAlphanumeric(r) })
}

var hump = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// Spaced puts a space between the words of a name in camel case.
func Spaced(name string) string { return hump.ReplaceAllString(name, "$1 $2") }

func SnakeCase(text string) string { return strings.ToLower(strings.Join(WordsOf(text), "_")) }

func PascalCase(text string) string {
	words := WordsOf(text)
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// Quote writes a string literal that Go, Python and JavaScript read alike.
func Quote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r <= 0xffff && !unicode.IsPrint(r):
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// ShortName is the last part of a dotted name: a member's without its type, or a function's without its package.
func ShortName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
