package tiny

import (
	"errors"
	"strings"

	"assay/agents/llm"
	"assay/pipeline/lang"
)

// Continuation begins a reply inside a function, and ends it with the function.
type Continuation struct {
	File string
	// First is the function's opening line, and Lead the start of its body.
	First, Lead string
	// Above sets the scene for the model, and is no part of the code.
	Above string
	// Continues is false for a model whose reply cannot be begun.
	Continues bool
}

func (c Continuation) fence() string { return "```" + string(lang.LanguageOf(c.File)) + "\n" }

func (c Continuation) indented() bool { return lang.TraitsOf(c.File).Indented }

// Prefill is the beginning of the reply.
func (c Continuation) Prefill() string { return c.fence() + c.Above + c.First + c.Lead }

// Stop lists what can only follow the function.
func (c Continuation) Stop() []string {
	if c.indented() {
		return []string{"\n```", "\n\n\n", "\ndef ", "\nprint", "\n#", "\nif "}
	}
	return []string{"\n```", "\n}"}
}

// Complete reports whether a reply that is still arriving has left the function.
func (c Continuation) Complete(text string) bool {
	_, ended := c.function(text)
	return c.Continues && ended && !strings.Contains(text, "```")
}

// Text gives the reply as though the model had written all of it.
func (c Continuation) Text(answer llm.Reply) (string, error) {
	restarts := strings.HasPrefix(strings.TrimSpace(answer.Text), "```") || strings.Contains(answer.Text, "```") && strings.Contains(answer.Text, c.First)
	if !c.Continues || restarts {
		return answer.Text, nil
	}
	code, ended := c.function(answer.Text)
	if !ended && answer.Capped {
		return "", errors.New("the function never ends")
	}
	if code = strings.TrimRight(code, "\n"); !c.indented() {
		// A stop string takes the last brace, and a tiny model often forgets the one before.
		code += strings.Repeat("\n}", max(strings.Count(code, "{")-strings.Count(code, "}"), 0))
	}
	return c.fence() + code + "\n```", nil
}

// function joins the beginning to what continues it, up to the function's end. It reports whether that end was seen.
func (c Continuation) function(rest string) (code string, ended bool) {
	lines := strings.SplitAfter(rest, "\n")
	code = c.First + c.Lead + lines[0]
	for _, line := range lines[1:] {
		margin := line != "" && !strings.ContainsAny(line[:1], " \t\r\n")
		switch {
		case margin && !c.indented() && line[0] == '}':
			return code + "}\n", true
		case margin && (line[0] == '`' || c.indented() && line[0] != ')'):
			return code, true
		}
		code += line
	}
	return code, false
}
