package python

import (
	"slices"
	"strings"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

func (Python) Outline(s *syntax.Source, _ string, _ bool) error {
	tokens, err := lexPython(s)
	if err != nil {
		return err
	}
	p := &pythonReader{Stream: tokens}
	block, err := p.readBlock(0, false)
	if err != nil {
		return err
	}
	p.Collect(p.isKeyword)
	p.calls()
	p.statements(block, true)
	for _, d := range p.declarations(block, "") {
		s.File.Decls = append(s.File.Decls, d)
		s.File.Decls = append(s.File.Decls, lex.TakeMethods(&s.File.Decls[len(s.File.Decls)-1])...)
	}
	for _, d := range s.File.Decls {
		if (d.Kind == syntax.Function || d.Kind == syntax.Method) && strings.HasPrefix(d.ShortName(), "test") && !isFixture(s.Text[d.Code:max(d.Code, d.Body.Start)]) {
			s.File.Tests = append(s.File.Tests, syntax.Test{Name: d.Name, Span: d.Span})
		}
	}
	return nil
}

func isFixture(head string) bool {
	return strings.Contains(head, "@pytest.fixture") || strings.Contains(head, "@pytest_asyncio.fixture") || strings.Contains(head, "@fixture")
}

// declarations outlines a module, or the body of the class whose name and dot are owner.
func (p *pythonReader) declarations(block []clause, owner string) []syntax.Decl {
	var decls []syntax.Decl
	for i := 0; i < len(block); i++ {
		start, overload := p.At(block[i].From).Start, false
		for ; block[i].keyword == "@"; i++ {
			overload = overload || p.Is(block[i].To-1, "overload")
		}
		c := block[i]
		for i+1 < len(block) && spell.OneOf(block[i+1].keyword, "elif", "else", "except", "finally") {
			i++
		}
		if p.Is(c.From, "import", "from") && p.Find(c.From, c.To, ";") >= c.To-1 {
			continue
		}
		d, names := p.declaration(c, owner)
		d.Overload = overload
		p.Place(&d, start, p.At(block[i].To-1).End)
		if len(names) == 0 {
			decls = append(decls, d)
		}
		for _, name := range names {
			d.Name, d.Exported = owner+name, !strings.HasPrefix(name, "_")
			decls = append(decls, d)
		}
	}
	return decls
}

func (p *pythonReader) declaration(c clause, owner string) (syntax.Decl, []string) {
	if c.colon == 0 {
		return p.assignment(c)
	}
	d := syntax.Decl{Kind: syntax.Statement, Signature: p.Written(c.From, c.colon).Text, Body: p.Written(c.colon+1, c.To).Span}
	if !spell.OneOf(c.keyword, "def", "class") {
		return d, nil
	}
	name := p.Find(c.From, c.colon, c.keyword) + 1
	if first := c.block[0]; first.To == first.From+1 && p.At(first.From).Class == lex.Quoted {
		d.Docstring = p.Written(first.From, first.To).Span
	}
	if c.keyword == "class" {
		d.Kind = syntax.Type
		if d.Docstring.End > 0 {
			c.block = c.block[1:]
		}
		d.Fields = p.declarations(c.block, owner+p.At(name).Text+".")
		return d, []string{p.At(name).Text}
	}
	if d.Kind = syntax.Function; owner != "" {
		d.Kind = syntax.Method
	}
	for n, param := range p.Items(p.Find(name, c.colon, "(")) {
		if p.Is(param.From, "*", "**") {
			param.From++
		}
		if receiver := n == 0 && owner != "" && p.Is(param.From, "self", "cls"); !receiver && p.At(param.From).Class == lex.Word {
			d.Params = append(d.Params, p.At(param.From).Text)
		}
	}
	return d, []string{p.At(name).Text}
}

// assignment outlines a simple statement, which is a Value if it binds plain names.
func (p *pythonReader) assignment(c clause) (syntax.Decl, []string) {
	statement := syntax.Decl{Kind: syntax.Statement, Signature: p.Written(c.From, c.To).Text}
	if p.Is(c.From, "type") && c.To > c.From+1 && p.isOperand(c.From+1) {
		statement.Kind = syntax.Type
		return statement, []string{p.At(c.From + 1).Text}
	}
	var names []string
	for _, part := range p.Split(c.From, c.To, ";") {
		names = append(names, p.targets(part)...)
	}
	if len(names) == 0 {
		return statement, nil
	}
	equals := p.Find(c.From, c.To, "=")
	return syntax.Decl{Kind: syntax.Value, Signature: p.Written(c.From, equals).Text, Body: p.Written(equals+1, c.To).Span}, names
}

// targets lists the plain names that an assignment binds, as in a, b = c = f() and d: int.
func (p *pythonReader) targets(e lex.Extent) (names []string) {
	for from := e.From; ; {
		end := p.Find(from, e.To, "=", ":", "lambda")
		if end == e.To || p.Is(end, "lambda") {
			return names
		}
		list := p.Split(from, end, ",")
		if !slices.ContainsFunc(list, func(t lex.Extent) bool { return t.To > t.From+1 || p.At(t.From).Class != lex.Word }) {
			for _, target := range list {
				names = append(names, p.At(target.From).Text)
			}
		}
		if from = end + 1; p.Is(end, ":") {
			return names
		}
	}
}

// statements finds the imports of a block, at any depth.
func (p *pythonReader) statements(block []clause, top bool) {
	for _, c := range block {
		if c.keyword == "" {
			parts := p.Split(c.From, c.To, ";")
			for _, part := range parts {
				p.imports(part, top && len(parts) == 1)
			}
		}
		p.statements(c.block, false)
	}
}

func (p *pythonReader) imports(e lex.Extent, top bool) {
	span := p.Written(e.From, e.To).Span
	switch {
	case p.Is(e.From, "import"):
		for _, item := range p.Split(e.From+1, e.To, ",") {
			as, name := p.Find(item.From, item.To, "as"), p.At(item.From).Text
			if as < item.To {
				name = p.At(as + 1).Text
			}
			p.AddImport(syntax.Import{Path: p.Written(item.From, as).Text, Span: span, Top: top, Bindings: []syntax.Binding{p.Binding(name, item, false)}})
		}
	case p.Is(e.From, "from"):
		keyword := p.Find(e.From, e.To, "import")
		imported := syntax.Import{Path: p.Written(e.From+1, keyword).Text, Span: span, Top: top}
		items := p.Split(keyword+1, e.To, ",")
		if p.Is(keyword+1, "(") {
			items = p.Items(keyword + 1)
		}
		for _, item := range items {
			imported.Bindings = append(imported.Bindings, p.Binding(p.At(item.To-1).Text, item, !p.Is(item.From, "*")))
		}
		p.AddImport(imported)
	}
}

func (p *pythonReader) calls() {
	for i, t := range p.Lexemes {
		if !t.Fresh && p.Is(i, "(") && !p.Is(i-2, "def", "class") {
			p.Call(i, p.isKeyword)
		}
	}
}
