package lang

import (
	"io/fs"

	"assay/pipeline/lang/golang"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
)

// The types that the languages' folders share, so that callers import only this package.
type (
	Language = syntax.Language
	Span     = syntax.Span
	Kind     = syntax.Kind
	Decl     = syntax.Decl
	Binding  = syntax.Binding
	Import   = syntax.Import
	Call     = syntax.Call
	Token    = syntax.Token
	Test     = syntax.Test
	File     = syntax.File
	Error    = syntax.Error

	Traits  = toolchain.Traits
	Hints   = toolchain.Hints
	TestRef = toolchain.TestRef
	NewFile = toolchain.NewFile

	TestWriter = testgen.Writer
)

// The kinds of declaration.
const (
	Function  = syntax.Function
	Method    = syntax.Method
	Type      = syntax.Type
	Value     = syntax.Value
	Statement = syntax.Statement
)

// InProject reports whether file is a clean, relative path that stays out of git's own folders.
func InProject(file string) bool { return spell.InProject(file) }

// PackageName is the name that a Go import path most likely binds.
func PackageName(importPath string) string { return golang.PackageName(importPath) }

// ModulePath is the path by which a Go project's packages import each other, or "".
func ModulePath(tree fs.FS) string { return golang.ModulePath(tree) }

// Stem is a file's name without its folder and extension.
func Stem(file string) string { return spell.Stem(file) }

// ShortName is the last part of a dotted name.
func ShortName(name string) string { return spell.ShortName(name) }
