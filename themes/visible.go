package themes

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible returns text that a terminal shows and cannot obey. Control bytes,
// bidirectional overrides and invalid UTF-8 become escapes such as \x1b and
// \u202e. Newlines and tabs stay.
func Visible(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, obeyed) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\r':
			out.WriteString(`\r`)
		case size == 1 && (r == utf8.RuneError || obeyed(r)):
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case obeyed(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

func obeyed(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// KeepColors is Visible, except that colour sequences pass through.
func KeepColors(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		out.WriteString(Visible(before))
		if !found {
			return out.String()
		}
		rest := strings.TrimLeft(after, "0123456789;:")
		if params := after[:len(after)-len(rest)]; strings.HasPrefix(rest, "m") && harmless(params) {
			out.WriteString("\x1b[" + params + "m")
			text = rest[1:]
		} else {
			out.WriteString(Visible("\x1b["))
			text = after
		}
	}
}

// harmless refuses the attribute that conceals text, and sequences too long to be a colour.
func harmless(params string) bool {
	fields := strings.Split(params, ";")
	for i := 0; i < len(fields); i++ {
		switch strings.TrimLeft(fields[i], "0") {
		case "8":
			return false
		case "38", "48", "58":
			if i += 2; i < len(fields) && fields[i-1] == "2" {
				i += 2
			}
		}
	}
	return len(fields)+strings.Count(params, ":") <= 16
}
