package golang

import (
	"io/fs"
	"regexp"
	"strings"
	"unicode"

	"assay/pipeline/lang/syntax"
)

// coach guides a model under 1B.
type coach struct{}

func (Go) Coach() syntax.Coach { return coach{} }

func (coach) Scene(name, gist string) string {
	return "package main\n\n// " + name + ": " + gist + "\n"
}

func (coach) Complete(_ fs.FS, w syntax.Written) string { return w.Code }

// Leads favours a variable named after the function: the name reminds the
// model of the task, and it chooses the starting value itself. The lists have
// 5 or 7 entries, so that each meets every form of the prompt.
func (coach) Leads(opening, name, first string) []string {
	letters := []rune(name)
	named, result := "\n\t"+string(unicode.ToLower(letters[0]))+string(letters[1:])+" :=", "\n\tresult :="
	list := regexp.MustCompile(`(\w+) (?:\[\]|\.\.\.)`).FindStringSubmatch(opening)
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
