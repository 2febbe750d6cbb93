package specs

import (
	"strings"
)

const (
	literalWords = `(?-i:true|false|True|False|nil|null|None|undefined)`
	quotedValue  = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
	// literalPart is a piece of a literal: a string, a keyword, a key, a slice's type, or no letter at all.
	literalPart = `(?:` + quotedValue + `|` + literalWords + `|\w+\s*[=:]|\[\]\w+|[^\pL"'` + "`])"
	bareValue   = `(-?\d+(?:\.\d+)?|` + quotedValue + `|` + literalWords + `|(?:\[\]\w+)?[\[{(]` + literalPart + `*[\]})])`
)

var (
	// typedQuotes also matches a string in straight quotes, inside which smart ones are meant.
	typedQuotes = pattern(`\B(?:` + quotedValue + `|[“„][^“”"]*[”“]|‘[^‘']*?’\B)|\x{A0}|\x{202F}`)
	bareCall    = pattern(`(?:^|[\s(*])([\pL_$][\w$.]*\(` + literalPart + `*?\))\s*(?i:(?:should|must|shall|may|will)\s+)?(?i:` + returnVerbs + `|raises?|throws?|fails?)`)
	// callAndValue is an example in one code span. Its call ends at a bracket that no string holds.
	callAndValue = pattern(`^((?:` + quotedValue + `|[^"'])*?[)\]])\s*(?:(===?)|(?:(?:#|//)\s*)?(?:=>|->|→|returns\s))\s*(.+)$`)
	holdsValue   = pattern(`^` + bareValue + `$|["']|\b\d`)
)

// exampleSpans gives the code spans of a criterion, and then a span with only its closing
// prose. However an example was typed, its call is a span of its own, with straight quotes.
func exampleSpans(text string) []span {
	spans, after := codeSpans(text)
	var respelled []span
	for _, s := range append(spans, span{before: after}) {
		s.before, s.code = straightened(s.before), straightened(s.code)
		for strings.Contains(s.before, "(") {
			at := bareCall().FindStringSubmatchIndex(s.before)
			if at == nil {
				break
			}
			respelled, s.before = append(respelled, span{before: s.before[:at[2]], code: s.before[at[2]:at[3]]}), s.before[at[3]:]
		}
		// An arrow may as well lead to a type, as in a signature.
		if match := callAndValue().FindStringSubmatch(s.code); match != nil && isBalanced(match[1]) && (match[2] != "" || holdsValue().MatchString(match[3])) {
			respelled, s = append(respelled, span{before: s.before, code: match[1]}), span{before: "==", code: match[3]}
		}
		respelled = append(respelled, s)
	}
	return respelled
}

func isBalanced(code string) bool {
	code = stringValue().ReplaceAllString(code, "")
	return strings.Count(code, "(") == strings.Count(code, ")")
}

// straightened undoes what a word processor does to quotes and spaces.
func straightened(text string) string {
	if !strings.ContainsAny(text, "“„‘\u00A0\u202F") {
		return text
	}
	return typedQuotes().ReplaceAllStringFunc(text, func(match string) string {
		switch letters := []rune(match); {
		case len(letters) == 1:
			return " "
		case letters[0] == '"' || letters[0] == '\'':
			return match
		case letters[0] == '‘':
			return "'" + string(letters[1:len(letters)-1]) + "'"
		default:
			return `"` + string(letters[1:len(letters)-1]) + `"`
		}
	})
}

const prompt = ">>> "

var (
	importLine = pattern(`^(?:from \S+ )?import `)
	traceback  = pattern(`(?s)^Traceback .*\n(?:\w+\.)*(\w+)(?::[^\n]*)?$`)
)

// listedExamples words a doctest, or a block with an example on each line, as a criterion
// would. It gives "" unless all of the block is examples, imports and comments.
func listedExamples(lines []string) string {
	var imports, examples []string
	text := joinLines(dedent(lines))
	steps := strings.Split(text, "\n")
	if strings.HasPrefix(text, prompt) {
		steps = strings.Split(text[len(prompt):], "\n"+prompt)
	}
	for _, step := range steps {
		code, output, _ := strings.Cut(strings.TrimSpace(step), "\n")
		switch raised := traceback().FindStringSubmatch(output); {
		case output == "" && (code == "" || strings.HasPrefix(code, "# ") || strings.HasPrefix(code, "// ")):
		case output == "" && importLine().MatchString(code):
			imports = append(imports, AsCode(code))
		case output == "":
			examples = append(examples, AsCode(strings.TrimPrefix(code, "assert ")))
		case raised != nil:
			examples = append(examples, AsCode(code)+" raises "+AsCode(raised[1]))
		case strings.Contains(output, "\n") || strings.Contains(output, "...") || strings.HasPrefix(output, "<") || strings.HasPrefix(code, "print("):
			return ""
		default:
			examples = append(examples, AsCode(code)+" returns "+AsCode(output))
		}
	}
	worded := strings.Join(examples, "; ")
	if len(readExamples(worded)) != len(examples) || worded == "" {
		return ""
	}
	if len(imports) > 0 {
		return "after " + strings.Join(imports, ", ") + ": " + worded
	}
	return worded
}

var (
	// describesPast marks a label that speaks of how things are and not of how they must be.
	describesPast = pattern(`[❌✗✘🚫⛔]| (?:fails?|an error|a failure|a bug|wrong|broken) if $|` +
		` (?:currently|today|at present|at the moment|right now|happens now|previously|formerly|used to|wrongly|incorrectly|buggy|(?:counter|anti) ?examples?|none of (?:these|the following)|` +
		`(?:current|actual|observed|existing|old|previous|wrong|incorrect) (?:behaviou?r|results?|outputs?|answers?|values?)|before (?:the|this) (?:fix|change)|a[ct]+ualmente|actuellement|derzeit|bisher) `)
	denial = pattern(`^(?:never|not|no|t|cannot|wrong|incorrect|bad|bugs?|broken|forbidden|prohibited|disallowed|avoid|before|was|old|current|actual|observed|got|` +
		`unacceptable|unexpected|undesired|undesirable|unwanted|mistake|problem|symptom|prevent|` +
		`nunca|não|errado|incorrecto|nie|niemals|nicht|falsch|jamais|faux|禁止|错误|誤り)$`)
	// aboutExample holds the words that can stand beside a denial and still only point at the example.
	aboutExample = pattern(`^(?:it|this|that|the|a|following|must|shall|should|may|can|do|does|don|doesn|mustn|shouldn|is|be|happen|hold|true|allowed|accepted|acceptable|` +
		`these|those|ok|okay|in|under|circumstances?|wanted|expected|we|want|ever|any|more|longer|again|like|as|e|g|for|example|case|results?|return|behaviou?r|v?\d+)$`)
)

// turnsRound reports whether a label or remark may say that its example must not hold, as
// "Never" and "Currently" do. "Never splits a word" says something else, which the example shows.
func turnsRound(label string) bool {
	said := words(label)
	if describesPast().MatchString(phrase(label)) || describesPast().MatchString(label) {
		return true
	}
	denies, other := false, false
	for _, word := range said {
		denies = denies || denial().MatchString(word)
		other = other || !denial().MatchString(word) && !aboutExample().MatchString(word)
	}
	return denies && (!other || denial().MatchString(said[len(said)-1]) && !mentions(phrase(label), "fix|fixes|fixed"))
}
