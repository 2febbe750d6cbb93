package agents

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/reply"
	"assay/pipeline/lang"
	"assay/specs"
)

const tinyFunctionTokens = 160

// soleFunction is the one plain function that a step is about, if there is just one.
func soleFunction(brief Brief, step specs.Step) (specs.Signature, bool) {
	if len(step.Signatures) != 1 || len(step.Files) != 1 || !lang.IsSource(step.Files[0]) {
		return specs.Signature{}, false
	}
	s := step.Signatures[0]
	s.File = step.Files[0]
	completeText(brief, &s)
	isType := strings.HasPrefix(s.Text, "type ") || strings.Contains(s.Text, "class ")
	return s, !isType && !strings.Contains(s.Name, ".")
}

// opening is a function's first line, as far as it is known.
func opening(s specs.Signature) string {
	text := strings.TrimRight(s.Text, ":{; \n")
	keyword, brace := "function ", " {"
	switch lang.LanguageOf(s.File) {
	case lang.Go:
		keyword = "func "
	case lang.Python:
		keyword, brace = "def ", ":"
	}
	switch {
	case !strings.Contains(text, "("):
		return keyword + s.Name + "("
	case strings.HasPrefix(text, s.Name):
		return keyword + text + brace
	}
	return text + brace
}

// continuation begins a reply inside a function, and ends it with the function.
type continuation struct {
	language lang.Language
	// begun is the code that the model is to continue, and first its opening line.
	begun, first string
	// above sets the scene for the model, and is no part of the code.
	above     string
	continues bool
}

func (c continuation) shape(q question) question {
	q.prefill = "```" + string(c.language) + "\n" + c.above + c.begun
	q.stop = []string{"\n```", "\n}"}
	if c.language == lang.Python {
		q.stop = []string{"\n```", "\n\n\n", "\ndef ", "\nprint", "\n#", "\nif "}
	}
	q.complete = func(text string) bool {
		_, ended := reply.Function("", text, c.language)
		return c.continues && ended && !strings.Contains(text, "```")
	}
	return q
}

// text gives the reply as though the model had written all of it.
func (c continuation) text(answer llm.Reply) (string, error) {
	if !c.continues || reply.Restarts(answer.Text, c.first) {
		return answer.Text, nil
	}
	code, ended := reply.Function(c.begun, answer.Text, c.language)
	switch {
	case !ended && answer.Capped:
		return "", errors.New("the function never ends")
	case c.language != lang.Python:
		// A stop string takes the last brace, and a tiny model often forgets the one before.
		code = strings.TrimRight(code, "\n") + strings.Repeat("\n}", max(strings.Count(code, "{")-strings.Count(code, "}"), 0))
	}
	return fence(string(c.language), code), nil
}

// implementTiny asks for one function in one sentence, afresh each time.
func (t *Team) implementTiny(ctx context.Context, seat Seat, work *workspace) error {
	implementer, brief, order := t.roles[Implementer], work.Brief, work.order
	signature, _ := soleFunction(brief, order.Step)
	slice := brief.Contract.Slice(order.Step.Criteria)
	task := gist(slice)
	first, language := opening(signature), lang.LanguageOf(signature.File)
	ways := leads(language, first, signature.Name)
	begin := continuation{language: language, begun: first + ways[order.Candidate%len(ways)], first: first, continues: seat.Model.Continues}
	switch {
	case order.Candidate%3 != 2:
		task += someExamples(slice, order.Candidate)
	case language == lang.Go:
		begin.above = "package main\n\n// " + signature.Name + ": " + oneLine(task) + "\n"
	}
	q := question{
		role: implementer, replyTokens: tinyFunctionTokens, temperature: 0.7, sample: order.Candidate,
		parts: []part{tinyPart(implementer, brief, signature.Text, strings.TrimSpace(task+" "+order.Hint))},
	}
	if order.Candidate == 0 {
		q.temperature = 0.2
	}
	_, err := ask(ctx, seat, begin.shape(q), func(answer llm.Reply) (bool, error) {
		text, err := begin.text(answer)
		if err != nil {
			return false, err
		}
		actions := reply.Actions(text, work.known(), false)
		for i, a := range actions {
			actions[i].Edit.Text = completed(brief, signature, a.Edit.Text)
		}
		return true, work.take(actions)
	})
	return err
}

// commonModules are those that a tiny model uses in Python and never imports.
var commonModules = regexp.MustCompile(`[^\w.](math|re|string|itertools|functools|collections|json|datetime|operator)\.\w`)

// completed adds to a function what a tiny model leaves out: its imports, or its export.
func completed(brief Brief, s specs.Signature, code string) string {
	_, exists := declared(brief, s.File, s.Name)
	switch language := lang.LanguageOf(s.File); {
	case language == lang.Python:
		for _, found := range commonModules.FindAllStringSubmatch(code, -1) {
			if line := "import " + found[1] + "\n"; !strings.Contains(code, line) && !strings.Contains(s.Text, found[1]) {
				code = line + "\n\n" + code
			}
		}
	case lang.TraitsOf(s.File).Family != lang.JavaScript || exists || strings.Contains(code, "export"):
	case lang.IsESM(brief.Tree, s.File):
		code += "\nexport { " + s.Name + " };\n"
	default:
		code += "\nmodule.exports." + s.Name + " = " + s.Name + ";\n"
	}
	return code
}

// someExamples gives two of the spec's examples, a different pair for each candidate.
func someExamples(c specs.Contract, candidate int) string {
	const longest = 120
	var texts []string
	for _, k := range c.Criteria {
		texts = append(texts, each(k.Examples, exampleText)...)
	}
	texts = slices.DeleteFunc(texts, func(text string) bool { return len(text) > longest })
	if len(texts) == 0 {
		return ""
	}
	pair := distinct([]string{texts[candidate%len(texts)], texts[(candidate+1)%len(texts)]})
	return " For example, " + strings.Join(pair, " and ") + "."
}
