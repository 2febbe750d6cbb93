package syntax

import (
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

func parseScript(s *source, file string, fragment bool) error {
	loader := api.LoaderJSX
	if path.Ext(file) == ".tsx" {
		loader = api.LoaderTSX
	} else if s.file.Language == TypeScript {
		loader = api.LoaderTS
	}
	if err := checkScript(s.text, file, loader, fragment); err != nil {
		return err
	}
	tokens, err := lexScript(s, loader != api.LoaderTS)
	if err != nil {
		return err
	}
	tokens.collect(tokens.isScriptKeyword)
	for _, statement := range tokens.statements(0, len(tokens.lexemes), false) {
		if !tokens.scriptImport(statement) {
			s.file.Decls = append(s.file.Decls, tokens.scriptDecls(statement)...)
		}
	}
	tokens.scriptExpressions()
	unnameReexports(s.file)
	markExported(s.file)
	return nil
}

func checkScript(text, file string, loader api.Loader, fragment bool) error {
	result := api.Transform(text, api.TransformOptions{Loader: loader, JSX: api.JSXPreserve, LogLevel: api.LogLevelSilent})
	for _, problem := range result.Errors {
		// A declaration file is ambient throughout, which esbuild cannot be told.
		if strings.Contains(path.Base(file), ".d.") && strings.HasSuffix(problem.Text, "must be initialized") {
			continue
		}
		if fragment && (hasSuffix(problem.Text, "not declared in this file", "in an enclosing class", "already been declared") ||
			hasPrefix(problem.Text, "Multiple exports", `Unexpected "super"`)) {
			continue
		}
		err := &Error{Line: 1, Message: problem.Text}
		if problem.Location != nil {
			err.Line = problem.Location.Line
		}
		return err
	}
	return nil
}

// scriptDecls outlines one top-level statement. A class is followed by its methods.
func (s stream) scriptDecls(e extent) []Decl {
	whole := e
	if s.is(e.to-1, ";") {
		e.to--
	}
	d := Decl{Kind: Statement, Signature: s.written(e.from, e.to).Text}
	head := s.skipModifiers(e.from)
	d.Exported = s.find(e.from, head+1, "export") <= head
	s.place(&d, s.at(whole.from).start, s.at(whole.to-1).end)
	if s.is(head, "const") && s.is(head+1, "enum") {
		head++
	}
	switch {
	case s.is(head, "const", "let", "var"):
		return s.variables(d, extent{head + 1, e.to})
	case s.is(head, "interface", "enum", "namespace", "type") && s.at(head+1).class == word:
		d.Name, d.Kind = s.at(head+1).text, Type
		if body := s.at(e.to - 1).pair; s.is(e.to-1, "}") && !s.is(head, "type") {
			s.setBody(&d, body, e.to)
		}
	case s.scriptExport(&d, e, head):
	case s.is(head, "function", "class"):
		s.initializer(&d, extent{head, e.to})
	default:
		s.assignedFunction(&d, e)
	}
	methods := takeMethods(&d)
	return append([]Decl{d}, methods...)
}

// setBody makes from:to the body of d, and what precedes it the signature.
func (s stream) setBody(d *Decl, from, to int) {
	if from < to {
		d.Body = s.written(from, to).Span
		d.Signature = strings.TrimRight(s.text[d.Code:d.Body.Start], " \t\r\n=")
	}
}

func (s stream) variables(template Decl, e extent) []Decl {
	var decls []Decl
	for _, variable := range s.commaList(e.from, e.to) {
		for _, b := range s.pattern(variable.from) {
			d := template
			d.Name, d.Kind = b.Name, Value
			if value := s.find(variable.from, variable.to, "=") + 1; !s.initializer(&d, extent{value, variable.to}) {
				s.setBody(&d, value, variable.to)
			}
			methods := takeMethods(&d)
			decls = append(append(decls, d), methods...)
		}
	}
	return decls
}

// pattern lists the names that the name or destructuring pattern at i binds.
func (s stream) pattern(i int) []Binding {
	if s.is(i, "...") {
		i++
	}
	if s.at(i).class != opener {
		return []Binding{s.binding(s.at(i).text, extent{i, i + 1}, false)}
	}
	var names []Binding
	for _, item := range s.items(i) {
		target := item.from
		if s.is(s.next(target), ":") {
			target = s.next(target) + 1
		}
		for _, b := range s.pattern(target) {
			names = append(names, s.binding(b.Name, item, s.is(i, "{")))
		}
	}
	return names
}

// initializer fills in d if e is a function, an arrow function or a class. A d with no name takes the code's own.
func (s stream) initializer(d *Decl, e extent) bool {
	i := e.from
	if s.is(i, "async") {
		i++
	}
	if i >= e.to {
		return false
	}
	if !s.is(i, "function", "class") {
		return s.arrow(d, extent{s.skipAngles(i), e.to})
	}
	name := i + 1
	if s.is(name, "*") {
		name++
	}
	own := "default"
	if s.at(name).class == word && !s.is(name, "extends") {
		own, name = s.at(name).text, name+1
	}
	if d.Name == "" {
		d.Name = own
	}
	if s.is(i, "function") {
		d.Kind = Function
		s.callable(d, extent{s.skipAngles(name), e.to})
	} else if d.Kind = Type; s.is(e.to-1, "}") {
		s.class(d, s.at(e.to-1).pair)
	}
	return true
}

func (s stream) arrow(d *Decl, e extent) bool {
	after := s.next(e.from)
	arrow := s.find(after, e.to, "=>")
	if arrow >= e.to || arrow != after && (!s.is(e.from, "(") || !s.is(after, ":")) {
		return false
	}
	d.Kind, d.Params = Function, s.parameters(e.from)
	s.setBody(d, arrow+1, e.to)
	return true
}

// callable reads the parameters at the start of e and the body that follows, if there is one.
func (s stream) callable(d *Decl, e extent) {
	d.Params = s.parameters(e.from)
	for i := s.next(e.from); i < e.to; i = s.next(i) {
		if s.opensBody(i) {
			s.setBody(d, i, s.next(i))
			return
		}
	}
}

func (s stream) parameters(i int) []string {
	if !s.is(i, "(") {
		return []string{s.at(i).text}
	}
	var names []string
	for _, param := range s.commaList(i+1, s.at(i).pair) {
		start := s.skipModifiers(param.from)
		if s.is(start, "...") {
			start++
		}
		names = append(names, s.written(start, s.next(start)).Text)
	}
	return names
}

func (s stream) class(class *Decl, body int) {
	s.setBody(class, body, s.next(body))
	for _, e := range s.statements(body+1, s.at(body).pair, true) {
		d := Decl{Kind: Value, Signature: s.written(e.from, e.to).Text}
		s.place(&d, s.at(e.from).start, s.at(e.to-1).end)
		if s.is(e.to-1, ";") {
			e.to--
		}
		name := s.skipModifiers(e.from)
		if s.is(name, "*") {
			name++
		}
		after := s.next(name)
		d.Name = class.Name + "." + s.written(name, after).Text
		d.Exported = !strings.HasPrefix(s.at(name).text, "#") && s.find(e.from, name, "private", "protected") == name
		if s.is(after, "?") {
			after++
		}
		if after = s.skipAngles(after); s.is(after, "(") {
			d.Kind = Method
			s.callable(&d, extent{after, e.to})
		} else if s.initializer(&d, extent{s.find(after, e.to, "=") + 1, e.to}) && d.Kind == Function {
			d.Kind = Method
		}
		class.Fields = append(class.Fields, d)
	}
}

// assignedFunction reads a.b = function and a.prototype.b = function as the method a.b.
func (s stream) assignedFunction(d *Decl, e extent) {
	equals := s.find(e.from, e.to, "=")
	method := *d
	if equals < e.to && s.is(equals-2, ".") && s.initializer(&method, extent{equals + 1, e.to}) && method.Kind == Function {
		method.Name, method.Kind = strings.Replace(s.written(e.from, equals).Text, ".prototype.", ".", 1), Method
		*d = method
	}
}

// unnameReexports makes a statement of exports.a = wrap(a), so that a names only its own declaration.
func unnameReexports(file *File) {
	assigned := func(d Decl) bool { return hasPrefix(d.Signature, "exports.", "module.exports.") }
	for i, d := range file.Decls {
		if d.Kind == Value && assigned(d) && slices.ContainsFunc(file.Decls, func(o Decl) bool { return o.Name == d.Name && !assigned(o) }) {
			file.Decls[i].Name, file.Decls[i].Kind = "", Statement
		}
	}
}

// markExported flags what an export list or module.exports names, and the public methods of such classes.
func markExported(file *File) {
	exported := map[string]bool{}
	for _, d := range file.Decls {
		for _, b := range d.Exports {
			for _, name := range strings.FieldsFunc(b.Text, func(r rune) bool { return r == ' ' || r == ':' }) {
				exported[name] = true
			}
		}
	}
	for i, d := range file.Decls {
		owner, member, _ := strings.Cut(d.Name, ".")
		hidden := strings.HasPrefix(member, "#") || member != "" && slices.ContainsFunc(strings.Fields(d.Signature), func(w string) bool { return oneOf(w, "private", "protected") })
		file.Decls[i].Exported = d.Exported || exported[owner] && !hidden
	}
}
