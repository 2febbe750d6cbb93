package toolchain

import (
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"unicode"
)

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || isDigit(r))
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isIdentifier(text string) bool {
	return text != "" && !isDigit(rune(text[0])) && !strings.ContainsFunc(text, func(r rune) bool { return !isNamePart(r) })
}

// isQualified reports whether text is a name, or several joined by dots.
func isQualified(text string) bool {
	for part := range strings.SplitSeq(text, ".") {
		if !isIdentifier(part) {
			return false
		}
	}
	return true
}

func startsUpper(text string) bool { return text != "" && unicode.IsUpper([]rune(text)[0]) }

// wordsOf keeps only what is safe in a name in every language.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isAlphanumeric(r) })
}

func snakeCase(text string) string { return strings.ToLower(strings.Join(wordsOf(text), "_")) }

func pascalCase(text string) string {
	words := wordsOf(text)
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// oneLine makes spec text safe in a line comment, and short enough for a linter.
func oneLine(text string) string {
	const limit = 76
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(runes) > limit {
		return strings.TrimSpace(string(runes[:limit-3])) + "..."
	}
	return string(runes)
}

// quote writes a string literal that Go, Python and JavaScript read alike.
func quote(text string) string {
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

// testFile is a new test file for the code in target.
type testFile struct {
	tree         fs.FS
	target, path string
	// stem sets the file's names apart from those of every other file.
	stem string
}

// newTestFile finds a free path for tests of the given purpose.
func (p Project) newTestFile(tree fs.FS, target, purpose string) testFile {
	base := strings.TrimSuffix(path.Base(target), path.Ext(target))
	if base == "__init__" || base == "index" {
		base = path.Base(path.Dir(target))
	}
	if base = snakeCase(base); base == "" || isDigit(rune(base[0])) {
		base = "code" + base
	}
	dir := p.TestDir
	if dir == "" {
		dir = path.Dir(target)
	}
	for n := 1; ; n++ {
		stem := base
		if n > 1 {
			stem += strconv.Itoa(n)
		}
		name := stem + "_" + purpose
		switch p.Language {
		case golang:
			name += "_test.go"
		case python:
			name = "test_" + name + ".py"
		default:
			name = strings.ReplaceAll(name, "_", "-") + p.TestMark + scriptExtension(target)
		}
		if file := path.Join(dir, name); !exists(tree, file) {
			return testFile{tree: tree, target: target, path: file, stem: stem}
		}
	}
}
