package trial

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/rules"
	"assay/specs"
)

// missingNames reports what a requirement says to build, no criterion uses, and the code does not so much as spell.
// A name that the base had may be one to remove.
func missingNames(contract specs.Contract, change rules.Change) []evidence.Finding {
	var findings []evidence.Finding
	var changed []string
	for _, p := range change.Changed {
		changed = append(changed, p.Name)
	}
	used := evidence.WordsOf(contract.Criteria)
	for _, item := range evidence.Uncovered(contract) {
		for _, name := range builtNames(item.Text, contract.Files, change.Paths) {
			if used[name.text] || name.isIn(change.Head, slices.Concat(changed, change.Paths), item.Source.File) || change.Base != nil && name.isIn(change.Base, changed, item.Source.File) {
				continue
			}
			findings = append(findings, evidence.Finding{
				Rule: evidence.RuleNameMissing, Severity: evidence.Error, Requirement: item.ID,
				Message: fmt.Sprintf("%s names `%s`, and the code has no such thing", item.ID, name.text), Detail: item.Text,
			})
		}
	}
	return findings
}

// builtName is the name of something to build. A command is a word that a user types, which code may spell in its own way.
type builtName struct {
	text    string
	command bool
}

const kindsOfThing = `(?:sub-?)?commands?|flags?|options?|functions?|methods?|class(?:es)?|types?|fields?|constants?|modules?|files?|endpoints?|routes?`

var (
	span = regexp.MustCompile("`([^`]+)`")
	// unasked begins the part of a sentence whose names need not be in the code.
	unasked    = regexp.MustCompile(`(?i)\b(?:not?|never|without|\w+n't|instead|than|remove|delete|drop|e\.g|example|such as|like|optional\w*|(?-i:SHOULD|MAY)|later|becomes|gives|prints|returns|run|from)\b`)
	introduces = regexp.MustCompile(`(?i)^(?:an? |the )?$|\b(?:add|write|create|implement|provide|export|` + kindsOfThing + `):?(?: an?| the| called| named| are)? $`)
	isKind     = regexp.MustCompile("^(?:(?:,|,? and|,? or) `[^`]+`)* (?:" + kindsOfThing + `)\b`)
	isValue    = regexp.MustCompile(`^ (?:is|becomes|gives|maps|turns|→|->)`)
	listsMore  = regexp.MustCompile(`(?:[,;]|\band|\bor) $`)
	sentence   = regexp.MustCompile(`\. +[A-Z]`)
	plainName  = regexp.MustCompile(`^-{0,2}([\pL_][\w.-]*\w)(?:$|[(=])`)
	routePart  = regexp.MustCompile(`/([a-z][\w-]+)`)
)

// builtNames finds the names in a requirement that lead it, follow a word such as "add", are called a function or the like, or continue a list of those.
func builtNames(text string, files, paths []string) []builtName {
	var names []builtName
	listed, start := false, 0
	for _, at := range span.FindAllStringSubmatchIndex(text, -1) {
		before, after, code := text[start:at[0]], text[at[1]:], text[at[2]:at[3]]
		if ends := sentence.FindAllStringIndex(before, -1); len(ends) > 0 {
			start += ends[len(ends)-1][1] - 1
			before, listed = text[start:at[0]], false
		}
		listed = (introduces.MatchString(before) || isKind.MatchString(after) || listed && listsMore.MatchString(before)) && !isValue.MatchString(after)
		if !listed || unasked.MatchString(span.ReplaceAllString(before, "")) {
			continue
		}
		if slices.Contains(files, code) {
			names = append(names, builtName{text: code})
		} else if name, ok := nameIn(code, paths); ok {
			names = append(names, name)
		}
	}
	return names
}

// nameIn takes from a piece of code the function that it declares, the last word of its route, or the word after its program.
func nameIn(code string, paths []string) (builtName, bool) {
	head, _, isCall := strings.Cut(code, "(")
	words := strings.Fields(head)
	if len(words) == 0 {
		return builtName{}, false
	}
	word := words[len(words)-1]
	if parts := routePart.FindAllStringSubmatch(word, -1); strings.HasPrefix(word, "/") && parts != nil {
		return builtName{text: parts[len(parts)-1][1]}, true
	}
	if !isCall {
		word = words[0]
		for i, program := range words[:len(words)-1] {
			if strings.ContainsAny(program, "./") || slices.ContainsFunc(paths, func(p string) bool { return strings.Contains("/"+p, "/"+program) }) {
				word = words[i+1]
				break
			}
		}
	}
	match := plainName.FindStringSubmatch(word)
	if match == nil || len(words) > 1 && !isCall && match[1] != strings.ToLower(match[1]) {
		return builtName{}, false
	}
	name := lang.ShortName(match[1])
	return builtName{name, !isCall && name == match[1] && name == strings.ToLower(name)}, true
}

// proseLine is a comment or a usage message, where a command may be listed and still not work.
var proseLine = regexp.MustCompile(`(?im)^\s*(?:#[ !]|//|/?\* ).*$|^.*\busage:.*$`)

func (n builtName) isIn(tree fs.FS, paths []string, spec string) bool {
	loose := strings.NewReplacer("-", "[-_]?", "_", "[-_]?").Replace(regexp.QuoteMeta(n.text))
	spelled := regexp.MustCompile(`(?i)` + loose)
	// A method of the same name, such as that which closes a file, is no command.
	others := regexp.MustCompile(`(?i)\.` + loose + `\(|` + loose + `(?-i:[a-z])`)
	return slices.ContainsFunc(paths, func(file string) bool {
		data, err := fs.ReadFile(tree, file)
		switch {
		case err != nil || path.Base(file) == path.Base(spec):
			return false
		case spelled.MatchString(file):
			return true
		case lang.IsDoc(file) || !spelled.Match(data):
			return false
		}
		return !n.command || spelled.Match(others.ReplaceAll(proseLine.ReplaceAll(data, nil), nil))
	})
}
