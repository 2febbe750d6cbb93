package syntax

import (
	"fmt"
	"strings"
)

// clause is a simple statement, or a header with its block.
type clause struct {
	extent
	keyword string
	// colon ends the header; it is 0 in a simple statement.
	colon int
	block []clause
}

// pythonReader groups tokens into clauses, and refuses what no Python accepts.
type pythonReader struct {
	stream
	pos int
}

func (p *pythonReader) errorAt(i int, message string) error {
	return &Error{Line: p.line(p.at(min(i, len(p.lexemes)-1)).start), Message: message}
}

// indent is the width of the margin before token i, or -1 at the end of the file.
func (p *pythonReader) indent(i int) int {
	if i >= len(p.lexemes) {
		return -1
	}
	width := 0
	for _, c := range p.margin(p.lexemes[i].start) {
		switch c {
		case '\t':
			width += 8 - width%8
		case '\f':
			width = 0
		default:
			width++
		}
	}
	return width
}

func (p *pythonReader) readBlock(indent int, inFunction bool) ([]clause, error) {
	var block []clause
	previous := ""
	for p.indent(p.pos) >= indent {
		if p.indent(p.pos) > indent {
			return nil, p.errorAt(p.pos, "unexpected indentation")
		}
		c, err := p.readClause(indent, inFunction)
		if err != nil {
			return nil, err
		}
		if !mayFollow(previous, c.keyword) {
			return nil, p.errorAt(c.from, fmt.Sprintf("unexpected %q", p.at(c.from).text))
		}
		block, previous = append(block, c), c.keyword
	}
	if !mayFollow(previous, "") {
		return nil, p.errorAt(p.pos-1, fmt.Sprintf("nothing follows %q", previous))
	}
	return block, nil
}

func mayFollow(previous, keyword string) bool {
	switch {
	case previous == "@":
		return oneOf(keyword, "@", "def", "class")
	case previous == "try":
		return oneOf(keyword, "except", "finally")
	case keyword == "elif":
		return oneOf(previous, "if", "elif")
	case keyword == "else":
		return oneOf(previous, "if", "elif", "for", "while", "except")
	case keyword == "except":
		return previous == "except"
	case keyword == "finally":
		return oneOf(previous, "except", "else")
	}
	return true
}

func (p *pythonReader) readClause(indent int, inFunction bool) (clause, error) {
	c := clause{extent: extent{p.pos, p.pos + 1}}
	for c.to < len(p.lexemes) && !p.lexemes[c.to].fresh {
		c.to++
	}
	p.pos = c.to
	head := c.from
	if p.is(head, "async") {
		head++
	}
	compound := p.is(head, "def", "class", "if", "elif", "else", "for", "while", "try", "except", "finally", "with") ||
		p.is(head, "match") && p.is(c.to-1, ":") || p.is(head, "case") && p.headerColon(head+1, c.to) < c.to && !p.is(head+1, ":", ".", "=")
	if compound || p.is(head, "@") {
		c.keyword = p.at(head).text
	}
	if err := p.checkLine(c, inFunction); err != nil || !compound {
		return c, err
	}
	if c.colon = p.headerColon(head, c.to); c.colon == c.to {
		return c, p.errorAt(c.to-1, fmt.Sprintf("expected ':' to end %q", c.keyword))
	}
	if c.keyword == "def" && !p.is(head+2, "(", "[") || oneOf(c.keyword, "def", "class") && p.at(head+1).class != word {
		return c, p.errorAt(head, fmt.Sprintf("malformed %q", c.keyword))
	}
	if c.colon+1 < c.to {
		c.block = []clause{{extent: extent{c.colon + 1, c.to}}}
		return c, nil
	}
	if p.indent(p.pos) <= indent {
		return c, p.errorAt(c.colon, fmt.Sprintf("expected an indented block after %q", c.keyword))
	}
	var err error
	c.block, err = p.readBlock(p.indent(p.pos), c.keyword == "def" || inFunction && c.keyword != "class")
	c.to = p.pos
	return c, err
}

// headerColon is the first colon outside brackets that no lambda owns, or to.
func (p *pythonReader) headerColon(from, to int) int {
	for lambdas := 0; ; from++ {
		from = p.find(from, to, ":", "lambda")
		switch {
		case from == to || p.is(from, ":") && lambdas == 0:
			return from
		case p.is(from, ":"):
			lambdas--
		default:
			lambdas++
		}
	}
}

func (p *pythonReader) checkLine(c clause, inFunction bool) error {
	first, last := p.at(c.from), p.at(c.to-1)
	switch {
	case p.is(c.from, "return") && !inFunction:
		return p.errorAt(c.from, "return outside a function")
	case first.class == symbol && !oneOf(first.text, "@", "*", "-", "+", "~", "..."):
		return p.errorAt(c.from, fmt.Sprintf("unexpected %q", first.text))
	case last.class == symbol && !oneOf(last.text, ",", ";", "...") && (last.text != ":" || c.keyword == "") && !p.is(c.to-2, "import"):
		return p.errorAt(c.to-1, fmt.Sprintf("the statement ends in %q", last.text))
	}
	for i := c.from + 1; i < c.to; i++ {
		a, b := p.lexemes[i-1], p.lexemes[i]
		soft := a.class == word && oneOf(a.text, "match", "case", "type") && (i-1 == c.from || p.is(i-2, ":", ";"))
		if p.isOperand(i-1) && p.isOperand(i) && !soft && (a.class != quoted || b.class != quoted) {
			return p.errorAt(i, fmt.Sprintf("unexpected %q", p.text[b.start:b.end]))
		}
	}
	return nil
}

// isOperand leaves out a number that runs into a keyword, as in 1if x else 2.
func (p *pythonReader) isOperand(i int) bool {
	t := p.lexemes[i]
	return t.class == word && !p.isKeyword(i) || t.class == quoted ||
		t.class == number && !hasSuffix(strings.ToLower(t.text), "if", "else", "or", "and", "in", "is", "not")
}

func (p *pythonReader) isKeyword(i int) bool {
	switch p.lexemes[i].text {
	case "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif", "else", "except", "finally",
		"for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try",
		"while", "with", "yield":
		return p.lexemes[i].class == word
	}
	return false
}
