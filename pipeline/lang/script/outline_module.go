package script

import (
	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

// scriptImport records a statement that only imports, and reports whether e is one.
func (s reader) scriptImport(e lex.Extent) bool {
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
func (s reader) onlyRequires(e lex.Extent) bool {
	return s.Is(e.From, "require") && s.Is(e.From+1, "(") && s.At(e.From+2).Class == lex.Quoted &&
		(e.To == e.From+4 || e.To == e.From+6 && s.Is(e.From+4, "."))
}

func (s reader) importClause(i int) []syntax.Binding {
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

// bindings lists the entries in the braces at i; name says which token of an entry names it.
func (s reader) bindings(i int, name func(item lex.Extent) int) []syntax.Binding {
	var list []syntax.Binding
	for _, item := range s.Items(i) {
		list = append(list, s.Binding(s.At(name(item)).Text, item, true))
	}
	return list
}

// scriptExport fills in d if e is an export list, a default export or an assignment to
// module.exports. A function or class that is defined on the spot stays a declaration.
func (s reader) scriptExport(d *syntax.Decl, e lex.Extent, head int) bool {
	if list := s.Find(e.From, min(e.From+3, e.To), "{"); s.Is(e.From, "export") && s.Is(list, "{") && s.Is(list-1, "export", "type") {
		d.Exports = s.bindings(list, func(item lex.Extent) int { return item.To - 1 })
		s.setBody(d, list, s.Next(list))
		return true
	}
	name, value := s.exportTarget(e, head)
	if name == "" {
		return false
	}
	// Compilers begin with exports.a = exports.b = void 0, which declares nothing.
	if s.Is(e.To-2, "void") && s.Is(e.To-3, "=") {
		return true
	}
	d.Exported = true
	if name != "default" {
		d.Name = name
	}
	switch {
	case s.initializer(d, lex.Extent{From: value, To: e.To}):
		if d.Name == "" {
			d.Name = name
		}
		return true
	case name == "default" && s.Is(value, "{") && s.Next(value) == e.To:
		d.Exports = s.bindings(value, func(item lex.Extent) int { return s.skipModifiers(item.From) })
	case name == "default" || value+1 == e.To && s.At(value).Class == lex.Word:
		d.Name, d.Exports = "", []syntax.Binding{s.Binding(name, lex.Extent{From: value, To: e.To}, false)}
	default:
		d.Kind = syntax.Value
	}
	s.setBody(d, value, e.To)
	return true
}

// exportTarget is the name under which e exports a value, and where that value starts.
func (s reader) exportTarget(e lex.Extent, head int) (name string, value int) {
	i := e.From
	if s.Is(i, "export") && s.Is(i+1, "default") {
		return "default", head
	}
	if s.Is(i, "exports") && s.Is(i+1, "=") && s.Is(i+2, "module") {
		i += 2
	}
	if s.Is(i, "module") && s.Is(i+1, ".") {
		i += 2
	}
	switch {
	case s.Is(i, "exports", "export") && s.Is(i+1, "="):
		return "default", i + 2
	case s.Is(i, "exports") && s.Is(i+1, ".") && s.Is(i+3, "="):
		return s.At(i + 2).Text, i + 4
	}
	return "", 0
}

// scriptExpressions finds the calls, tests and the imports that are not statements of their own.
func (s reader) scriptExpressions() {
	for i, t := range s.Lexemes {
		switch {
		case s.Is(i, "("):
			s.parenthesis(i)
		case t.Class == lex.Quoted && s.Is(i-1, "from"):
			s.looseImport(t.Value(), s.Span(t.Start, t.End))
		}
	}
}

func (s reader) parenthesis(i int) {
	end := s.At(i).Pair
	if s.closesHeader(end) {
		return
	}
	defines := s.Is(i-2, "function") || s.Is(end+1, "=>") || s.Is(end+1, "{") && !s.At(end+1).Fresh ||
		s.Is(end+1, ":") && (s.At(i-1).Fresh && !s.Is(i-2, "?") || s.skipModifiers(i-2) == i-1)
	if defines || s.closesHeader(i-1) {
		return
	}
	call, ok := s.Call(i, s.isScriptKeyword)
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
func (s reader) looseImport(path string, span syntax.Span) {
	for _, known := range s.File.Imports {
		if known.Span.Contains(span) {
			return
		}
	}
	s.AddImport(syntax.Import{Path: path, Span: span})
}
