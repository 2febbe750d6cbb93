package script

import (
	"strings"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/syntax"
)

// stream finds where statements, lists and patterns begin and end.
type stream struct{ lex.Stream }

// isKeyword reports whether token i is a word that an operand or a bracket follows without being called.
func (s stream) isKeyword(i int) bool {
	switch s.At(i).Text {
	case "if", "else", "for", "while", "do", "switch", "case", "catch", "with", "return", "throw", "new", "delete", "typeof", "void",
		"in", "instanceof", "await", "yield", "function", "class", "extends", "const", "let", "var", "export", "default", "try",
		"finally", "async", "break", "continue":
		return s.At(i).Class == lex.Word && !s.Is(i-1, ".", "?.")
	}
	return false
}

// closesHeader reports whether token i ends the parenthesis after if, for, while or with.
func (s stream) closesHeader(i int) bool {
	keyword := s.At(i).Pair - 1
	return s.Is(i, ")") && s.Is(keyword, "if", "for", "while", "with") && s.isKeyword(keyword)
}

// isPostfix reports whether the symbol at i ends an operand or a type, as in i++, x! and List<T>.
func (s stream) isPostfix(i int) bool {
	before := s.At(i - 1)
	attached := before.End == s.At(i).Start && (before.Class == lex.Word && !s.isKeyword(i-1) || s.Is(i-1, "void", "]") || s.Is(i-1, ")") && !s.closesHeader(i-1))
	return s.Is(i, "++", "--") || s.Is(i, "!") && attached
}

// statements cuts from:to into statements or class members.
func (s stream) statements(from, to int, inClass bool) []lex.Extent {
	var parts []lex.Extent
	for from < to {
		end := s.statementEnd(from, to, inClass)
		if !s.Is(from, ";") {
			parts = append(parts, lex.Extent{From: from, To: end})
		}
		from = end
	}
	return parts
}

func (s stream) statementEnd(from, to int, inClass bool) int {
	head := s.skipModifiers(from)
	block := s.Is(head, "function", "class", "interface", "enum", "namespace", "if", "for", "while", "switch", "try")
	if inClass {
		block = true
	}
	for i := min(head, to-1); i < to; i = s.Next(i) {
		block = block && (!inClass || !s.Is(i, "="))
		end := s.Next(i)
		if end < to && (s.Is(end, ";") && !s.Is(i, ";") || s.Is(end, "else", "catch", "finally") && !inClass || s.Is(head, "do") && s.Is(end, "while")) {
			continue
		}
		if s.Is(i, ";") || block && s.opensBody(i) || s.breaksBefore(end, inClass) {
			return end
		}
	}
	return to
}

// skipModifiers passes over decorators and words such as export and static.
func (s stream) skipModifiers(i int) int {
	for {
		switch {
		case s.Is(i, "@"):
			for i = s.Next(i + 1); s.Is(i, "."); {
				i += 2
			}
			if s.Is(i, "(") {
				i = s.Next(i)
			}
		case s.Is(i, "export") && s.Is(i+1, "default"):
			i += 2
		case s.Is(i, "export", "opaque", "declare", "abstract", "async", "static", "public", "private", "protected", "readonly", "override", "get", "set") &&
			(s.At(i+1).Class == lex.Word || s.Is(i+1, "*", "@")):
			i++
		default:
			return i
		}
	}
}

// opensBody tells a block from the braces of a type or a template.
func (s stream) opensBody(i int) bool {
	inTemplate := s.At(i-1).Class == lex.Quoted && s.Text[s.At(i-1).End-1] == '$'
	return s.Is(i, "{") && !inTemplate && !s.Is(i-1, ":", "|", "&", "<", ",", "=>", "=", "?", "extends", "is", "keyof")
}

// breaksBefore reports whether a semicolon is implied before token i.
func (s stream) breaksBefore(i int, inClass bool) bool {
	before, t := s.At(i-1), s.At(i)
	if !t.Fresh || s.Is(i, "in", "instanceof", "extends", "implements") || s.Is(i, "from") && s.At(i+1).Class == lex.Quoted {
		return false
	}
	starts := t.Class == lex.Word || t.Class == lex.Number || t.Class == lex.Quoted && s.Text[t.Start] != '`' ||
		s.Is(i, "@", "++", "--", "!") || inClass && s.Is(i, "*", "[")
	switch before.Class {
	case lex.Symbol:
		closesType := s.Is(i-1, ">") && (s.At(i-2).End == before.Start || before.Fresh)
		return starts && (closesType || s.isPostfix(i-1))
	case lex.Word:
		return starts && (!s.isKeyword(i-1) || s.Is(i-1, "void", "break", "continue", "return") || s.Is(i-2, "as"))
	default:
		return starts && (!s.closesHeader(i-1) || s.Is(before.Pair-2, "}") && s.Is(before.Pair-1, "while"))
	}
}

// skipAngles passes over type parameters at i, if there are any.
func (s stream) skipAngles(i int) int {
	if !s.Is(i, "<") || s.File.Language != TypeScriptName && !strings.Contains(s.Text[:min(len(s.Text), 2000)], "@flow") {
		return i
	}
	for j, depth := i, 0; j < len(s.Lexemes) && s.At(j).Class != lex.Closer && !s.Is(j, ";", "&&", "||"); j = s.Next(j) {
		if s.Is(j, "<") {
			depth++
		} else if s.Is(j, ">") {
			if depth--; depth == 0 {
				return j + 1
			}
		}
	}
	return i
}

// commaList is split for lists that may hold types such as Map<K, V>.
func (s stream) commaList(from, to int) []lex.Extent {
	var parts []lex.Extent
	for i := from; i < to; i = max(s.Next(i), s.skipAngles(i)) {
		if s.Is(i, ",") {
			parts, from = append(parts, lex.Extent{From: from, To: i}), i+1
		}
	}
	if from < to {
		parts = append(parts, lex.Extent{From: from, To: to})
	}
	return parts
}

// pattern lists the names that the name or destructuring pattern at i binds.
func (s stream) pattern(i int) []syntax.Binding {
	if s.Is(i, "...") {
		i++
	}
	if s.At(i).Class != lex.Opener {
		return []syntax.Binding{s.Binding(s.At(i).Text, lex.Extent{From: i, To: i + 1}, false)}
	}
	var names []syntax.Binding
	for _, item := range s.Items(i) {
		target := item.From
		if s.Is(s.Next(target), ":") {
			target = s.Next(target) + 1
		}
		for _, b := range s.pattern(target) {
			names = append(names, s.Binding(b.Name, item, s.Is(i, "{")))
		}
	}
	return names
}

// bindings lists the entries in the braces at i; name says which token of an entry names it.
func (s stream) bindings(i int, name func(item lex.Extent) int) []syntax.Binding {
	var list []syntax.Binding
	for _, item := range s.Items(i) {
		list = append(list, s.Binding(s.At(name(item)).Text, item, true))
	}
	return list
}
