// Package syntax holds the outline of a source file, in any language. It is pure.
package syntax

// Language is a language that can be parsed. The zero value is any other file.
type Language string

// Span is a range of bytes, and the lines on which it starts and ends.
type Span struct {
	Start, End    int
	Line, EndLine int
}

// Kind is what a declaration declares.
type Kind string

// The kinds of declaration. A Statement is any other code at the top level.
const (
	Function  Kind = "function"
	Method    Kind = "method"
	Type      Kind = "type"
	Value     Kind = "value"
	Statement Kind = "statement"
)

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool {
	return s.Start <= inner.Start && inner.End <= s.End
}

// Decl is a top-level declaration or a method.
type Decl struct {
	// Name is Type.method for a method.
	Name     string
	Kind     Kind
	Exported bool
	// TypeOnly is set for an interface or a type alias, whose name a value or a class may have too.
	TypeOnly bool
	// Overload is set for a signature whose code is elsewhere, or nowhere.
	Overload bool
	// Signature is the source up to the body.
	Signature string
	Params    []string
	// Span covers the declaration with its comment and decorators.
	Span Span
	// Body includes its braces. In Python it starts at the first statement.
	Body Span
	// Code is the offset in Span at which the leading comment has ended.
	Code int
	// Docstring is where a Python declaration's docstring lies in Body.
	Docstring Span
	// Group is the whole of the parenthesised Go declaration that holds this one.
	// Names declared together, as in a, b = 1, 2, each get a Decl with the same Span.
	Group Span
	// Fields are the members of a class that are not methods.
	Fields []Decl
	// Exports are what a JavaScript export list or an assignment to module.exports exports.
	Exports []Binding
}

// Binding is one name in an import or an export.
type Binding struct {
	// Name is the name that an import binds, or that an export is known by.
	Name string
	// Text is the entry as written, such as "a as b".
	Text string
	// Listed is set in braces or after Python's from, where more can be added with a comma.
	Listed bool
	Span   Span
}

// Import is one imported module and the names that it binds.
type Import struct {
	Path  string
	Names []string
	// Span is the import spec in Go, and otherwise the statement or the require call.
	Span Span
	// Top is set for a top-level statement that only imports. It has no Decl.
	Top bool
	// Bindings say how each of Names is written.
	Bindings []Binding
}

// Call is a call expression, with its callee and arguments as written.
type Call struct {
	Callee string
	Args   []string
	Span   Span
}

// Token is a name, comment or literal. Text of a string literal is its value.
type Token struct {
	Text string
	Span Span
}

// Test is a test function, or a test(...) or it(...) call at any depth.
type Test struct {
	Name string
	Span Span
}

// File is the outline of one source file. Every list is in source order.
type File struct {
	Language Language
	Package  string
	Decls    []Decl
	Imports  []Import
	Calls    []Call
	Tests    []Test
	Names    []Token
	Strings  []Token
	Comments []Token
}
