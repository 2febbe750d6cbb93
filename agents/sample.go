package agents

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/agents/edit"
	"assay/agents/llm"
	"assay/agents/locate"
	"assay/pipeline/lang"
)

const (
	mostRedBytes = 500
	// shortFunction is the number of lines up to which writing it all again is the first thing to try.
	shortFunction = 15
	// Samples differ in what they set out to do. The code is written cooler, since most of it is copied.
	intentWarmth, codeWarmth = 0.8, 0.4
)

// runnersFrame is a line of a stack trace that is about the runtime or the test runner.
var runnersFrame = regexp.MustCompile(`(?m)^(?:\[signal |goroutine |created by |testing\.|runtime\.|panic\(|.*(?: \+0x|/src/runtime/|node:internal|node_modules/)).*\n?`)

// sample has the model say what is to be done and then do it, in one reply that code steers from part to part.
func (t *Team) sample(ctx context.Context, seat Seat, work *workspace, place locate.Place, faults []string) (edit.Edit, error) {
	implementer, order := t.roles[Implementer], work.order
	code := excerptOf(work.Brief, place, wordsOf(work.Contract), strings.Join(faults, "\n"))
	tag := string(lang.LanguageOf(place.File))
	r := steered{ctx: ctx, seat: seat, fence: "\n```" + tag + "\n", question: question{role: implementer, sample: order.Candidate, parts: []part{
		contractPart(work.Contract.Slice(order.Step.Criteria), seat.Model),
		{needs: theGuidance, most: share(seat.Model, 32), fill: func(room int) string { return t.guidance.render([]string{place.File}, room) }},
		fixed("This code in " + place.File + " must change:\n" + fence(tag, code.values+code.text())),
		fixed(titled("It fails with:", clipMiddle(runnersFrame.ReplaceAllString(strings.Join(faults[:min(len(faults), 1)], ""), ""), mostRedBytes))),
		fixed(implementer.sections[focusSection]),
	}}}
	forms := []func(excerpt) edit.Edit{r.replacement}
	if code.body > 0 && len(code.lines) <= shortFunction {
		forms = []func(excerpt) edit.Edit{r.rewrite, r.guard, r.replacement}
	} else if code.body > 0 {
		forms = append(forms, r.guard, r.rewrite)
	}
	r.intent()
	change := forms[order.Candidate%len(forms)](code)
	if r.err != nil {
		return change, r.err
	}
	if change.Line == 0 {
		change.Name = place.Name
	}
	if _, err := work.edit(place.File, []edit.Edit{change}); err != nil {
		return change, fmt.Errorf("%w from the %s: %s: %w", ErrUnusable, Implementer, place.File, err)
	}
	return change, nil
}

// steered is a reply that is written in parts, each begun by code. The first error ends it.
type steered struct {
	ctx      context.Context
	seat     Seat
	question question
	// fence opens a block of code.
	fence string
	err   error
}

func (s *steered) next(lead string, tokens int, stop ...string) (text string) {
	if s.err != nil {
		return ""
	}
	s.question.prefill, s.question.replyTokens, s.question.stop = s.question.prefill+lead, tokens, append(stop, "\n```")
	text, s.err = ask(s.ctx, s.seat, s.question, func(answer llm.Reply) (string, error) {
		if answer.Capped && !slices.Contains(stop, "\n") {
			return "", errors.New("the code stops half way")
		}
		return answer.Text, nil
	})
	s.question.prefill += text
	return text
}

// intent keeps the whole sentences of one line on what to do.
func (s *steered) intent() {
	s.question.temperature = intentWarmth
	s.next("To fix it, we need to", 60, "\n")
	if end := strings.LastIndex(s.question.prefill+" ", ". "); end > 0 {
		s.question.prefill = s.question.prefill[:end+1]
	}
	s.question.temperature = codeWarmth
}

// rewrite has the function written again, and ends the reply where the function ends.
func (s *steered) rewrite(code excerpt) edit.Edit {
	head := joinLines(code.lines[:code.body])
	margin := len(head) - len(strings.TrimLeft(head, " \t"))
	end := func(text string) int {
		offset := 0
		for line := range strings.Lines(text) {
			if rest := strings.TrimLeft(line, " \t"); len(line)-len(rest) <= margin && strings.TrimSpace(rest) != "" && strings.HasSuffix(line, "\n") {
				if rest[0] == '}' {
					return offset + len(line)
				}
				return offset
			}
			offset += len(line)
		}
		return -1
	}
	s.question.complete = func(text string) bool { return end(text) >= 0 }
	body := s.next("\n\nHere is the fixed code:"+s.fence+head, 150+llm.EstimateTokens(code.text())) + "\n"
	if at := end(body); at >= 0 {
		body = body[:at]
	}
	return edit.Edit{Kind: edit.Write, Text: head + body}
}

// guard has a condition put before the function's first statement.
func (s *steered) guard(code excerpt) edit.Edit {
	first := code.lines[code.body]
	lead := first.text[:len(first.text)-len(strings.TrimLeft(first.text, " \t"))] + "if"
	added := lead + s.next("\n\nAdd this check at the start of the function:"+s.fence+lead, 120, "\n\n")
	// A model may go on to copy what follows.
	added, _, _ = strings.Cut(added+"\n", first.text)
	return edit.Edit{Kind: edit.Replace, Line: first.number, Old: first.text, Text: added + first.text}
}

// replacement has the model choose some lines before it changes them.
func (s *steered) replacement(code excerpt) edit.Edit {
	old := s.next("\n\nReplace this line:"+s.fence, 120)
	if s.err == nil && (oneLine(old) == "" || !strings.Contains(oneLine(code.text()), oneLine(old))) {
		s.err = fmt.Errorf("%w from the %s: the text to replace is not in the code", ErrUnusable, Implementer)
	}
	return edit.Edit{Kind: edit.Replace, Old: old + "\n", Text: s.next("\n```\nwith:"+s.fence, 200) + "\n"}
}
