package agents

import (
	"fmt"
	"slices"
	"strings"

	"assay/agents/llm"
)

// system is the same for every role, so that a server's prompt cache survives a change of role.
const system = "You are a careful programmer."

const (
	defaultWindow = 4096
	// turnTokens is left for the chat template, and retryTokens for the note on a refused reply.
	turnTokens  = 48
	retryTokens = 256
	// bytesPerToken is a first guess; every prompt is then measured.
	bytesPerToken = 3
)

// part is a passage of a prompt: fixed text, or text that fill makes to fit.
type part struct {
	needs access
	text  string
	fill  func(room int) string
	// most caps a filled part however large the window is, since reading is slow.
	most int
	// rank orders filled parts: the lowest has first call on the room.
	rank int
	// unread is what the part leaves out of the spec, and a role may ask for.
	unread []passage
}

func fixed(text string) part { return part{text: text} }

func window(m llm.Model) int {
	if m.Window > 0 {
		return m.Window
	}
	return defaultWindow
}

// share is a part of a model's window, in bytes.
func share(m llm.Model, parts int) int { return window(m) * bytesPerToken / parts }

// compose joins the parts that the grant allows within a number of tokens.
// Fixed parts are never shortened: when they do not fit, it is an error.
func compose(parts []part, g grant, tokens int) (string, error) {
	parts = slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return !g.reads(p.needs) })
	room := max(tokens, 0) * bytesPerToken
	if llm.EstimateTokens(paragraphs(each(parts, func(p part) string { return p.text })...)) > tokens {
		room = 0
	}
	for ; ; room = room * 3 / 4 {
		text := layOut(parts, room)
		need := llm.EstimateTokens(text)
		if need <= tokens {
			return text, nil
		}
		if room == 0 {
			return "", fmt.Errorf("%w: %w: the prompt needs about %d tokens and has room for %d; split the spec or use a larger window",
				ErrUnusable, llm.ErrOverflow, need, max(tokens, 0))
		}
	}
}

func layOut(parts []part, room int) string {
	texts := make([]string, len(parts))
	var filled []int
	for i, p := range parts {
		texts[i] = p.text
		room -= len(p.text)
		if p.fill != nil {
			filled = append(filled, i)
		}
	}
	slices.SortStableFunc(filled, func(a, b int) int { return parts[a].rank - parts[b].rank })
	for n, i := range filled {
		share := max(room, 0)
		if n < len(filled)-1 {
			share = share * 3 / 4
		}
		texts[i] = parts[i].fill(min(share, parts[i].most))
		room -= len(texts[i])
	}
	return paragraphs(texts...)
}

// piece is a passage that is shown whole or named as left out.
type piece struct{ name, text string }

// pack shows the pieces that fit, in order, and names the others.
func pack(pieces []piece, room int) string {
	var shown, left []string
	for _, p := range pieces {
		if len(p.text) > room {
			left = append(left, p.name)
			continue
		}
		shown = append(shown, p.text)
		room -= len(p.text)
	}
	const named = 12
	if len(left) > named {
		left = append(left[:named], fmt.Sprintf("%d more", len(left)-named))
	}
	if len(left) > 0 {
		shown = append(shown, "(Not shown, for lack of room: "+strings.Join(left, ", ")+")")
	}
	return paragraphs(shown...)
}

// clip shortens text, at a line's end where it can, and says that it did.
func clip(text string, room int) string {
	if len(text) <= room {
		return text
	}
	kept := text[:max(room, 0)]
	if end := strings.LastIndexByte(kept, '\n'); end > room/2 {
		kept = kept[:end]
	}
	return strings.ToValidUTF8(kept, "") + "\n(The rest is not shown, for lack of room.)"
}

// fence puts text in a code fence that nothing in the text can close.
func fence(tag, text string) string {
	marks := "```"
	for strings.Contains(text, marks) {
		marks += "`"
	}
	return marks + tag + "\n" + strings.TrimRight(text, "\n") + "\n" + marks
}

func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}

// titled is text under a title, or nothing when there is no text.
func titled(title, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return title + "\n" + text
}

func bullets(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return title + "\n- " + strings.Join(items, "\n- ")
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// distinct drops empty and repeated strings, and keeps the order.
func distinct(items []string) []string {
	seen := map[string]bool{"": true}
	var kept []string
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}
