package syntax

import (
	"slices"
	"strings"
)

func parsePython(s *source) error {
	tokens, err := lexPython(s)
	if err != nil {
		return err
	}
	p := &pythonReader{stream: tokens}
	block, err := p.readBlock(0, false)
	if err != nil {
		return err
	}
	p.collect(p.isKeyword)
	p.calls()
	p.statements(block, true)
	for _, d := range p.declarations(block, "") {
		s.file.Decls = append(s.file.Decls, d)
		s.file.Decls = append(s.file.Decls, takeMethods(&s.file.Decls[len(s.file.Decls)-1])...)
	}
	for _, d := range s.file.Decls {
		if (d.Kind == Function || d.Kind == Method) && strings.HasPrefix(d.ShortName(), "test") {
			s.file.Tests = append(s.file.Tests, Test{Name: d.Name, Span: d.Span})
		}
	}
	return nil
}

// takeMethods moves a class's methods out of its Fields.
func takeMethods(class *Decl) (methods []Decl) {
	class.Fields = slices.DeleteFunc(class.Fields, func(d Decl) bool {
		if d.Kind == Method {
			d.Exported = d.Exported && class.Exported
			methods = append(methods, d)
		}
		return d.Kind == Method
	})
	return methods
}

// declarations outlines a module, or the body of the class whose name and dot are owner.
func (p *pythonReader) declarations(block []clause, owner string) []Decl {
	var decls []Decl
	for i := 0; i < len(block); i++ {
		start := p.at(block[i].from).start
		for block[i].keyword == "@" {
			i++
		}
		c := block[i]
		for i+1 < len(block) && oneOf(block[i+1].keyword, "elif", "else", "except", "finally") {
			i++
		}
		if p.is(c.from, "import", "from") && p.find(c.from, c.to, ";") >= c.to-1 {
			continue
		}
		d, names := p.declaration(c, owner)
		p.place(&d, start, p.at(block[i].to-1).end)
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

func (p *pythonReader) declaration(c clause, owner string) (Decl, []string) {
	if c.colon == 0 {
		return p.assignment(c)
	}
	d := Decl{Kind: Statement, Signature: p.written(c.from, c.colon).Text, Body: p.written(c.colon+1, c.to).Span}
	if !oneOf(c.keyword, "def", "class") {
		return d, nil
	}
	name := p.find(c.from, c.colon, c.keyword) + 1
	if first := c.block[0]; first.to == first.from+1 && p.at(first.from).class == quoted {
		d.Docstring = p.written(first.from, first.to).Span
	}
	if c.keyword == "class" {
		d.Kind = Type
		if d.Docstring.End > 0 {
			c.block = c.block[1:]
		}
		d.Fields = p.declarations(c.block, owner+p.at(name).text+".")
		return d, []string{p.at(name).text}
	}
	if d.Kind = Function; owner != "" {
		d.Kind = Method
	}
	for n, param := range p.items(p.find(name, c.colon, "(")) {
		if p.is(param.from, "*", "**") {
			param.from++
		}
		if receiver := n == 0 && owner != "" && p.is(param.from, "self", "cls"); !receiver && p.at(param.from).class == word {
			d.Params = append(d.Params, p.at(param.from).text)
		}
	}
	return d, []string{p.at(name).text}
}

// assignment outlines a simple statement, which is a Value if it binds plain names.
func (p *pythonReader) assignment(c clause) (Decl, []string) {
	statement := Decl{Kind: Statement, Signature: p.written(c.from, c.to).Text}
	if p.is(c.from, "type") && c.to > c.from+1 && p.isOperand(c.from+1) {
		statement.Kind = Type
		return statement, []string{p.at(c.from + 1).text}
	}
	targets := p.find(c.from, c.to, "=", ":")
	var names []string
	for _, target := range p.split(c.from, targets, ",") {
		if targets == c.to || target.to > target.from+1 || p.at(target.from).class != word {
			return statement, nil
		}
		names = append(names, p.at(target.from).text)
	}
	equals := p.find(targets, c.to, "=")
	return Decl{Kind: Value, Signature: p.written(c.from, equals).Text, Body: p.written(equals+1, c.to).Span}, names
}

// statements finds the imports of a block, at any depth.
func (p *pythonReader) statements(block []clause, top bool) {
	for _, c := range block {
		if c.keyword == "" {
			parts := p.split(c.from, c.to, ";")
			for _, part := range parts {
				p.imports(part, top && len(parts) == 1)
			}
		}
		p.statements(c.block, false)
	}
}

func (p *pythonReader) imports(e extent, top bool) {
	span := p.written(e.from, e.to).Span
	switch {
	case p.is(e.from, "import"):
		for _, item := range p.split(e.from+1, e.to, ",") {
			as, name := p.find(item.from, item.to, "as"), p.at(item.from).text
			if as < item.to {
				name = p.at(as + 1).text
			}
			p.addImport(Import{Path: p.written(item.from, as).Text, Span: span, Top: top, Bindings: []Binding{p.binding(name, item, false)}})
		}
	case p.is(e.from, "from"):
		keyword := p.find(e.from, e.to, "import")
		imported := Import{Path: p.written(e.from+1, keyword).Text, Span: span, Top: top}
		items := p.split(keyword+1, e.to, ",")
		if p.is(keyword+1, "(") {
			items = p.items(keyword + 1)
		}
		for _, item := range items {
			imported.Bindings = append(imported.Bindings, p.binding(p.at(item.to-1).text, item, !p.is(item.from, "*")))
		}
		p.addImport(imported)
	}
}

func (p *pythonReader) calls() {
	for i, t := range p.lexemes {
		if !t.fresh && p.is(i, "(") && !p.is(i-2, "def", "class") {
			p.call(i, p.isKeyword)
		}
	}
}
