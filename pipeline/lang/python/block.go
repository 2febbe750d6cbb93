package python

import (
	"fmt"
	"strings"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

// clause is a simple statement, or a header with its block.
type clause struct {
	lex.Extent
	keyword string
	// colon ends the header; it is 0 in a simple statement.
	colon int
	block []clause
}

// pythonReader groups tokens into clauses, and refuses what no Python accepts.
type pythonReader struct {
	lex.Stream
	pos int
}

func (p *pythonReader) errorAt(i int, message string) error {
	return &syntax.Error{Line: p.Line(p.At(min(i, len(p.Lexemes)-1)).Start), Message: message}
}

// indent is the width of the margin before token i, or -1 at the end of the file.
func (p *pythonReader) indent(i int) int {
	if i >= len(p.Lexemes) {
		return -1
	}
	width := 0
	for _, c := range p.Margin(p.Lexemes[i].Start) {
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
			return nil, p.errorAt(c.From, fmt.Sprintf("unexpected %q", p.At(c.From).Text))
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
		return spell.OneOf(keyword, "@", "def", "class")
	case previous == "try":
		return spell.OneOf(keyword, "except", "finally")
	case keyword == "elif":
		return spell.OneOf(previous, "if", "elif")
	case keyword == "else":
		return spell.OneOf(previous, "if", "elif", "for", "while", "except")
	case keyword == "except":
		return previous == "except"
	case keyword == "finally":
		return spell.OneOf(previous, "except", "else")
	}
	return true
}

func (p *pythonReader) readClause(indent int, inFunction bool) (clause, error) {
	c := clause{Extent: lex.Extent{From: p.pos, To: p.pos + 1}}
	for c.To < len(p.Lexemes) && !p.Lexemes[c.To].Fresh {
		c.To++
	}
	p.pos = c.To
	head := c.From
	if p.Is(head, "async") {
		head++
	}
	compound := p.Is(head, "def", "class", "if", "elif", "else", "for", "while", "try", "except", "finally", "with") ||
		p.Is(head, "match") && p.Is(c.To-1, ":") || p.Is(head, "case") && p.headerColon(head+1, c.To) < c.To && !p.Is(head+1, ":", ".", "=")
	if compound || p.Is(head, "@") {
		c.keyword = p.At(head).Text
	}
	if err := p.checkLine(c, inFunction); err != nil || !compound {
		return c, err
	}
	if c.colon = p.headerColon(head, c.To); c.colon == c.To {
		return c, p.errorAt(c.To-1, fmt.Sprintf("expected ':' to end %q", c.keyword))
	}
	if c.keyword == "def" && !p.Is(head+2, "(", "[") || spell.OneOf(c.keyword, "def", "class") && p.At(head+1).Class != lex.Word {
		return c, p.errorAt(head, fmt.Sprintf("malformed %q", c.keyword))
	}
	if c.colon+1 < c.To {
		c.block = []clause{{Extent: lex.Extent{From: c.colon + 1, To: c.To}}}
		return c, nil
	}
	if p.indent(p.pos) <= indent {
		return c, p.errorAt(c.colon, fmt.Sprintf("expected an indented block after %q", c.keyword))
	}
	var err error
	c.block, err = p.readBlock(p.indent(p.pos), c.keyword == "def" || inFunction && c.keyword != "class")
	c.To = p.pos
	return c, err
}

// headerColon is the first colon outside brackets that no lambda owns, or to.
func (p *pythonReader) headerColon(from, to int) int {
	for lambdas := 0; ; from++ {
		from = p.Find(from, to, ":", "lambda")
		switch {
		case from == to || p.Is(from, ":") && lambdas == 0:
			return from
		case p.Is(from, ":"):
			lambdas--
		default:
			lambdas++
		}
	}
}

func (p *pythonReader) checkLine(c clause, inFunction bool) error {
	first, last := p.At(c.From), p.At(c.To-1)
	switch {
	case p.Is(c.From, "return") && !inFunction:
		return p.errorAt(c.From, "return outside a function")
	case first.Class == lex.Symbol && !spell.OneOf(first.Text, "@", "*", "-", "+", "~", "..."):
		return p.errorAt(c.From, fmt.Sprintf("unexpected %q", first.Text))
	case last.Class == lex.Symbol && !spell.OneOf(last.Text, ",", ";", "...") && (last.Text != ":" || c.keyword == "") && !p.Is(c.To-2, "import"):
		return p.errorAt(c.To-1, fmt.Sprintf("the statement ends in %q", last.Text))
	}
	for i := c.From + 1; i < c.To; i++ {
		a, b := p.Lexemes[i-1], p.Lexemes[i]
		soft := a.Class == lex.Word && spell.OneOf(a.Text, "match", "case", "type") && (i-1 == c.From || p.Is(i-2, ":", ";"))
		if p.isOperand(i-1) && p.isOperand(i) && !soft && (a.Class != lex.Quoted || b.Class != lex.Quoted) {
			return p.errorAt(i, fmt.Sprintf("unexpected %q", p.Text[b.Start:b.End]))
		}
	}
	return nil
}

// isOperand leaves out a number that runs into a keyword, as in 1if x else 2.
func (p *pythonReader) isOperand(i int) bool {
	t := p.Lexemes[i]
	return t.Class == lex.Word && !p.isKeyword(i) || t.Class == lex.Quoted ||
		t.Class == lex.Number && !spell.HasSuffix(strings.ToLower(t.Text), "if", "else", "or", "and", "in", "is", "not")
}

func (p *pythonReader) isKeyword(i int) bool {
	switch p.Lexemes[i].Text {
	case "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif", "else", "except", "finally",
		"for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try",
		"while", "with", "yield":
		return p.Lexemes[i].Class == lex.Word
	}
	return false
}
