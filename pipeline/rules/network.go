package rules

import (
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/spell"
)

var (
	requester = newPattern(`^(http\.(Get|Post|PostForm|Head|DefaultClient\.\w+)|\w*[cC]lient\.Do|(requests|httpx|axios)\.(get|post|put|patch|delete|head|request)|(urllib\.)?(request\.)?urlopen|fetch)$`,
		"http.", "client.", "requests.", "httpx.", "axios.", "urlopen", "fetch")
	timeLimit     = newPattern(`(?i)timeout|signal|deadline|WithContext`)
	statusRead    = newPattern(`StatusCode|\.Status\b|\.status|raise_for_status|\.ok\b|\.is_success`)
	errorHandling = newPattern(`\b(try|catch|except)\b`)
	errorDropped  = newPattern(`(,\s*_\s*:?=|^)\s*$`)
)

// request is an added call to a well-known HTTP client.
type request struct {
	lang.Call
	// around is the code of the declaration that makes it, and before the start of its line.
	around, before string
}

func (f *file) requests() []request {
	var found []request
	for _, call := range f.now.outline.Calls {
		if f.generated || !f.adds(call.Span) || len(call.Args) == 0 || !requester.matches(call.Callee) || !f.isClient(call.Callee) {
			continue
		}
		before := f.now.code[strings.LastIndexByte(f.now.code[:call.Span.Start], '\n')+1 : call.Span.Start]
		found = append(found, request{Call: call, around: cut(f.now.code, f.now.around(call.Span).Span), before: before})
	}
	return found
}

// isClient reports whether a callee is the library's, and not a namesake.
func (f *file) isClient(callee string) bool {
	name, _, _ := strings.Cut(callee, ".")
	i := slices.IndexFunc(f.now.outline.Imports, func(imported lang.Import) bool {
		return slices.Contains(imported.Names, name) || imported.Path == "net/http" && strings.HasSuffix(callee, ".Do")
	})
	if name == "fetch" {
		script := f.traits().Family == lang.JavaScript
		return script && i < 0 && !slices.ContainsFunc(f.now.outline.Decls, func(d lang.Decl) bool { return d.Is(name) })
	}
	return i >= 0 && spell.OneOf(f.now.outline.Imports[i].Path, "net/http", "requests", "httpx", "axios", "urllib", "urllib.request")
}

// networkTimeout is sure only of a call with nowhere to carry a timeout, written to a spec.
func networkTimeout(a *audit, f *file) {
	for _, r := range f.requests() {
		if timeLimit.matches(r.around) || strings.HasPrefix(r.Callee, "httpx") || strings.HasSuffix(r.Callee, "lient.Do") && r.Callee != "http.DefaultClient.Do" {
			continue
		}
		opaque := slices.ContainsFunc(r.Args[1:], func(arg string) bool { return strings.HasPrefix(arg, "*") || strings.Contains(arg, "...") }) ||
			f.traits().Interpreted && len(r.Args) > 1 && plainWord.matches(r.Args[len(r.Args)-1]) || strings.HasSuffix(r.Callee, ".Do")
		a.suspect(a.spec.given && !opaque && !timeLimit.matches(f.now.code), f.Name, r.Span.Line, "%s can wait for ever; give it a timeout", r.Callee)
	}
}

func networkStatus(a *audit, f *file) {
	for _, r := range f.requests() {
		raisesItself := containsAny(r.Callee, "axios", "urlopen")
		if !raisesItself && !statusRead.matches(r.around) && !strings.Contains(r.before, "return") {
			a.report(f.Name, r.Span.Line, "The status that %s returns is not looked at; check it before using the body", r.Callee)
		}
	}
}

func networkError(a *audit, f *file) {
	for _, r := range f.requests() {
		if f.language() == lang.Go && errorDropped.matches(r.before) || f.traits().Interpreted && !errorHandling.matches(f.now.bare) {
			a.report(f.Name, r.Span.Line, "Nothing in this file handles a failure of %s; handle it, or make sure that callers do", r.Callee)
		}
	}
}
