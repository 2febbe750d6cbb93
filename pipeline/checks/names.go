package checks

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
	"assay/specs"
)

// names hands out the names of new tests, each once.
type names struct {
	home  fs.FS
	paths []string
	given []evidence.TestID
}

func newNames(l Layer) *names { return &names{home: l.home(), paths: l.Paths} }

func (n *names) isFree(file, name string) bool {
	shares := func(other string) bool {
		return other == file || lang.TraitsOf(file).FolderIsPackage && path.Dir(other) == path.Dir(file) && lang.IsTest(other)
	}
	own := name[strings.LastIndexAny(name, ":>")+1:]
	return !slices.ContainsFunc(n.given, func(t evidence.TestID) bool { return t.Name == name && shares(t.File) }) &&
		!slices.ContainsFunc(n.paths, func(other string) bool {
			if !shares(other) {
				return false
			}
			text, _ := read(n.home, other)
			return strings.Contains(text, strings.TrimSpace(own)) && readTests(n.home, other).TestText(name) != ""
		})
}

// next is the name, with a number if it is taken.
func (n *names) next(file, name string) string {
	joint := ""
	if i := strings.LastIndexAny(name, " _"); i >= 0 {
		joint = name[i : i+1]
	}
	free := name
	for i := 2; !n.isFree(file, free); i++ {
		free = name + joint + strconv.Itoa(i)
	}
	return free
}

func (n *names) take(file, name string) {
	n.given = append(n.given, evidence.TestID{File: file, Name: name})
}

func (n *names) free(file, name string) string {
	name = n.next(file, name)
	n.take(file, name)
	return name
}

var (
	identifier = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
	callee     = regexp.MustCompile(`([\pL_$][\pL\pN_$]*)\(`)
	codeSpan   = regexp.MustCompile("`[^`]+`")
)

// codeWords are the names in a text's code spans.
func codeWords(text string) []string {
	return identifier.FindAllString(strings.Join(codeSpan.FindAllString(text, -1), " "), -1)
}

// subjectOf is the function that an example is about: the last that it calls
// and that the spec's title or goal names, or else its first.
func subjectOf(contract specs.Contract, example specs.Example) string {
	own := lang.ShortName(example.Func)
	_, chain, _ := strings.Cut(example.Call, own+"(")
	for _, named := range [][]string{identifier.FindAllString(contract.Title, -1), codeWords(contract.Goal)} {
		for _, match := range slices.Backward(callee.FindAllStringSubmatch(own+"("+chain, -1)) {
			if slices.Contains(named, match[1]) {
				return match[1]
			}
		}
	}
	return own
}

// labelOf is the words that a criterion has before its first example.
func labelOf(criterion specs.Criterion) string {
	before, _, _ := strings.Cut(criterion.Text, "`"+criterion.Examples[0].Call)
	label := plain(strings.NewReplacer("e.g.", "", "for example", "", "For example", "", "Calling", "").Replace(before))
	if testgen.KeyWords("", label) == "" || before == criterion.Text {
		return ""
	}
	return label
}

// plain is a spec's text on one line, without markup.
func plain(text string) string {
	words := strings.FieldsFunc(strings.NewReplacer("`", "", "**", "").Replace(text), func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) })
	return strings.Trim(strings.Join(words, " "), " .,:;(—–-")
}

// faultWords say that something is wrong or is to be done. A test's name that kept them would say the opposite of what it checks.
const faultWords = "is are was were be been does do not no cannot can't doesn't don't isn't won't never should must " +
	"crash crashes panic panics fail fails break breaks hang hangs goes comes gets wrong wrongly broken incorrect sometimes " +
	"lose loses drops misses ignores rejects refuses bug fix add implement support allow make new way helper function"

// topicOf is the phrase of the spec's title that says most about what a function is given.
func topicOf(contract specs.Contract, function string) string {
	var best, phrase []string
	weight := func(words []string) int {
		return len(strings.Fields(testgen.KeyWords(function, strings.Join(words, " "))))
	}
	words, verb := strings.Fields(plain(contract.Title)), -1
	for i, word := range append(words, "is") {
		bare := strings.Trim(word, `"'():,.`)
		isCode := bare == function || strings.EqualFold(bare, function+"s") || slices.ContainsFunc(contract.Criteria, func(k specs.Criterion) bool { return len(k.Examples) > 0 && calls(k.Text, bare) })
		if isCode && (i == 0 || verb == i-1 && words[verb] == "and") {
			verb = i + 1
		}
		if !isCode && i != verb && !spell.InWords(faultWords, strings.ToLower(bare)) {
			if len(phrase) > 0 || !testgen.IsSmall(bare) {
				phrase = append(phrase, word)
			}
			continue
		}
		if weight(phrase) > weight(best) {
			best = phrase
		}
		phrase = nil
	}
	for len(best) > 0 && testgen.IsSmall(best[len(best)-1]) {
		best = best[:len(best)-1]
	}
	return lowerFirst(strings.Join(best, " "))
}

// lowerFirst takes the capital from a sentence's first word, unless that has another.
func lowerFirst(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if first == "" || first[0] > 'Z' || first[1:] != strings.ToLower(first[1:]) {
		return text
	}
	return strings.ToLower(text[:1]) + text[1:]
}

// unnamed stands where the tester is to put a name.
const unnamed = "describe behaviour here"

var numbered = regexp.MustCompile(`(?i)(\b|_|[a-z])(AC|criterion)[-_ ]?\d|describe.?behaviour`)

// isDescriptive reports whether a name that the tester chose says what its test checks.
func isDescriptive(name string) bool {
	own := name[strings.LastIndexAny(name, ":>")+1:]
	words := spell.WordsOf(spell.Spaced(own))
	return len(words) >= 3 && len(own) <= 140 && !numbered.MatchString(name) && plain(own) == strings.TrimSpace(own)
}
