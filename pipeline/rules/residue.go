package rules

import (
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
)

var conflictStart = signs.New(`^<{7} \S+`, "<<<<<<< ")

func conflictMarker(a *audit, f *file) {
	for line, marker := range f.addedMatches(conflictStart, f.now.bare) {
		before := strings.Join(strings.SplitAfterN(f.now.text, "\n", line+1)[:line], "")
		shown := strings.HasSuffix(marker, " SEARCH") || lang.IsDoc(f.Name) && strings.Count(before, "```")%2 == 1
		if strings.Contains(f.now.text, "\n>>>>>>> ") && !shown {
			a.report(f.Name, line, "A merge conflict starts here; resolve it")
		}
	}
}

// addedComments yields the comments that the change adds and that p matches.
func (f *file) addedComments(p signs.Pattern) []lang.Token {
	var found []lang.Token
	for _, comment := range f.now.outline.Comments {
		if !f.generated && f.adds(comment.Span) && p.Matches(comment.Text) {
			found = append(found, comment)
		}
	}
	return found
}

var leftOut = signs.New(`(?i)^[/#*\s(\[]*(\.\.\.[\s(]*(the )?(rest of|existing|remaining|previous|other) (the |your )?(code|file|implementation|functions?|methods|class|logic)\b[\w\s]{0,24}|`+
	`(the )?(rest of|existing) (the |your )?(code|file|implementation|functions?|class) (here|goes here|unchanged|remains? (the same|unchanged)|\.\.\.)|`+
	`(todo:? )?((add|put|write|insert) )?your (code|implementation|logic|solution) (goes )?here|(implementation|code|logic) goes here)[\s.)\]*/]*$`, "...", "here", "unchanged", "remain")

// placeholder is sure only where code is missing: a leftover prompt above real code is harmless.
func placeholder(a *audit, f *file) {
	for _, comment := range f.addedComments(leftOut) {
		d := f.now.around(comment.Span)
		empty := strings.Trim(cut(f.now.code, d.Body), "{} \t\n") == "" || strings.TrimSpace(cut(f.now.code, d.Body)) == "pass"
		elision := containsAny(strings.ToLower(comment.Text), "rest of", "existing", "...")
		a.suspect(d.Name != "" && empty || elision && (a.spec.given || f.before.exists), f.Name, comment.Span.Line, "%q stands in for code; write the code, or remove the comment", brief(comment.Text))
	}
}

// stub passes over methods that the spec does not name, which may be abstract.
func stub(a *audit, f *file) {
	foundation := a.Partial || a.Plan != nil && len(a.Plan.Foundation)+len(a.Plan.Deferred) > 0
	for _, d := range f.now.outline.Decls {
		asked := a.spec.asksFor(d) && d.Kind == lang.Function
		body := strings.Trim(cut(f.now.code, d.Body), "{}; \t\n")
		if (d.Kind == lang.Function || a.spec.asksFor(d)) && !strings.Contains(body, "\n") && f.signs.NotImplemented.Matches(body) && f.adds(d.Body) {
			a.suspect(asked && !foundation, f.Name, d.Body.Line, "%s is not implemented; write it, or remove it", d.Name)
		}
	}
}

var (
	unfinished = signs.New(`\b(TODO|FIXME|XXX)\b`, "todo", "fixme", "xxx")
	unfilled   = signs.New(`(?i)\byour[_-](api[_-]?key|token|secret|username|module|project)\w*|<(insert|your)[ _-][\w -]+>|\[NEEDS CLARIFICATION|\blorem ipsum\b|\bpath/to/your\b`, "your", "<insert", "[needs", "lorem")
	reordering = signs.New(`[\x{202A}-\x{202E}\x{2066}-\x{2069}]`, "\xe2\x80", "\xe2\x81")
)

func todo(a *audit, f *file) {
	for _, comment := range f.addedComments(unfinished) {
		a.report(f.Name, comment.Span.Line, "%q marks unfinished work", brief(comment.Text))
	}
}

func lintSuppressed(a *audit, f *file) {
	for _, comment := range f.addedComments(f.signs.Silenced) {
		a.report(f.Name, comment.Span.Line, "%q silences every warning here; mend the cause, or name the one warning", brief(comment.Text))
	}
}

func debugger(a *audit, f *file) {
	for line, text := range f.addedMatches(f.signs.Breakpoint, f.now.bare) {
		a.report(f.Name, line, "%s stops the program for a debugger; remove it", text)
	}
}

func templateResidue(a *audit, f *file) {
	if f.test || lang.IsDoc(f.Name) || containsAny(f.base(), "example", "sample", "template") {
		return
	}
	for line, text := range f.addedMatches(unfilled, f.now.code) {
		a.report(f.Name, line, "%q looks like a template's text; fill it in", brief(text))
	}
}

func hiddenCharacter(a *audit, f *file) {
	for line, text := range f.addedMatches(reordering, f.now.text) {
		// In a string it may be right-to-left text, or a table of such characters.
		a.suspect(reordering.Matches(f.now.unquoted()), f.Name, line, "%+q makes code read differently from how it runs; write it as an escape", text)
	}
}
