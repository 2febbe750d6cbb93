package rust

import (
	"fmt"
	"strconv"
	"strings"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/syntax"
)

// Stub panics where it cannot spell a value of the function's type.
func (Rust) Stub(text string, functions []syntax.Decl, truth bool) (string, error) {
	for _, d := range functions {
		statement := "panic!(" + syntax.StubString + ")"
		if value := constant(resultOf(d.Signature), truth); value != "" {
			statement = "return " + value
		} else if strings.Contains(d.Signature, "const fn ") {
			// A panic there could stop the build.
			continue
		}
		at := d.Body.Start + 1
		text = text[:at] + " if true { " + statement + "; }" + text[at:]
	}
	return text, nil
}

// resultOf is the type that a signature returns, without spaces or lifetimes.
func resultOf(signature string) string {
	tokens, err := tokenize(syntax.NewSource(signature, Name))
	if err != nil {
		return ""
	}
	r, count := reader{tokens}, len(tokens.Lexemes)
	parameters := r.skipAngles(r.Find(0, count, "fn")+2, count)
	arrow := r.Next(parameters)
	if !r.Is(arrow, "->") {
		return "()"
	}
	var result strings.Builder
	for _, t := range r.Lexemes[arrow+1 : r.Find(arrow, count, "where")] {
		if t.Class != lex.Opaque {
			result.WriteString(t.Text)
		}
	}
	return result.String()
}

// wrapped splits a::Result<T, E> into Result and T.
func wrapped(result string) (outer, inner string) {
	outer, inner, _ = strings.Cut(result, "<")
	inner = strings.TrimSuffix(inner, ">")
	if first, _, _ := strings.Cut(inner, ","); !strings.ContainsAny(first, "(<") {
		inner = first
	}
	return outer[strings.LastIndexByte(outer, ':')+1:], inner
}

func constant(result string, truth bool) string {
	switch result {
	case "()":
		return result
	case "bool":
		return strconv.FormatBool(truth)
	case "&str":
		return syntax.StubString
	case "String":
		return syntax.StubString + ".into()"
	case "f32", "f64":
		return syntax.StubNumber + ".0"
	case "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize":
		return syntax.StubNumber
	}
	outer, inner := wrapped(result)
	if format := map[string]string{"Option": "Some(%s)", "Result": "Ok(%s)", "Vec": "[%s].into()"}[outer]; format != "" {
		if value := constant(inner, truth); value != "" {
			return fmt.Sprintf(format, value)
		}
	}
	return map[string]string{"Option": "None", "Vec": "Vec::new()"}[outer]
}
