package patch

import (
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

const placeholderSubject = `(?:code|file|class|functions?|methods?|implementation|logic|body|content|contents|fields|imports|tests|cases|lines|sections?|document|module|definitions)`

var (
	placeholderText = lazy(`(?i)^(?:\.\.\.|…)$` +
		`|^(?:\.\.\.|…).*\b(?:rest|existing|other|remaining|previous|same|unchanged|omitted|before|more)\b` +
		`|^(?:keep |all )?(?:the )?(?:rest of|existing|other|remaining|previous|original)(?: \w+){0,3} ` + placeholderSubject + `(?: (?:goes |go )?here| as before| as is)?[ .…]*$` +
		`|^(?:the )?(?:rest|everything else|all else|(?:rest of|existing|other|remaining)(?: \w+){0,3} ` + placeholderSubject + `)(?: is| are| remains?| stays?)? (?:unchanged|the same|omitted|as before)\b` +
		`|^(?:unchanged|same as before|no changes|your (?:code|implementation) (?:goes )?here)[ .…]*$` +
		`|\bomitted for brevity\b`)
	bareEllipsis = lazy(`(?m)(?:^|:)[ \t]*(\.\.\.)[ \t]*(?:#.*)?$`)
	abstract     = lazy(`@[\w.]*(?:overload|abstract\w+)|\b(?:Protocol|ABC)\b`)
)

func isPlaceholder(comment string) bool {
	return placeholderText().MatchString(strings.Trim(comment, "/#*<!->()[]{} \t\r\n"))
}

func placeholderError(line string) error {
	return fmt.Errorf("%q stands in place of real content; write it out in full", strings.TrimSpace(line))
}

// checkLines refuses a placeholder line in text that is not parsed, unless old has that line too.
func checkLines(old, text string) error {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		marked := strings.IndexAny(line, "/#<([.…") == 0
		if marked && isPlaceholder(line) && !slices.ContainsFunc(filledLines(old), func(l filledLine) bool { return l.words == line }) {
			return placeholderError(line)
		}
	}
	return nil
}

// placeholders are the comments and ellipses in a reply that stand for code and that old does not have.
func (t *target) placeholders(reply, old *code) []lang.Token {
	var found []lang.Token
	for _, comment := range reply.Comments {
		known := func(c lang.Token) bool { return c.Text == comment.Text }
		if isPlaceholder(comment.Text) && !slices.ContainsFunc(old.Comments, known) {
			found = append(found, comment)
		}
	}
	if t.language != lang.Python || strings.HasSuffix(t.path, ".pyi") {
		return found
	}
	for _, match := range bareEllipsis().FindAllStringSubmatchIndex(reply.text, -1) {
		span := lang.Span{Start: match[2], End: match[3]}
		holds := func(t lang.Token) bool { return t.Span.Contains(span) }
		if !slices.ContainsFunc(reply.Strings, holds) && !slices.ContainsFunc(reply.Comments, holds) && !meantEllipsis(reply, old, span) {
			found = append(found, lang.Token{Text: "...", Span: span})
		}
	}
	return found
}

// meantEllipsis reports whether Python's ... is the proper body where it stands.
func meantEllipsis(reply, old *code, span lang.Span) bool {
	for _, d := range reply.Decls {
		if !d.Span.Contains(span) || d.Body.End == 0 {
			continue
		}
		emptyClass := d.Kind == lang.Type && d.Body.End == span.End && len(d.Fields) == 1 && d.Body.Start == span.Start
		restated := d.Kind != lang.Type && strings.Contains(squeeze(old.text), squeeze(reply.text[d.Code:d.Span.End]))
		if emptyClass || restated || d.Kind == lang.Value || abstract().MatchString(reply.text[d.Code:d.Body.Start]) {
			return true
		}
	}
	return false
}

// hollow reports whether a function's body holds nothing but placeholders, comments or pass.
func hollow(u unit) bool {
	if u.Kind != lang.Function && u.Kind != lang.Method || u.Body.End == 0 {
		return false
	}
	body := u.Body
	body.Start = max(body.Start, u.Docstring.End)
	text := u.in.at(body)
	for _, comment := range within(u.in.Comments, body) {
		text = strings.Replace(text, comment.Text, "", 1)
	}
	return slices.Contains([]string{"", "pass", "...", "{}"}, squeeze(text))
}

// withoutPlaceholders deletes the placeholders that lie between declarations or class
// members of an existing file, where splicing loses nothing, and returns the others.
func (t *target) withoutPlaceholders(reply, old *code) (string, []lang.Token) {
	var changes []change
	var inside []lang.Token
	for _, p := range t.placeholders(reply, old) {
		holds := func(d lang.Decl) bool {
			spliced := unit{Decl: d, in: reply}.isClass() && (d.Name == bareClass || slices.Contains(old.declared(), d.Name))
			return !spliced && d.Code <= p.Span.Start && p.Span.End <= d.Span.End && !strings.HasPrefix(d.Signature, "...")
		}
		if old.text == "" || slices.ContainsFunc(reply.Decls, holds) {
			inside = append(inside, p)
		} else {
			changes = append(changes, reply.deletion(p.Span))
		}
	}
	return splice(reply.text, changes), inside
}
