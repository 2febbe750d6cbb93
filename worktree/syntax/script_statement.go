package syntax

// isScriptKeyword reports whether token i is a word that an operand or a bracket follows without being called.
func (s stream) isScriptKeyword(i int) bool {
	switch s.at(i).text {
	case "if", "else", "for", "while", "do", "switch", "case", "catch", "with", "return", "throw", "new", "delete", "typeof", "void",
		"in", "instanceof", "await", "yield", "function", "class", "extends", "const", "let", "var", "export", "default", "try",
		"finally", "async", "break", "continue":
		return s.at(i).class == word && !s.is(i-1, ".", "?.")
	}
	return false
}

// closesHeader reports whether token i ends the parenthesis after if, for, while or with.
func (s stream) closesHeader(i int) bool {
	keyword := s.at(i).pair - 1
	return s.is(i, ")") && s.is(keyword, "if", "for", "while", "with") && s.isScriptKeyword(keyword)
}

// isPostfix reports whether the symbol at i ends an operand or a type, as in i++, x! and List<T>.
func (s stream) isPostfix(i int) bool {
	before := s.at(i - 1)
	attached := before.end == s.at(i).start && (before.class == word && !s.isScriptKeyword(i-1) || s.is(i-1, "void", "]") || s.is(i-1, ")") && !s.closesHeader(i-1))
	return s.is(i, "++", "--") || s.is(i, "!") && attached
}

// statements cuts from:to into statements or class members.
func (s stream) statements(from, to int, inClass bool) []extent {
	var parts []extent
	for from < to {
		end := s.statementEnd(from, to, inClass)
		if !s.is(from, ";") {
			parts = append(parts, extent{from, end})
		}
		from = end
	}
	return parts
}

func (s stream) statementEnd(from, to int, inClass bool) int {
	head := s.skipModifiers(from)
	block := s.is(head, "function", "class", "interface", "enum", "namespace", "if", "for", "while", "switch", "try")
	if inClass {
		block = true
	}
	for i := min(head, to-1); i < to; i = s.next(i) {
		block = block && (!inClass || !s.is(i, "="))
		end := s.next(i)
		if end < to && (s.is(end, ";") && !s.is(i, ";") || s.is(end, "else", "catch", "finally") && !inClass || s.is(head, "do") && s.is(end, "while")) {
			continue
		}
		if s.is(i, ";") || block && s.opensBody(i) || s.breaksBefore(end, inClass) {
			return end
		}
	}
	return to
}

// skipModifiers passes over decorators and words such as export and static.
func (s stream) skipModifiers(i int) int {
	for {
		switch {
		case s.is(i, "@"):
			for i = s.next(i + 1); s.is(i, "."); {
				i += 2
			}
			if s.is(i, "(") {
				i = s.next(i)
			}
		case s.is(i, "export") && s.is(i+1, "default"):
			i += 2
		case s.is(i, "export", "declare", "abstract", "async", "static", "public", "private", "protected", "readonly", "override", "get", "set") &&
			(s.at(i+1).class == word || s.is(i+1, "*", "@")):
			i++
		default:
			return i
		}
	}
}

// opensBody tells a block from the braces of a type or a template.
func (s stream) opensBody(i int) bool {
	return s.is(i, "{") && s.at(i-1).class != quoted && !s.is(i-1, ":", "|", "&", "<", ",", "=>", "=", "?", "extends", "is", "keyof")
}

// breaksBefore reports whether a semicolon is implied before token i.
func (s stream) breaksBefore(i int, inClass bool) bool {
	before, t := s.at(i-1), s.at(i)
	if !t.fresh || s.is(i, "in", "instanceof", "extends", "implements") || s.is(i, "from") && s.at(i+1).class == quoted {
		return false
	}
	starts := t.class == word || t.class == number || t.class == quoted && s.text[t.start] != '`' ||
		s.is(i, "@", "++", "--", "!") || inClass && s.is(i, "*", "[")
	switch before.class {
	case symbol:
		closesType := s.is(i-1, ">") && (s.at(i-2).end == before.start || before.fresh)
		return starts && (closesType || s.isPostfix(i-1))
	case word:
		return starts && (!s.isScriptKeyword(i-1) || s.is(i-1, "void", "break", "continue", "return") || s.is(i-2, "as"))
	default:
		return starts && (!s.closesHeader(i-1) || s.is(before.pair-2, "}") && s.is(before.pair-1, "while"))
	}
}

// skipAngles passes over type parameters at i, if there are any.
func (s stream) skipAngles(i int) int {
	if !s.is(i, "<") {
		return i
	}
	for j, depth := i, 0; j < len(s.lexemes) && s.at(j).class != closer && !s.is(j, ";", "&&", "||"); j = s.next(j) {
		if s.is(j, "<") {
			depth++
		} else if s.is(j, ">") {
			if depth--; depth == 0 {
				return j + 1
			}
		}
	}
	return i
}

// commaList is split for lists that may hold types such as Map<K, V>.
func (s stream) commaList(from, to int) []extent {
	var parts []extent
	for i := from; i < to; i = max(s.next(i), s.skipAngles(i)) {
		if s.is(i, ",") {
			parts, from = append(parts, extent{from, i}), i+1
		}
	}
	if from < to {
		parts = append(parts, extent{from, to})
	}
	return parts
}
