package syntax

// scriptImport records a statement that only imports, and reports whether e is one.
func (s stream) scriptImport(e extent) bool {
	imported := Import{Span: s.written(e.from, e.to).Span, Top: true}
	if s.is(e.to-1, ";") {
		e.to--
	}
	equals := s.find(e.from, e.to, "=")
	switch {
	case s.is(e.from, "import", "const", "let", "var") && s.onlyRequires(extent{equals + 1, e.to}):
		imported.Path, imported.Bindings = s.at(equals+3).value(), s.pattern(e.from+1)
	case s.onlyRequires(e):
		imported.Path = s.at(e.from + 2).value()
	case s.is(e.from, "import") && !s.is(e.from+1, "(", ".") && equals == e.to:
		i := e.from + 1
		for ; i < e.to && s.at(i).class != quoted; i = s.next(i) {
			imported.Bindings = append(imported.Bindings, s.importClause(i)...)
		}
		imported.Path = s.at(i).value()
	default:
		return false
	}
	s.addImport(imported)
	return true
}

// onlyRequires reports whether e is require("m") or require("m").name.
func (s stream) onlyRequires(e extent) bool {
	return s.is(e.from, "require") && s.is(e.from+1, "(") && s.at(e.from+2).class == quoted &&
		(e.to == e.from+4 || e.to == e.from+6 && s.is(e.from+4, "."))
}

func (s stream) importClause(i int) []Binding {
	switch {
	case s.is(i, "{"):
		return s.bindings(i, func(item extent) int { return item.to - 1 })
	case s.is(i, "*"):
		return []Binding{s.binding(s.at(i+2).text, extent{i, i + 3}, false)}
	case s.is(i-1, "import", "type") && s.is(i+1, ",", "from"):
		return s.pattern(i)
	}
	return nil
}

// bindings lists the entries in the braces at i; name says which token of an entry names it.
func (s stream) bindings(i int, name func(item extent) int) []Binding {
	var list []Binding
	for _, item := range s.items(i) {
		list = append(list, s.binding(s.at(name(item)).text, item, true))
	}
	return list
}

// scriptExport fills in d if e is an export list, a default export or an assignment to
// module.exports. A function or class that is defined on the spot stays a declaration.
func (s stream) scriptExport(d *Decl, e extent, head int) bool {
	if list := s.find(e.from, min(e.from+3, e.to), "{"); s.is(e.from, "export") && s.is(list, "{") && s.is(list-1, "export", "type") {
		d.Exports = s.bindings(list, func(item extent) int { return item.to - 1 })
		s.setBody(d, list, s.next(list))
		return true
	}
	name, value := s.exportTarget(e, head)
	if name == "" {
		return false
	}
	// Compilers begin with exports.a = exports.b = void 0, which declares nothing.
	if s.is(e.to-2, "void") && s.is(e.to-3, "=") {
		return true
	}
	d.Exported = true
	if name != "default" {
		d.Name = name
	}
	switch {
	case s.initializer(d, extent{value, e.to}):
		if d.Name == "" {
			d.Name = name
		}
		return true
	case name == "default" && s.is(value, "{") && s.next(value) == e.to:
		d.Exports = s.bindings(value, func(item extent) int { return s.skipModifiers(item.from) })
	case name == "default" || value+1 == e.to && s.at(value).class == word:
		d.Name, d.Exports = "", []Binding{s.binding(name, extent{value, e.to}, false)}
	default:
		d.Kind = Value
	}
	s.setBody(d, value, e.to)
	return true
}

// exportTarget is the name under which e exports a value, and where that value starts.
func (s stream) exportTarget(e extent, head int) (name string, value int) {
	i := e.from
	if s.is(i, "export") && s.is(i+1, "default") {
		return "default", head
	}
	if s.is(i, "exports") && s.is(i+1, "=") && s.is(i+2, "module") {
		i += 2
	}
	if s.is(i, "module") && s.is(i+1, ".") {
		i += 2
	}
	switch {
	case s.is(i, "exports", "export") && s.is(i+1, "="):
		return "default", i + 2
	case s.is(i, "exports") && s.is(i+1, ".") && s.is(i+3, "="):
		return s.at(i + 2).text, i + 4
	}
	return "", 0
}

// scriptExpressions finds the calls, tests and the imports that are not statements of their own.
func (s stream) scriptExpressions() {
	for i, t := range s.lexemes {
		switch {
		case s.is(i, "("):
			s.parenthesis(i)
		case t.class == quoted && s.is(i-1, "from"):
			s.looseImport(t.value(), s.span(t.start, t.end))
		}
	}
}

func (s stream) parenthesis(i int) {
	end := s.at(i).pair
	if s.closesHeader(end) {
		return
	}
	defines := s.is(i-2, "function") || s.is(end+1, "=>") || s.is(end+1, "{") && !s.at(end+1).fresh ||
		s.is(end+1, ":") && (s.at(i-1).fresh && !s.is(i-2, "?") || s.skipModifiers(i-2) == i-1)
	if defines || s.closesHeader(i-1) {
		return
	}
	call, ok := s.call(i, s.isScriptKeyword)
	if !ok || s.at(i+1).class != quoted {
		return
	}
	if name := s.at(i + 1).value(); oneOf(call.Callee, "require", "import") {
		s.looseImport(name, call.Span)
	} else if isTestCall(call) {
		s.file.Tests = append(s.file.Tests, Test{Name: name, Span: call.Span})
	}
}

func isTestCall(call Call) bool {
	return oneOf(call.Callee, "test", "it", "xtest", "xit", "fit", "t.test") ||
		hasPrefix(call.Callee, "test.", "it.") && !hasPrefix(call.Callee, "test.describe", "test.step", "test.suite")
}

// looseImport records an import unless a top-level statement has already accounted for it.
func (s stream) looseImport(path string, span Span) {
	for _, known := range s.file.Imports {
		if known.Span.Contains(span) {
			return
		}
	}
	s.addImport(Import{Path: path, Span: span})
}
