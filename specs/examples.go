package specs

import (
	"slices"
	"strings"
)

const (
	modal       = `^[\s*]*(?:(?:should|must|shall|may|will)\s+)?`
	returnVerbs = `(?:returns?|gives?|yields?|equals?|is|be|evaluates? to|produces?|==?=?|=>|->|→|retorna|devuelve|liefert|返回)`
)

var (
	callShape = pattern(`^(?:await\s+)?(?:new\s+)?([\pL_$](?:[\pL\pN_$.]|::\pL)*)(?:\[[^()]*\]|(?:::)?<[^()]*>)?\(.*\)(?:\.\w+|\[[^\[\]]+\])*$`)
	// literalReceiver is a Go value on which a method is called: T{}, (&T{}) or (*T)(nil).
	literalReceiver = pattern(`^(?:([\w.]+)\{.*?\}|\(&?([\w.]+)\{.*?\}\)|\(\*([\w.]+)\)\(nil\))(\.\w+\(.*)$`)
	// conversion only gives the result of the call inside it a form that can be compared.
	conversion = pattern(`^(?:list|tuple|set|dict|sorted|len|bool|int|float|str|repr|string|String|Boolean|Number|Array\.from|JSON\.stringify|fmt\.Sprint|slices\.Collect)\((.*)\)$`)
	// freeArgument is a variable where a value should be, as in Add(a, b).
	freeArgument = pattern(`[(,]\s*([a-z]\w*)(?:\s+[\w\[\]*.]+)?\s*(?:,|\))|\.\.\.\s*\)|…`)
	stringValue  = pattern("\"(?:[^\"\\\\]|\\\\.)*\"|'(?:[^'\\\\]|\\\\.)*'|`[^`]*`")
	returns      = pattern(`(?i)` + modal + returnVerbs + `[\s*:]*$`)
	returnsBare  = pattern(`(?i)` + modal + returnVerbs + `\s*` + bareValue)
	fails        = pattern(`(?i)` + modal + `(?:returns?\s+(?:an?\s+|the\s+)?error|(?:raises?|throws?)(?:\s+an?\b)?(?:\s+(?:error|exception)\b)?|fails?\b|errors\b)\s*`)
	errorName    = pattern(`^[A-Z]\w*(?:Error|Exception)\b`)
	// An example stands alone, after a label, or after words that offer it as one.
	// Other words around it may be a condition or a second demand, which a generated
	// test would leave out.
	exampleLead = pattern(`(?i)(?:^[\s*_✓✅]*(?:should|must|may|calling)?|[:：—–(]|\s-|\be\.g\.,?|for example,?|\bso)[\s*_]*$`)
	exampleJoin = pattern(`(?i)^[\s,;.]*(?:and|but|while)?\s*$`)
	exampleTail = pattern(`(?i)^(?:,? and no error)?[\s.。;)]*(?:\([^()]*\)[\s.]*)?$`)
	// A closing remark in brackets explains an example, unless it is worded as a condition or a demand.
	demandingRemark = pattern(`(?i)\(\s*(?:and|but|or|then|when|if|unless|with|without|within|in under|after|before|while)\b|\(\s*expected[\s:]+[^\s)]|\b(?:also|only|must|shall|should|never|always)\b`)
)

// readExamples reads "`call` returns `value`" and its kin. It reads all of a
// criterion or none of it.
func readExamples(text string) []Example {
	spans := exampleSpans(text)
	start := slices.IndexFunc(spans, func(s span) bool { return calledName(s.code) != "" })
	if start < 0 || strings.HasPrefix(text, draftedLabel) || !exampleLead().MatchString(spans[start].before) || start > 0 && isBlank(spans[start].before) {
		return nil
	}
	if label := strings.Join(each(spans[:start+1], func(s span) string { return s.before }), " code "); slices.ContainsFunc(strings.Split(label, ":"), turnsRound) {
		return nil
	}
	var examples []Example
	for spans = spans[start:]; ; {
		example, rest, ok := cutExample(spans)
		if !ok {
			return nil
		}
		examples, spans = append(examples, example), rest
		if len(spans) == 1 && exampleTail().MatchString(spans[0].before) && !demandingRemark().MatchString(spans[0].before) && !turnsRound(strings.Replace(spans[0].before, "and no error", "", 1)) {
			return examples
		}
		if len(spans) == 1 || !exampleJoin().MatchString(spans[0].before) {
			return nil
		}
	}
}

// resemblesExample reports whether text has a doctest, or a call that "returns" a value.
func resemblesExample(text string) bool {
	spans := exampleSpans(text)
	for i := 1; i < len(spans); i++ {
		if callShape().MatchString(spans[i-1].code) && (returns().MatchString(spans[i].before) || returnsBare().MatchString(spans[i].before)) {
			return true
		}
	}
	return strings.Contains(text, "\n"+prompt)
}

// cutExample reads a call and its outcome. The last span holds only prose, and
// is always among those returned.
func cutExample(spans []span) (Example, []span, bool) {
	example := Example{Call: spans[0].code, Func: calledName(spans[0].code)}
	next, more := &spans[1], len(spans) > 2
	if example.Func == "" {
		return example, nil, false
	}
	if more && returns().MatchString(next.before) {
		example.Want = next.code
		return example, spans[2:], next.code != ""
	}
	if match := returnsBare().FindStringSubmatch(next.before); match != nil {
		example.Want, next.before = match[1], next.before[len(match[0]):]
		return example, spans[1:], true
	}
	verb := fails().FindString(next.before)
	example.Fails, next.before = true, next.before[len(verb):]
	if more && next.before == "" {
		example.Raises = next.code
		return example, spans[2:], verb != ""
	}
	example.Raises = errorName().FindString(next.before)
	next.before = next.before[len(example.Raises):]
	return example, spans[1:], verb != ""
}

// calledName is the function that code calls, if it is a call with literal arguments. The parts of a path are joined by dots.
func calledName(code string) string {
	if inner := conversion().FindStringSubmatch(code); inner != nil && calledName(inner[1]) != "" {
		return calledName(inner[1])
	}
	code = literalReceiver().ReplaceAllString(code, "$1$2$3$4")
	match := callShape().FindStringSubmatch(code)
	if match == nil {
		return ""
	}
	name, bare := strings.ReplaceAll(match[1], "::", "."), stringValue().ReplaceAllString(code, `""`)
	if strings.Contains(bare, "=>") || strings.Contains(bare, "func(") || strings.Contains(bare, "lambda ") {
		return name
	}
	for _, free := range freeArgument().FindAllStringSubmatch(bare, -1) {
		if !slices.Contains([]string{"true", "false", "nil", "null", "undefined"}, free[1]) {
			return ""
		}
	}
	return name
}
