package specs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
)

var (
	fileShape   = pattern(`^(?:[\w.@-]+/)*(?:[\w-][\w.-]*\.(?:go|py|[cm]?[jt]sx?|rs|rb|java|kt|c|h|cc|cpp|cs|php|swift|sh|sql|html|css|md|txt|json|ya?ml|toml)|Makefile|Dockerfile)$`)
	bareFile    = pattern(`\b((?i:in|to|into|create|edit|update)) ((?:[\w.-]+/)*[a-z_][\w-]*\.(?:go|py|js|ts))\b`)
	writesFile  = pattern(`(?i)(?:^\s*|\b(?:create|add|edit|update|modify|document\w*\b.*\bin)\s+(?:an?\s+|the\s+)?(?:file\s+)?)$`)
	leavesAlone = pattern(`(?i)\b(?:not|never|without|no longer|instead of|like|as in|see|existing helper)\b[^,;:]*$|n't\b[^,;:]*$`)
	declaration = pattern(`^(?:(?:export|default|async|pub)\s+)*(?:(?:type|class|interface|struct)\s+([\pL_$][\w$]*)` +
		`|(?:(?:func|def|function|fn)\s+)?(?:\([^()]*\)[\s.]*)?(?:\w+\.)?([\pL_$][\w$]*)(?:\[[^()]*\]|<[^()]*>)?\([^"']*(?:\)|=))`)
	identifier   = pattern(`^[\pL_$][\w$]*(?:\.\w+)?$`)
	declaresName = pattern(`(?i)\b(?:implement|function|method|class)\s+$`)
	usesName     = pattern(`(?i)\b(?:use|uses|using|call|calls|calling|with|via|through|by|from|returns?)\s+(?:the\s+)?$`)
	placesName   = pattern(`(?i)^\s*(?:(?:function|method|class|type)\s+)?(?:in|to)\s+$`)
	followsName  = pattern(`(?i)^\s+(?:function|method)\b`)
	sentenceEnd  = pattern(`[.!?]\s`)
)

// Languages is what reading a spec needs to know of programming languages.
type Languages interface {
	// Of is the name of a file's language, or "".
	Of(file string) string
	// Named is the language that a name, short name or chief program stands for, or "".
	Named(word string) string
	IsTest(file string) bool
}

// findDeclarations reads the files and signatures that the spec asks for.
func findDeclarations(c Contract, languages Languages) ([]string, []Signature) {
	var found declarations
	for _, item := range c.demands() {
		found.read(item.Text, languages)
	}
	files := distinct(found.Files)
	return files, placed(found.Signatures, files, languages)
}

// Functions names what the spec is about: its signatures, and each name in the goal that it calls a function or that an example calls.
func (c Contract) Functions() []string {
	names := each(c.Signatures, func(s Signature) string { return s.Name })
	spans, last := codeSpans(c.Goal)
	after := append(each(spans, func(s span) string { return s.before }), last)[1:]
	for i, s := range spans {
		name := spell.ShortName(strings.TrimSuffix(s.code, "()"))
		isCalled := func(k Criterion) bool {
			return slices.ContainsFunc(k.Examples, func(e Example) bool { return strings.Contains(e.Call, "."+name+"(") })
		}
		if identifier().MatchString(name) && (followsName().MatchString(after[i]) || slices.ContainsFunc(c.Criteria, isCalled)) {
			names = append(names, name)
		}
	}
	return distinct(names)
}

// placed puts the signatures that have no file in the only source file, and keeps the fullest for each name in a file.
func placed(signatures []Signature, files []string, languages Languages) []Signature {
	code := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return languages.Of(file) == "" })
	kept, position := []Signature{}, map[[2]string]int{}
	for _, s := range signatures {
		if len(code) == 1 {
			s.File = cmp.Or(s.File, code[0])
		}
		if at, seen := position[[2]string{s.File, s.Name}]; !seen {
			position[[2]string{s.File, s.Name}], kept = len(kept), append(kept, s)
		} else if len(s.Text) > len(kept[at].Text) {
			kept[at] = s
		}
	}
	return kept
}

type declarations struct {
	Files      []string
	Signatures []Signature
}

// read puts each signature in the next file named, or else the last.
func (d *declarations) read(text string, languages Languages) {
	spans, _ := codeSpans(markFiles(text))
	unplaced, file := len(d.Signatures), ""
	place := func() {
		for ; unplaced < len(d.Signatures); unplaced++ {
			d.Signatures[unplaced].File = file
		}
	}
	for i, s := range spans {
		if sentenceEnd().MatchString(s.before) && file != "" {
			place()
		}
		if leavesAlone().MatchString(lastSentence(s.before)) {
			continue
		}
		if name := strings.TrimPrefix(s.code, "./"); fileShape().MatchString(name) {
			if !languages.IsTest(name) && isTarget(name, s.before) {
				file, d.Files = name, append(d.Files, name)
				place()
			}
		} else if name := declaredName(spans[i:], languages); name != "" {
			d.Signatures = append(d.Signatures, Signature{Name: name, Text: s.code})
		}
	}
	place()
}

// markFiles puts in backticks the source files that text names without them.
func markFiles(text string) string {
	spans, after := codeSpans(text)
	mark := func(prose string) string { return bareFile().ReplaceAllString(prose, "$1 `$2`") }
	return strings.Join(each(spans, func(s span) string { return mark(s.before) + AsCode(s.code) }), "") + mark(after)
}

func lastSentence(text string) string {
	sentences := sentenceEnd().Split(text, -1)
	return sentences[len(sentences)-1]
}

// isTarget tells a file to write from data that the code only reads.
func isTarget(file, before string) bool {
	if !IsPlainPath(file) || usesName().MatchString(before) {
		return false
	}
	isData := slices.Contains([]string{".md", ".txt", ".json", ".yaml", ".yml", ".toml"}, path.Ext(file))
	return !isData || writesFile().MatchString(lastSentence(before))
}

// declaredName is the name that the first span declares, or "".
func declaredName(spans []span, languages Languages) string {
	s := spans[0]
	if usesName().MatchString(s.before) {
		return ""
	}
	if match := declaration().FindStringSubmatch(s.code); match != nil {
		return match[1] + match[2]
	}
	placed := len(spans) > 1 && placesName().MatchString(spans[1].before) && languages.Of(spans[1].code) != ""
	listed := len(spans) > 1 && exampleJoin().MatchString(spans[1].before) && len(spans) > 2 && placesName().MatchString(spans[2].before)
	if identifier().MatchString(s.code) && (placed || listed || declaresName().MatchString(s.before)) {
		return spell.ShortName(s.code)
	}
	return ""
}

// calledFunctions stand in for the signatures of a spec that names none.
func calledFunctions(criteria []Criterion) []Signature {
	builtin := setOf(strings.Fields("len list sorted str int float set tuple dict sum type repr round string String Number"))
	var signatures []Signature
	for _, criterion := range criteria {
		for _, example := range criterion.Examples {
			if !builtin[example.Func] && !strings.Contains(example.Func, ".") {
				signatures = append(signatures, Signature{Name: example.Func, Text: example.Func})
			}
		}
	}
	return signatures
}
