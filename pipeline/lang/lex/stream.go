package lex

import (
	"slices"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

// TakeMethods moves a class's methods out of its Fields.
func TakeMethods(class *syntax.Decl) (methods []syntax.Decl) {
	class.Fields = slices.DeleteFunc(class.Fields, func(d syntax.Decl) bool {
		if d.Kind == syntax.Method {
			d.Exported = d.Exported && class.Exported
			methods = append(methods, d)
		}
		return d.Kind == syntax.Method
	})
	return methods
}

// Stream is a tokenized Python or JavaScript file whose brackets all match.
// Ranges of tokens are half open.
type Stream struct {
	*syntax.Source
	Lexemes []lexeme
}

type Extent struct{ From, To int }

// At is the token at i, or an empty symbol outside the file.
func (s Stream) At(i int) lexeme {
	if i < 0 || i >= len(s.Lexemes) {
		return lexeme{}
	}
	return s.Lexemes[i]
}

// Is reports whether the token at i is one of these words, symbols or brackets.
func (s Stream) Is(i int, texts ...string) bool {
	return i >= 0 && i < len(s.Lexemes) && s.Lexemes[i].Class != Quoted && spell.OneOf(s.Lexemes[i].Text, texts...)
}

// Next is the index after the token at i, or after the brackets that it opens.
func (s Stream) Next(i int) int {
	if t := s.At(i); t.Class == Opener {
		return t.Pair + 1
	}
	return i + 1
}

// Find is the first of texts in from:to outside brackets, or to.
func (s Stream) Find(from, to int, texts ...string) int {
	for i := from; i < to; i = s.Next(i) {
		if s.Is(i, texts...) {
			return i
		}
	}
	return to
}

// Split cuts from:to at each separator outside brackets, leaving out empty parts.
func (s Stream) Split(from, to int, separator string) []Extent {
	var parts []Extent
	for from < to {
		end := s.Find(from, to, separator)
		if end > from {
			parts = append(parts, Extent{from, end})
		}
		from = end + 1
	}
	return parts
}

// Items are the comma-separated parts inside the bracket that opens at i.
func (s Stream) Items(i int) []Extent { return s.Split(i+1, s.At(i).Pair, ",") }

func (s Stream) Written(from, to int) syntax.Token {
	if to = min(to, len(s.Lexemes)); from >= to {
		return syntax.Token{}
	}
	return s.Token(s.Lexemes[from].Start, s.Lexemes[to-1].End)
}

func (s Stream) Binding(name string, e Extent, listed bool) syntax.Binding {
	t := s.Written(e.From, e.To)
	return syntax.Binding{Name: name, Text: t.Text, Listed: listed, Span: t.Span}
}

func (s Stream) AddImport(imported syntax.Import) {
	for _, b := range imported.Bindings {
		imported.Names = append(imported.Names, b.Name)
	}
	s.File.Imports = append(s.File.Imports, imported)
}

// Collect lists the names and strings.
func (s Stream) Collect(isKeyword func(i int) bool) {
	for i, t := range s.Lexemes {
		switch {
		case t.Class == Word && !isKeyword(i):
			s.File.Names = append(s.File.Names, s.Token(t.Start, t.End))
		case t.Class == Quoted:
			s.File.Strings = append(s.File.Strings, syntax.Token{Text: t.Value(), Span: s.Span(t.Start, t.End)})
		}
	}
}

// operandStart is where the chain of names, calls and indexes that ends before i begins.
func (s Stream) operandStart(i int, isKeyword func(i int) bool) int {
	for {
		switch t := s.At(i - 1); {
		case t.Class == Closer && t.Text != "}":
			if i = t.Pair; s.At(i).Fresh {
				return i
			}
			continue
		case t.Class == Word && !isKeyword(i-1), t.Class == Quoted, t.Class == Opaque:
			i--
		}
		if !s.Is(i-1, ".", "?.") {
			return i
		}
		i--
	}
}

// Call records the call whose arguments open at i, if anything before it is called.
func (s Stream) Call(i int, isKeyword func(i int) bool) (syntax.Call, bool) {
	start := s.operandStart(i, isKeyword)
	if start == i {
		return syntax.Call{}, false
	}
	call := syntax.Call{Callee: s.Written(start, i).Text, Span: s.Written(start, s.Next(i)).Span}
	for _, arg := range s.Items(i) {
		call.Args = append(call.Args, s.Written(arg.From, arg.To).Text)
	}
	s.File.Calls = append(s.File.Calls, call)
	return call, true
}
