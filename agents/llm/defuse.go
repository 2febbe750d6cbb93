package llm

import (
	"regexp"
	"strings"
	"sync"
)

// fuse goes after the first bracket of a control token, so that a tokenizer
// reads the token as text. It is visible, because models copy what they can see.
const fuse = "¦"

// controlToken matches the turn markers of common model families, with any
// number of fuses already in them.
var controlToken = sync.OnceValue(func() *regexp.Regexp {
	const (
		word    = `[^\s<>\[\]|｜` + fuse + `]{1,40}`
		piped   = `[|｜]` + word + `[|｜]?|` + word + `[|｜]`
		named   = `/?(?:s|bos|eos|sop|eop|SYS|think|endoftext|tool_call|tool_response|(?:start|end)_of_\w+|(?:SPECIAL|extra_id)_\d+|seed:\w+)`
		squared = `/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS|THINK|gMASK|img-\d+)`
	)
	return regexp.MustCompile(`<(?:` + fuse + `)*(?:` + piped + `|` + named + `)>|\[(?:` + fuse + `)*` + squared + `\]`)
})

// defuse stops text from forging a turn. restore(defuse(text)) is text.
func defuse(text string) string {
	return controlToken().ReplaceAllStringFunc(text, func(token string) string {
		return token[:1] + fuse + token[1:]
	})
}

func restore(text string) string {
	if !strings.Contains(text, fuse) {
		return text
	}
	return controlToken().ReplaceAllStringFunc(text, func(token string) string {
		return token[:1] + strings.TrimPrefix(token[1:], fuse)
	})
}
