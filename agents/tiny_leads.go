package agents

import (
	"regexp"
	"strings"
	"sync"

	"assay/worktree/syntax"
)

var (
	firstParameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\s*(\w+)`) })
	sliceParameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+) (?:\[\]|\.\.\.)`) })
)

// leads are the ways in which a function's body is begun for a tiny model, one
// for each candidate in turn. Left alone, such a model gives the same wrong
// one-liner again and again, in Go often with another language's syntax; its
// first few tokens decide the rest. They depend on the signature alone.
func leads(language syntax.Language, opening string) []string {
	found := firstParameter().FindStringSubmatch(opening)
	if found == nil {
		return []string{""}
	}
	first := found[1]
	switch language {
	case syntax.Go:
		return goLeads(opening, first)
	case syntax.Python:
		return []string{"", "\n    if " + first, "\n    return " + first + ".", "\n    return", "\n    result ="}
	}
	return []string{"", "\n  for", "\n  return " + first + ".", "\n  let result =", "\n  for"}
}

func goLeads(opening, first string) []string {
	list := sliceParameter().FindStringSubmatch(opening)
	if list == nil {
		return []string{"", "\n\tif", "\n\tif " + first, "\n\treturn", "\n\tif"}
	}
	loop := "\n\tfor i := 0; i < len(" + list[1] + "); i++ {"
	result := strings.Trim(opening[strings.LastIndexByte(opening, ')')+1:], " {")
	switch result {
	case "", "bool", "error":
		return []string{loop, "", "\n\tfor"}
	case "int":
		return []string{"\n\tresult := 0" + loop, loop, "\n\tresult := 0\n\tfor", loop, "\n\tresult := 0" + loop}
	}
	return []string{"\n\tvar result " + result + loop, loop, ""}
}
