package syntax

// stream is a tokenized Python or JavaScript file whose brackets all match.
// Ranges of tokens are half open.
type stream struct {
	*source
	lexemes []lexeme
}

type extent struct{ from, to int }

// at is the token at i, or an empty symbol outside the file.
func (s stream) at(i int) lexeme {
	if i < 0 || i >= len(s.lexemes) {
		return lexeme{}
	}
	return s.lexemes[i]
}

// is reports whether the token at i is one of these words, symbols or brackets.
func (s stream) is(i int, texts ...string) bool {
	return i >= 0 && i < len(s.lexemes) && s.lexemes[i].class != quoted && oneOf(s.lexemes[i].text, texts...)
}

// next is the index after the token at i, or after the brackets that it opens.
func (s stream) next(i int) int {
	if t := s.at(i); t.class == opener {
		return t.pair + 1
	}
	return i + 1
}

// find is the first of texts in from:to outside brackets, or to.
func (s stream) find(from, to int, texts ...string) int {
	for i := from; i < to; i = s.next(i) {
		if s.is(i, texts...) {
			return i
		}
	}
	return to
}

// split cuts from:to at each separator outside brackets, leaving out empty parts.
func (s stream) split(from, to int, separator string) []extent {
	var parts []extent
	for from < to {
		end := s.find(from, to, separator)
		if end > from {
			parts = append(parts, extent{from, end})
		}
		from = end + 1
	}
	return parts
}

// items are the comma-separated parts inside the bracket that opens at i.
func (s stream) items(i int) []extent { return s.split(i+1, s.at(i).pair, ",") }

func (s stream) written(from, to int) Token {
	if to = min(to, len(s.lexemes)); from >= to {
		return Token{}
	}
	return s.token(s.lexemes[from].start, s.lexemes[to-1].end)
}

func (s stream) binding(name string, e extent, listed bool) Binding {
	t := s.written(e.from, e.to)
	return Binding{Name: name, Text: t.Text, Listed: listed, Span: t.Span}
}

func (s stream) addImport(imported Import) {
	for _, b := range imported.Bindings {
		imported.Names = append(imported.Names, b.Name)
	}
	s.file.Imports = append(s.file.Imports, imported)
}

// collect lists the names and strings.
func (s stream) collect(isKeyword func(i int) bool) {
	for i, t := range s.lexemes {
		switch {
		case t.class == word && !isKeyword(i):
			s.file.Names = append(s.file.Names, s.token(t.start, t.end))
		case t.class == quoted:
			s.file.Strings = append(s.file.Strings, Token{Text: t.value(), Span: s.span(t.start, t.end)})
		}
	}
}

// operandStart is where the chain of names, calls and indexes that ends before i begins.
func (s stream) operandStart(i int, isKeyword func(i int) bool) int {
	for {
		switch t := s.at(i - 1); {
		case t.class == closer && t.text != "}":
			if i = t.pair; s.at(i).fresh {
				return i
			}
			continue
		case t.class == word && !isKeyword(i-1), t.class == quoted, t.class == opaque:
			i--
		}
		if !s.is(i-1, ".", "?.") {
			return i
		}
		i--
	}
}

// call records the call whose arguments open at i, if anything before it is called.
func (s stream) call(i int, isKeyword func(i int) bool) (Call, bool) {
	start := s.operandStart(i, isKeyword)
	if start == i {
		return Call{}, false
	}
	call := Call{Callee: s.written(start, i).Text, Span: s.written(start, s.next(i)).Span}
	for _, arg := range s.items(i) {
		call.Args = append(call.Args, s.written(arg.from, arg.to).Text)
	}
	s.file.Calls = append(s.file.Calls, call)
	return call, true
}
