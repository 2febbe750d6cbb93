package models

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/pipeline/run"
)

// transcript writes one role's work for a person, as it happens. Every line of
// foreign text has a margin, so none can pass for a heading. The record of a run
// does not rest on it, so a failed write is ignored.
type transcript struct {
	to   io.WriteCloser
	role string
	// opening is what the role was last shown.
	opening string
	// thought and said are as much of the reply under way as has been written.
	thought, said string
	// margin is that of the line under way, or "" between lines.
	margin string
}

// write adds text behind a margin. It goes on with a line that has the same one.
func (t *transcript) write(margin, text string) {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if t.margin != margin {
			if t.margin != "" {
				out.WriteString("\n")
			}
			out.WriteString(margin)
		}
		out.WriteString(line)
		if t.margin = margin; strings.HasSuffix(line, "\n") {
			t.margin = ""
		}
	}
	_, _ = io.WriteString(t.to, out.String())
}

func (t *transcript) lines(margin, text string) { t.write(margin, strings.TrimRight(text, "\n")+"\n") }

func (t *transcript) heading(text string) { t.lines(run.MarginHeading, text) }

// ask writes what is new to the role in a request. who names it, with its candidate.
func (t *transcript) ask(who string, request llm.Request) {
	opening := request.System + "\n\n" + request.User
	if opening != t.opening || len(request.Turns) == 0 {
		t.show(who, opening)
	}
	if n := len(request.Turns); n > 0 {
		t.tell(request.Turns[n-1])
	}
	t.heading(fmt.Sprintf("%s replies (turn %d)", who, len(request.Turns)+1))
	t.write(run.MarginSaid, request.Prefill)
	t.thought, t.said = "", ""
}

// show leaves out the lines with which the last opening began too.
func (t *transcript) show(who, opening string) {
	before, now, same := strings.Split(t.opening, "\n"), strings.Split(opening, "\n"), 0
	for t.opening != "" && same < min(len(before), len(now)) && before[same] == now[same] {
		same++
	}
	switch t.opening = opening; same {
	case len(now):
		t.heading(who + " is shown the same again")
		return
	case 0:
		t.heading(who + " is shown")
	default:
		t.heading(fmt.Sprintf("%s is shown the first %d lines again, and then", who, same))
	}
	t.lines(run.MarginShown, strings.Join(now[same:], "\n"))
}

func (t *transcript) tell(turn llm.Turn) {
	for i, call := range turn.Calls {
		t.heading("Result of " + strings.Join(strings.Fields(call.Name), " "))
		t.lines(run.MarginShown, turn.Results[i])
	}
	if len(turn.Calls) == 0 {
		t.heading("assay answers")
		t.lines(run.MarginShown, turn.Answer)
	}
}

// hear writes what a reply has gained.
func (t *transcript) hear(thought, said string) {
	if more, ok := strings.CutPrefix(thought, t.thought); ok && more != "" {
		if t.thought == "" {
			t.heading("It thinks")
		}
		t.write(run.MarginThought, more)
		t.thought = thought
	}
	if more, ok := strings.CutPrefix(said, t.said); ok && more != "" {
		if t.said == "" && t.thought != "" {
			t.heading("It says")
		}
		t.write(run.MarginSaid, more)
		t.said = said
	}
}

// end finishes a reply. What was streamed may prove to have been thinking, and is then followed by the real text.
func (t *transcript) end(reply llm.Reply, err error) {
	if t.hear(reply.Thinking, reply.Text); err == nil && !strings.HasPrefix(t.said, reply.Text) {
		t.heading("Its reply, as assay read it")
		t.write(run.MarginSaid, reply.Text)
	}
	if t.margin != "" {
		t.write(t.margin, "\n")
	}
	for _, call := range reply.Calls {
		t.lines(run.MarginSaid, describeCall(call))
	}
	switch {
	case err != nil:
		t.lines(run.MarginNote, "The call ended early: "+err.Error())
	case reply.Capped:
		t.lines(run.MarginNote, fmt.Sprintf("The reply was cut at its limit, after %d tokens.", reply.OutputTokens))
	}
}

// describeCall gives each argument its own lines, so that code reads as code.
func describeCall(call llm.ToolCall) string {
	var arguments map[string]json.RawMessage
	if json.Unmarshal([]byte(call.Arguments), &arguments) != nil {
		return call.Name + " " + call.Arguments
	}
	head, blocks := call.Name, ""
	// Backwards, a path comes first, and old text before new.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(arguments))) {
		var text string
		_ = json.Unmarshal(arguments[name], &text) // Any other value is shown as its JSON.
		if text = cmp.Or(text, string(arguments[name])); strings.Contains(text, "\n") {
			blocks += "\n" + name + ":\n  " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  ")
		} else {
			head += "  " + name + ": " + text
		}
	}
	return head + blocks
}
