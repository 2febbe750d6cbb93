package script

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

// reader outlines declarations.
type reader struct{ stream }

func (l Script) Outline(s *syntax.Source, file string, fragment bool) error {
	loader := api.LoaderJSX
	if path.Ext(file) == ".tsx" {
		loader = api.LoaderTSX
	} else if l.typed() {
		loader = api.LoaderTS
	}
	if err := checkScript(s.Text, file, loader, fragment); err != nil && (l.typed() || !flowSyntax.MatchString(s.Text)) {
		return err
	}
	tokens, err := lexScript(s, loader != api.LoaderTS)
	if err != nil {
		return err
	}
	tokens.Collect(tokens.isKeyword)
	for _, statement := range tokens.statements(0, len(tokens.Lexemes), false) {
		if !(uses{tokens}).importStatement(statement) {
			s.File.Decls = append(s.File.Decls, reader{tokens}.declarations(statement)...)
		}
	}
	uses{tokens}.expressions()
	unnameReexports(s.File)
	markExported(s.File)
	return nil
}

// flowSyntax marks a file with Flow's types, which esbuild cannot read. It is held to its tokens and brackets alone.
var flowSyntax = regexp.MustCompile(`(?m)^\s*(//|/?\*+) *@flow\b|^(import|export) type(of)? `)

func checkScript(text, file string, loader api.Loader, fragment bool) error {
	if strings.Contains(path.Base(file), ".d.") && loader == api.LoaderTS {
		// A declaration file is ambient throughout, which esbuild learns only from a block.
		text = `declare module "a" {` + strings.Replace(text, "#!/", "///", 1) + "\n}"
	}
	options := api.TransformOptions{Loader: loader, JSX: api.JSXPreserve, LogLevel: api.LogLevelSilent}
	result := api.Transform(text, options)
	if slices.ContainsFunc(result.Errors, func(problem api.Message) bool { return strings.Contains(problem.Text, "experimental decorators") }) {
		options.TsconfigRaw = `{"compilerOptions": {"experimentalDecorators": true}}`
		result = api.Transform(text, options)
	}
	for _, problem := range result.Errors {
		if fragment && (spell.HasSuffix(problem.Text, "not declared in this file", "in an enclosing class", "already been declared") ||
			spell.HasPrefix(problem.Text, "Multiple exports", `Unexpected "super"`)) {
			continue
		}
		err := &syntax.Error{Line: 1, Message: problem.Text}
		if problem.Location != nil {
			err.Line = problem.Location.Line
		}
		return err
	}
	return nil
}

// declarations outlines one top-level statement. A class is followed by its methods.
func (s reader) declarations(e lex.Extent) []syntax.Decl {
	whole := e
	if s.Is(e.To-1, ";") {
		e.To--
	}
	d := syntax.Decl{Kind: syntax.Statement, Signature: s.Written(e.From, e.To).Text}
	head := s.skipModifiers(e.From)
	d.Exported = s.Find(e.From, head+1, "export") <= head
	s.Place(&d, s.At(whole.From).Start, s.At(whole.To-1).End)
	if s.Is(head, "const") && s.Is(head+1, "enum") {
		head++
	}
	switch {
	case s.Is(head, "const", "let", "var"):
		return s.variables(d, lex.Extent{From: head + 1, To: e.To})
	case s.Is(head, "interface", "enum", "namespace", "type") && s.At(head+1).Class == lex.Word:
		d.Name, d.Kind, d.TypeOnly = s.At(head+1).Text, syntax.Type, s.Is(head, "interface", "type")
		if body := s.At(e.To - 1).Pair; s.Is(e.To-1, "}") && !s.Is(head, "type") {
			s.setBody(&d, body, e.To)
		}
	case s.export(&d, e, head):
	case s.Is(head, "function", "class"):
		s.initializer(&d, lex.Extent{From: head, To: e.To})
	default:
		s.assignedFunction(&d, e)
	}
	methods := lex.TakeMethods(&d)
	return append([]syntax.Decl{d}, methods...)
}

// setBody makes from:to the body of d, and what precedes it the signature.
func (s reader) setBody(d *syntax.Decl, from, to int) {
	if from < to {
		d.Body = s.Written(from, to).Span
		d.Signature = strings.TrimRight(s.Text[d.Code:d.Body.Start], " \t\r\n=")
	}
}

func (s reader) variables(template syntax.Decl, e lex.Extent) []syntax.Decl {
	var decls []syntax.Decl
	for _, variable := range s.commaList(e.From, e.To) {
		for _, b := range s.pattern(variable.From) {
			d := template
			d.Name, d.Kind = b.Name, syntax.Value
			if value := s.Find(variable.From, variable.To, "=") + 1; !s.initializer(&d, lex.Extent{From: value, To: variable.To}) {
				s.setBody(&d, value, variable.To)
			}
			methods := lex.TakeMethods(&d)
			decls = append(append(decls, d), methods...)
		}
	}
	return decls
}

