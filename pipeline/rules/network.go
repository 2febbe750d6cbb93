package rules

import (
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
)

var (
	timeLimit  = signs.New(`(?i)timeout|signal|deadline|WithContext`)
	statusRead = signs.New(`StatusCode|\.Status\b|\.status|raise_for_status|\.ok\b|\.is_success`)
)

// request is an added call to a well-known HTTP client.
type request struct {
	lang.Call
	client signs.Client
	// around is the code of the declaration that makes it, and before the start of its line.
	around, before string
}

func (f *file) requests() []request {
	var found []request
	for _, call := range f.now.outline.Calls {
		if f.generated || !f.adds(call.Span) || len(call.Args) == 0 {
			continue
		}
		i := slices.IndexFunc(f.signs.Clients, func(c signs.Client) bool { return c.Callee.Matches(call.Callee) && f.isClient(c, call.Callee) })
		if i < 0 {
			continue
		}
		before := f.now.code[strings.LastIndexByte(f.now.code[:call.Span.Start], '\n')+1 : call.Span.Start]
		found = append(found, request{Call: call, client: f.signs.Clients[i], around: cut(f.now.code, f.now.around(call.Span).Span), before: before})
	}
	return found
}

// isClient reports whether a callee is the library's, and not a namesake.
func (f *file) isClient(c signs.Client, callee string) bool {
	name, _, _ := strings.Cut(callee, ".")
	imported := slices.ContainsFunc(f.now.outline.Imports, func(i lang.Import) bool {
		return (c.Import == "" || strings.HasPrefix(i.Path+".", c.Import+".")) && (c.Prepared || slices.Contains(i.Names, name))
	})
	if c.Import == "" {
		return !imported && !slices.ContainsFunc(f.now.outline.Decls, func(d lang.Decl) bool { return d.Is(name) })
	}
	return imported
}

// networkTimeout is sure only of a call with nowhere to carry a timeout, written to a spec.
func networkTimeout(a *audit, f *file) {
	for _, r := range f.requests() {
		if timeLimit.Matches(r.around) || r.client.Timed {
			continue
		}
		opaque := slices.ContainsFunc(r.Args[1:], func(arg string) bool { return strings.HasPrefix(arg, "*") || strings.Contains(arg, "...") }) ||
			f.traits().Interpreted && len(r.Args) > 1 && plainWord.Matches(r.Args[len(r.Args)-1]) || r.client.Prepared
		a.suspect(a.spec.given && !opaque && !timeLimit.Matches(f.now.code), f.Name, r.Span.Line, "%s can wait for ever; give it a timeout", r.Callee)
	}
}

func networkStatus(a *audit, f *file) {
	for _, r := range f.requests() {
		if !r.client.Raises && !statusRead.Matches(r.around) && !strings.Contains(r.before, "return") {
			a.report(f.Name, r.Span.Line, "The status that %s returns is not looked at; check it before using the body", r.Callee)
		}
	}
}

func networkError(a *audit, f *file) {
	for _, r := range f.requests() {
		if f.signs.DropsError.Matches(r.before) || f.traits().Interpreted && !f.signs.Catches.Matches(f.now.bare) {
			a.report(f.Name, r.Span.Line, "Nothing in this file handles a failure of %s; handle it, or make sure that callers do", r.Callee)
		}
	}
}
