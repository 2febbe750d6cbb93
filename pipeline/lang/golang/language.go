// Package golang is what assay knows of Go.
package golang

import (
	"strings"

	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/toolchain"
)

// Name is the language's name in specs and journals.
const Name syntax.Language = "go"

// Go is the language.
type Go struct{}

var traits = toolchain.Traits{
	Name: Name, Family: Name, Title: "Go", Aliases: []string{"golang"}, Extensions: []string{".go"}, Comment: "//", Function: "func",
	Manifests:       []string{"go.mod", "go.work"},
	Dependencies:    []string{"go.mod", "go.sum"},
	RunnerConfigs:   []string{"go.work", ".golangci.*"},
	Programs:        []string{"go"},
	Starts:          []string{"go run", `go install \.`},
	Opening:         "package p;",
	FolderIsPackage: true,
}

func (Go) Traits() toolchain.Traits { return traits }

func (Go) IsTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

// Scaffold gives the module a domain, which keeps a name such as "sort" apart from the standard library.
func (Go) Scaffold(name string) []toolchain.NewFile {
	return []toolchain.NewFile{{Path: "go.mod", Text: "module example.com/" + name + "\n\ngo 1.22\n"}, toolchain.Readme(name, "go build ./...", "go test ./...")}
}