// initializer fills in d if e is a function, an arrow function or a class. A d with no name takes the code's own.
func (s reader) initializer(d *syntax.Decl, e lex.Extent) bool {
	i := e.From
	if s.Is(i, "async") {
		i++
	}
	if i >= e.To {
		return false
	}
	if !s.Is(i, "function", "class") {
		return s.arrow(d, lex.Extent{From: s.skipAngles(i), To: e.To})
	}
	name := i + 1
	if s.Is(name, "*") {
		name++
	}
	own := "default"
	if s.At(name).Class == lex.Word && !s.Is(name, "extends") {
		own, name = s.At(name).Text, name+1
	}
	if d.Name == "" {
		d.Name = own
	}
	if s.Is(i, "function") {
		d.Kind = syntax.Function
		s.callable(d, lex.Extent{From: s.skipAngles(name), To: e.To})
	} else if d.Kind = syntax.Type; s.Is(e.To-1, "}") {
		s.class(d, s.At(e.To-1).Pair)
	}
	return true
}

func (s reader) arrow(d *syntax.Decl, e lex.Extent) bool {
	after := s.Next(e.From)
	arrow := s.Find(after, e.To, "=>")
	if arrow >= e.To || arrow != after && (!s.Is(e.From, "(") || !s.Is(after, ":")) {
		return false
	}
	d.Kind, d.Params = syntax.Function, s.parameters(e.From)
	s.setBody(d, arrow+1, e.To)
	return true
}

// callable reads the parameters at the start of e and the body that follows, if there is one.
func (s reader) callable(d *syntax.Decl, e lex.Extent) {
	d.Params = s.parameters(e.From)
	for i := s.Next(e.From); i < e.To; i = s.Next(i) {
		if s.opensBody(i) {
			s.setBody(d, i, s.Next(i))
			return
		}
	}
	d.Overload = true
}

func (s reader) parameters(i int) []string {
	if !s.Is(i, "(") {
		return []string{s.At(i).Text}
	}
	var names []string
	for _, param := range s.commaList(i+1, s.At(i).Pair) {
		start := s.skipModifiers(param.From)
		if s.Is(start, "...") {
			start++
		}
		names = append(names, s.Written(start, s.Next(start)).Text)
	}
	return names
}

func (s reader) class(class *syntax.Decl, body int) {
	s.setBody(class, body, s.Next(body))
	for _, e := range s.statements(body+1, s.At(body).Pair, true) {
		d := syntax.Decl{Kind: syntax.Value, Signature: s.Written(e.From, e.To).Text}
		s.Place(&d, s.At(e.From).Start, s.At(e.To-1).End)
		if s.Is(e.To-1, ";") {
			e.To--
		}
		name := s.skipModifiers(e.From)
		if s.Is(name, "*") {
			name++
		}
		after := s.Next(name)
		d.Name = class.Name + "." + s.Written(name, after).Text
		d.Exported = !strings.HasPrefix(s.At(name).Text, "#") && s.Find(e.From, name, "private", "protected") == name
		if s.Is(after, "?") {
			after++
		}
		if after = s.skipAngles(after); s.Is(after, "(") {
			d.Kind = syntax.Method
			s.callable(&d, lex.Extent{From: after, To: e.To})
		} else if s.initializer(&d, lex.Extent{From: s.Find(after, e.To, "=") + 1, To: e.To}) && d.Kind == syntax.Function {
			d.Kind = syntax.Method
		}
		class.Fields = append(class.Fields, d)
	}
}

// assignedFunction reads a.b = function and a.prototype.b = function as the method a.b.
func (s reader) assignedFunction(d *syntax.Decl, e lex.Extent) {
	equals := s.Find(e.From, e.To, "=")
	method := *d
	if equals < e.To && s.Is(equals-2, ".") && s.initializer(&method, lex.Extent{From: equals + 1, To: e.To}) && method.Kind == syntax.Function {
		method.Name, method.Kind = strings.Replace(s.Written(e.From, equals).Text, ".prototype.", ".", 1), syntax.Method
		*d = method
	}
}

// unnameReexports makes a statement of exports.a = wrap(a), so that a names only its own declaration.
func unnameReexports(file *syntax.File) {
	assigned := func(d syntax.Decl) bool { return spell.HasPrefix(d.Signature, "exports.", "module.exports.") }
	for i, d := range file.Decls {
		if d.Kind == syntax.Value && assigned(d) && slices.ContainsFunc(file.Decls, func(o syntax.Decl) bool { return o.Name == d.Name && !assigned(o) }) {
			file.Decls[i].Name, file.Decls[i].Kind = "", syntax.Statement
		}
	}
}

// markExported flags what an export list or module.exports names, and the public methods of such classes.
func markExported(file *syntax.File) {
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
		hidden := strings.HasPrefix(member, "#") || member != "" && slices.ContainsFunc(strings.Fields(d.Signature), func(w string) bool { return spell.OneOf(w, "private", "protected") })
		file.Decls[i].Exported = d.Exported || exported[owner] && !hidden
	}
}

// export fills in d if e is an export list, a default export or an assignment to
// module.exports. A function or class that is defined on the spot stays a declaration.
func (s reader) export(d *syntax.Decl, e lex.Extent, head int) bool {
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
