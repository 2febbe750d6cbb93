package llm

import "strings"

// ThinkingTokens is the room that a model which thinks gets beside its answer.
const ThinkingTokens = 4096

// thinkingMarks are how model families open and close their thinking.
var thinkingMarks = []struct{ open, close string }{
	{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thought>", "</thought>"}, {"<reasoning>", "</reasoning>"},
	{"[THINK]", "[/THINK]"}, {"<seed:think>", "</seed:think>"}, {"◁think▷", "◁/think▷"}, {"<|begin_of_thought|>", "<|end_of_thought|>"},
	{"<|channel>thought", "<channel|>"}, {"<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"},
}

// splitThinking parts what a server left at the start of a reply from the answer. Some
// templates open the block themselves, so that the reply only closes it. A tag in code is code.
func splitThinking(prefill, reply string) (thinking, answer string) {
	for _, marks := range thinkingMarks {
		rest, opened := strings.CutPrefix(strings.TrimLeft(reply, " \r\n"), marks.open)
		thought, after, closed := strings.Cut(rest, marks.close)
		if opened || closed && !strings.Contains(thought, marks.open) && !endsInCode(prefill+thought) {
			more, answer := splitThinking("", strings.TrimLeft(after, "\r\n"))
			return strings.TrimSpace(thought + "\n" + more), answer
		}
	}
	return "", reply
}

// endsInCode reports whether a text ends inside a fence, a code span or a string.
func endsInCode(text string) bool {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.Count(text, "```")%2 == 1 || strings.Count(strings.ReplaceAll(line, "```", ""), "`")%2 == 1 ||
		strings.Count(line, `"`)%2 == 1 || strings.HasSuffix(line, "'")
}

// loops reports whether a text ends in many copies of one passage, which the prompt does not have.
func loops(text, prompt string) bool {
	const longestPeriod, fewestCopies, shortest = 1200, 5, 800
	for period := 1; period <= longestPeriod; period++ {
		if span := max(period*fewestCopies, shortest); span <= len(text) {
			if tail := text[len(text)-span:]; tail[period:] == tail[:span-period] {
				return !strings.Contains(prompt, tail[:span/2])
			}
		}
	}
	return false
}
