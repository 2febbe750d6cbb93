package tiny

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"assay/pipeline/lang"
)

var (
	firstParameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\s*(\w+)`) })
	sliceParameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+) (?:\[\]|\.\.\.)`) })
)

// leads are the ways in which a function's body is begun for a tiny model, one
// for each candidate in turn. Left alone, such a model gives the same wrong
// one-liner again and again, in Go often with another language's syntax; its
// first few tokens decide the rest. They depend on the signature alone.
func leads(language lang.Language, opening, name string) []string {
	found := firstParameter().FindStringSubmatch(opening)
	if found == nil {
		return []string{""}
	}
	first := found[1]
	switch language {
	case lang.Go:
		return goLeads(opening, name, first)
	case lang.Python:
		return []string{"", "\n    if " + first, "\n    return " + first + ".", "\n    return", "\n    result ="}
	case lang.JavaScript, lang.TypeScript:
		return []string{"", "\n  for", "\n  return " + first + ".", "\n  let result =", "\n  for"}
	}
	return []string{""}
}

// goLeads favours a variable named after the function: the name reminds the
// model of the task, and it chooses the starting value itself. The lists have
// 5 or 7 entries, so that each meets every form of the prompt.
func goLeads(opening, name, first string) []string {
	letters := []rune(name)
	named, result := "\n\t"+string(unicode.ToLower(letters[0]))+string(letters[1:])+" :=", "\n\tresult :="
	list := sliceParameter().FindStringSubmatch(opening)
	if list == nil {
		if strings.Contains(opening, first+" string") {
			result = "\n\treturn strings."
		}
		return []string{"", "\n\tif " + first, named, "\n\tif", result}
	}
	loop, ranging := "\n\tfor i := 0; i < len("+list[1]+"); i++ {", "\n\tfor _, n := range "+list[1]+" {"
	returned := strings.Trim(opening[strings.LastIndexByte(opening, ')')+1:], " {")
	if returned == "" || returned == "bool" || returned == "error" {
		return []string{ranging, loop, result, "", named}
	}
	return []string{named, loop, result, "\n\tvar result " + returned + loop, named, loop, ""}
}
