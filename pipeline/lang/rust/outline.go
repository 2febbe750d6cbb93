package rust

import (
	"strings"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

type reader struct{ lex.Stream }

// Outline holds a file to its tokens, its brackets and the shape of its items.
// An impl block and an inline module are types named "impl T" and "mod m", whose functions are methods of T and m.
func (Rust) Outline(s *syntax.Source, _ string, _ bool) error {
	tokens, err := tokenize(s)
	if err != nil {
		return err
	}
	r := reader{tokens}
	r.Collect(r.isKeyword)
	for i := range r.Lexemes {
		if r.Is(i, "(") && !r.Is(i-2, "fn", "struct") {
			r.call(i)
		}
	}
	decls, err := r.items(lex.Extent{To: len(r.Lexemes)}, "", "")
	for _, d := range decls {
		methods := lex.TakeMethods(&d)
		s.File.Decls = append(append(s.File.Decls, d), methods...)
	}
	return err
}

func (r reader) isKeyword(i int) bool {
	return r.At(i).Class == lex.Word && spell.InWords("as async break const continue dyn else enum extern fn for if impl in let loop "+
		"match mod move mut pub ref return static struct trait type unsafe use where while", r.At(i).Text)
}

// call records a macro's call as well as a function's.
func (r reader) call(i int) {
	if !r.Is(i-1, "!") {
		r.Call(i, r.isKeyword)
		return
	}
	if r.At(i-2).Class == lex.Word && !r.isKeyword(i-2) {
		call := syntax.Call{Callee: r.Written(i-2, i).Text, Span: r.Written(i-2, r.Next(i)).Span}
		for _, arg := range r.Items(i) {
			call.Args = append(call.Args, r.Written(arg.From, arg.To).Text)
		}
		r.File.Calls = append(r.File.Calls, call)
	}
}

// item is where the parts of one item lie among the tokens.
type item struct {
	lex.Extent
	// head is the first token after the attributes, and keyword the first after the qualifiers.
	head, keyword int
	test          bool
}

// items outlines a file or a block. owner ends in a dot, and module in two colons, unless they are empty.
func (r reader) items(e lex.Extent, owner, module string) ([]syntax.Decl, error) {
	var decls []syntax.Decl
	for e.From < e.To {
		it, err := r.item(e)
		if err != nil {
			return nil, err
		}
		e.From = it.To
		if r.Is(it.keyword, "use") {
			r.use(it, owner == "")
		}
		if r.Is(it.keyword, "use", ";") {
			continue
		}
		d, err := r.declaration(it, owner, module)
		if err != nil {
			return nil, err
		}
		decls = append(decls, d)
	}
	return decls, nil
}

func (r reader) item(e lex.Extent) (item, error) {
	it := item{Extent: e, head: e.From, keyword: e.From}
	if r.Is(e.From, "#") && r.Is(e.From+1, "!") && r.Is(e.From+2, "[") {
		it.To = r.Next(e.From + 2)
		return it, nil
	}
	for ; r.Is(it.head, "#") && r.Is(it.head+1, "["); it.head = r.Next(it.head + 1) {
		name := r.Find(it.head+2, r.At(it.head+1).Pair, "(", "=") - 1
		it.test = it.test || r.Is(name, "test")
	}
	it.keyword = r.skipQualifiers(it.head)
	isMacro := r.Is(r.skipPath(it.keyword), "!")
	if !isMacro && !r.Is(it.keyword, "fn", "struct", "enum", "union", "trait", "type", "impl", "mod", "use", "const", "static", "crate", "macro", "{", ";") {
		return it, r.errorAt(it.keyword, "expected an item, such as fn or struct")
	}
	end := it.keyword
	endsInBraces := !r.Is(end, "type", "use", "const", "static")
	for end < e.To && !r.Is(end, ";") && (!endsInBraces || !r.Is(end, "{") || r.Is(end-1, "<") || r.Is(r.Next(end), ">")) {
		end = r.Next(end)
	}
	if end >= e.To {
		return it, r.errorAt(it.keyword, "the item never ends")
	}
	it.To = r.Next(end)
	return it, nil
}

func (r reader) errorAt(i int, message string) error {
	return &syntax.Error{Line: r.Line(r.At(min(i, len(r.Lexemes)-1)).Start), Message: message}
}

func (r reader) skipQualifiers(i int) int {
	for {
		switch {
		case r.Is(i, "pub") && r.Is(i+1, "("), r.Is(i, "extern") && r.At(i+1).Class == lex.Quoted:
			i = r.Next(i + 1)
		case r.Is(i, "pub", "async", "unsafe", "extern"), r.Is(i, "default", "safe", "auto") && r.At(i+1).Class == lex.Word,
			r.Is(i, "const") && r.Is(i+1, "fn", "async", "unsafe", "extern"):
			i++
		default:
			return i
		}
	}
}

// skipPath passes over a::b::c.
func (r reader) skipPath(i int) int {
	for r.Is(i, "::") || r.At(i).Class == lex.Word && r.Is(i+1, "::") {
		i++
	}
	return i + 1
}

// skipAngles passes over type parameters at i, if there are any.
func (r reader) skipAngles(i, to int) int {
	for depth := 0; i < to && (depth > 0 || r.Is(i, "<")); i = r.Next(i) {
		if r.Is(i, "<") {
			depth++
		} else if r.Is(i, ">") {
			depth--
		}
	}
	return i
}

func (r reader) declaration(it item, owner, module string) (d syntax.Decl, err error) {
	d = syntax.Decl{Kind: syntax.Statement, Signature: r.Written(it.head, it.To).Text, Exported: r.Is(it.head, "pub") && !r.Is(it.head+1, "(")}
	r.Place(&d, r.At(it.From).Start, r.At(it.To-1).End)
	name, body := it.keyword+1, it.To
	if r.Is(name, "mut") {
		name++
	}
	if r.Is(it.To-1, "}") {
		body = r.At(it.To - 1).Pair
		d.Signature, d.Body = r.Written(it.head, body).Text, r.Written(body, it.To).Span
	}
	own, inside := r.At(name).Text, lex.Extent{From: body + 1, To: it.To - 1}
	switch r.At(it.keyword).Text {
	case "fn":
		if d.Name, d.Kind, d.Overload = owner+own, syntax.Function, body == it.To; owner != "" {
			d.Kind = syntax.Method
		}
		d.Params = r.parameters(r.skipAngles(name+1, body))
		if it.test {
			r.File.Tests = append(r.File.Tests, syntax.Test{Name: module + own, Span: d.Span})
		}
	case "const", "static":
		equals := r.Find(name, it.To-1, "=")
		d.Name, d.Kind, d.Signature, d.Body = owner+own, syntax.Value, r.Written(it.head, equals).Text, r.Written(equals+1, it.To-1).Span
	case "struct", "enum", "union", "type":
		d.Name, d.Kind = owner+own, syntax.Type
	case "trait":
		d.Name, d.Kind = owner+own, syntax.Type
		d.Fields, err = r.items(inside, own+".", module)
	case "impl":
		from := r.skipAngles(it.keyword+1, body)
		to := r.Find(from, body, "where")
		d.Name, d.Kind, d.Exported = "impl "+strings.Join(strings.Fields(r.Written(from, to).Text), " "), syntax.Type, true
		d.Fields, err = r.items(inside, r.implemented(from, to)+".", module)
	case "mod":
		d.Name, d.Kind = "mod "+own, syntax.Type
		d.Fields, err = r.items(inside, own+".", module+own+"::")
	}
	return d, err
}

// implemented is the bare name of the type in the head of an impl block.
func (r reader) implemented(from, to int) string {
	if keyword := r.Find(from, to, "for"); keyword < to {
		from = keyword + 1
	}
	name := "_"
	for i := from; i < r.Find(from, to, "<"); i++ {
		if r.At(i).Class == lex.Word {
			name = r.At(i).Text
		}
	}
	return name
}

// parameters leaves out self.
func (r reader) parameters(open int) (names []string) {
	if !r.Is(open, "(") {
		return nil
	}
	for _, param := range r.Items(open) {
		if colon := r.Find(param.From, param.To, ":"); colon < param.To && !r.Is(colon-1, "self") {
			names = append(names, strings.TrimPrefix(r.Written(param.From, colon).Text, "mut "))
		}
	}
	return names
}

func (r reader) use(it item, top bool) {
	from, to := it.keyword+1, it.To-1
	last := r.Find(from, to, "{")
	items := []lex.Extent{}
	if last < to {
		items = r.Items(last)
	} else if last = r.Find(from, to, "as") - 1; last >= from {
		items = append(items, lex.Extent{From: last, To: to})
	}
	imported := syntax.Import{Path: r.Written(from, last-1).Text, Span: r.Written(it.From, it.To).Span, Top: top}
	for _, e := range items {
		name := r.At(e.To - 1).Text
		switch name {
		case "self":
			name = r.At(last - 2).Text
		case "}":
			name = r.Written(e.From, e.To).Text
		}
		imported.Bindings = append(imported.Bindings, r.Binding(name, e, r.Is(last, "{")))
	}
	r.AddImport(imported)
}
