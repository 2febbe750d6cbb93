package agents

import (
	"strings"

	"assay/agents/edit"
	"assay/agents/llm"
	"assay/pipeline/lang"
)

const (
	// shortFunction is the number of lines up to which a function may be written again.
	shortFunction = 20
	// Samples must differ. A whole function is written cooler, since most of it is copied.
	warm, cool = 0.8, 0.4
)

// way is one kind of small edit that a weak model is led to write.
type way struct {
	samples int
	// isBlind hides the code after the edit, which the model would otherwise copy.
	isBlind bool
	suits   func(excerpt) bool
	draw    func(s *sampler, nth int) edit.Edit
}

var (
	guardEntry  = way{4, true, func(e excerpt) bool { return e.body > 0 || e.isTable }, (*sampler).guardEntry}
	guardInside = way{mostSeams, true, func(e excerpt) bool { return len(e.seams()) > 0 }, (*sampler).guardInside}
	finishLines = way{10, true, func(e excerpt) bool { return !e.isTable && len(e.gaps()) > 0 }, (*sampler).finish}
	amendLines  = way{4, false, func(excerpt) bool { return true }, (*sampler).amend}
	rewriteAll  = way{2, false, func(e excerpt) bool { return e.body > 0 && len(e.lines) <= shortFunction }, (*sampler).rewrite}
)

// sampler draws edits for one scene.
type sampler struct {
	steered
	scene
	// amended holds the index of a line for each time that it has been amended.
	amended []int
}

func (s *sampler) begin(w way, seed int) {
	s.question, s.err = question{role: s.role, sample: seed, parts: s.parts(s.seat.Model, w.isBlind)}, nil
}

func (s *sampler) fence() string { return "\n```" + string(lang.LanguageOf(s.place.File)) + "\n" }

// quoteAbove begins a reply with the code above a line, and a comment on what is to come.
func (s *sampler) quoteAbove(at int) {
	s.say("Here is the fixed code in " + s.place.File + ":" + s.fence() + joinLines(s.code.lines[:at]) + s.comment(indentOf(s.code.lines[at].text)))
}

// line has one line of code finished. It ends where a comment begins, and is blank if it is no more than that.
func (s *sampler) line(lead string) string {
	comment := lang.TraitsOf(s.place.File).Comment
	stop := []string{"\n"}
	if comment != "" {
		stop = append(stop, " "+comment, "\t"+comment)
	}
	rest := strings.TrimRight(s.next(stretch{lead: lead, tokens: 36, warmth: warm, stop: stop}), " \t") + "\n"
	if lead+rest != "\n" {
		s.say(rest)
	}
	return lead + rest
}

// rewrite has the model say what is to be done, and then write the function again.
func (s *sampler) rewrite(int) edit.Edit {
	intent := s.next(stretch{lead: "To fix it, we need to", tokens: 50, warmth: warm, stop: []string{"\n", ". "}})
	s.say(strings.TrimSuffix(intent, ".") + ".")
	head := joinLines(s.code.lines[:s.code.body])
	end := func(text string) int {
		offset := 0
		for line := range strings.Lines(text) {
			if strings.TrimSpace(line) != "" && len(indentOf(line)) <= len(indentOf(head)) {
				return offset
			}
			offset += len(line)
		}
		return -1
	}
	body := s.next(stretch{
		lead: "\n\nHere is the fixed code:" + s.fence() + head, tokens: 80 + llm.EstimateTokens(s.code.text()), warmth: cool,
		complete: func(text string) bool { return end(text) >= 0 },
	})
	if at := end(body); at >= 0 {
		body = body[:at]
	}
	old := joinLines(s.code.lines[s.code.body:])
	if at := end(old); at > 0 {
		old = old[:at]
	}
	return edit.Edit{Kind: edit.Replace, Line: s.code.lines[s.code.body].number, Old: old, Text: strings.TrimRight(body, " \t\n") + "\n"}
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
