package toolchain

import (
	"regexp"
	"slices"
	"strings"
)

// TestRef names a test. File is empty when it may be in any file.
type TestRef struct {
	File string `json:"file,omitempty"`
	Name string `json:"name"`
	// Pattern is a command's filter, which may match more tests than Name.
	Pattern string `json:"pattern,omitempty"`
	// Package is the folder of the Go package that a command names.
	Package string `json:"package,omitempty"`
}

// LiteralOf is the text that a pattern matches, if but for anchors it is plain.
func LiteralOf(pattern string) (string, bool) {
	compiled, err := regexp.Compile(strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$"))
	if err != nil {
		return "", false
	}
	text, whole := compiled.LiteralPrefix()
	return text, whole && text != ""
}

// Nesting separates a JavaScript test's name from those of its suites.
const Nesting = " > "

// Collect lists the distinct values that the refs give, in order.
func Collect(refs []TestRef, value func(TestRef) string) []string {
	var values []string
	for _, ref := range refs {
		if v := value(ref); !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}

// FilesOf is empty if any of the tests may be in any file.
func FilesOf(refs []TestRef) []string {
	files := Collect(refs, func(ref TestRef) string { return AsPath(ref.File) })
	if slices.Contains(files, "") {
		return nil
	}
	return files
}

// AsPath keeps a file's name from being read as an option.
func AsPath(file string) string {
	if strings.HasPrefix(file, "-") {
		return "./" + file
	}
	return file
}
