package script

import (
	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

// uses finds what a file imports and calls.
type uses struct{ stream }

// importStatement records a statement that only imports, and reports whether e is one.
func (s uses) importStatement(e lex.Extent) bool {
	imported := syntax.Import{Span: s.Written(e.From, e.To).Span, Top: true}
	if s.Is(e.To-1, ";") {
		e.To--
	}
	equals := s.Find(e.From, e.To, "=")
	switch {
	case s.Is(e.From, "import", "const", "let", "var") && s.onlyRequires(lex.Extent{From: equals + 1, To: e.To}):
		imported.Path, imported.Bindings = s.At(equals+3).Value(), s.pattern(e.From+1)
	case s.onlyRequires(e):
		imported.Path = s.At(e.From + 2).Value()
	case s.Is(e.From, "import") && !s.Is(e.From+1, "(", ".") && equals == e.To:
		i := e.From + 1
		for ; i < e.To && s.At(i).Class != lex.Quoted; i = s.Next(i) {
			imported.Bindings = append(imported.Bindings, s.importClause(i)...)
		}
		imported.Path = s.At(i).Value()
	default:
		return false
	}
	s.AddImport(imported)
	return true
}

// onlyRequires reports whether e is require("m") or require("m").name.
func (s uses) onlyRequires(e lex.Extent) bool {
	return s.Is(e.From, "require") && s.Is(e.From+1, "(") && s.At(e.From+2).Class == lex.Quoted &&
		(e.To == e.From+4 || e.To == e.From+6 && s.Is(e.From+4, "."))
}

func (s uses) importClause(i int) []syntax.Binding {
	switch {
	case s.Is(i, "{"):
		return s.bindings(i, func(item lex.Extent) int { return item.To - 1 })
	case s.Is(i, "*"):
		return []syntax.Binding{s.Binding(s.At(i+2).Text, lex.Extent{From: i, To: i + 3}, false)}
	case s.Is(i-1, "import", "type") && s.Is(i+1, ",", "from"):
		return s.pattern(i)
	}
	return nil
}

// expressions finds the calls, tests and the imports that are not statements of their own.
func (s uses) expressions() {
	for i, t := range s.Lexemes {
		switch {
		case s.Is(i, "("):
			s.parenthesis(i)
		case t.Class == lex.Quoted && s.Is(i-1, "from"):
			s.looseImport(t.Value(), s.Span(t.Start, t.End))
		}
	}
}

func (s uses) parenthesis(i int) {
	end := s.At(i).Pair
	if s.closesHeader(end) {
		return
	}
	defines := s.Is(i-2, "function") || s.Is(end+1, "=>") || s.Is(end+1, "{") && !s.At(end+1).Fresh ||
		s.Is(end+1, ":") && (s.At(i-1).Fresh && !s.Is(i-2, "?") || s.skipModifiers(i-2) == i-1)
	if defines || s.closesHeader(i-1) {
		return
	}
	call, ok := s.Call(i, s.isKeyword)
	if !ok || s.At(i+1).Class != lex.Quoted {
		return
	}
	if name := s.At(i + 1).Value(); spell.OneOf(call.Callee, "require", "import") {
		s.looseImport(name, call.Span)
	} else if isTestCall(call) {
		s.File.Tests = append(s.File.Tests, syntax.Test{Name: name, Span: call.Span})
	}
}

func isTestCall(call syntax.Call) bool {
	return spell.OneOf(call.Callee, "test", "it", "xtest", "xit", "fit", "t.test") ||
		spell.HasPrefix(call.Callee, "test.", "it.") && !spell.HasPrefix(call.Callee, "test.describe", "test.step", "test.suite")
}

// looseImport records an import unless a top-level statement has already accounted for it.
func (s uses) looseImport(path string, span syntax.Span) {
	for _, known := range s.File.Imports {
		if known.Span.Contains(span) {
			return
		}
	}
	s.AddImport(syntax.Import{Path: path, Span: span})
}
