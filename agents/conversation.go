package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/reply"
)

// conversation is the implementer's loop. It only appends, so that a server
// reads nothing twice, until the window is full or tools prove useless.
type conversation struct {
	team    *Team
	seat    Seat
	work    *workspace
	library library
	request llm.Request
	// faults are those of the code as it stands.
	faults []string
	// wasted counts the turns in a row that did nothing, and problem says why the latest did not.
	wasted  int
	problem string
}

const (
	// mostWasted turns in a row end the use of tools, and one more ends the conversation.
	mostWasted = 2
	// A strong model may copy a long function to change it. A weak one would go on to copy the file.
	mostCopied, mostCopiedByWeak = 200, 40
)

const leaveWrongTests = "If a test itself contradicts the spec, leave it failing and say that you are done."

// hold goes on until the work is done or declined, the model repeats itself, or the turns are spent.
func (c *conversation) hold(ctx context.Context) error {
	budget := BudgetFor(c.seat.Model)
	if err := c.open(budget.Tools, budget.Turns, ""); err != nil {
		return err
	}
	var previous llm.Reply
	for left := budget.Turns - 1; left >= 0; left-- {
		answer, stopped, err := c.next(ctx, budget)
		if errors.Is(err, llm.ErrTools) {
			if err := c.open(false, left, ""); err != nil {
				return err
			}
			continue
		} else if err != nil {
			return fmt.Errorf("ask the %s: %w", Implementer, err)
		}
		if left < budget.Turns-1 && answer.Text == previous.Text && slices.Equal(answer.Calls, previous.Calls) {
			break
		}
		previous = answer
		turn, over, err := c.act(answer, stopped)
		if over || err != nil {
			return err
		}
		if c.wasted > mostWasted {
			break
		}
		if err := c.append(turn, left); err != nil {
			return err
		}
	}
	if c.work.edits == 0 {
		return fmt.Errorf("%w from the %s: %s", ErrUnusable, Implementer, cmp.Or(c.problem, fmt.Sprintf("it made no edit in %d turns", budget.Turns)))
	}
	return nil
}

// open begins the conversation, or begins it again from the code as it stands and what the last turn found.
func (c *conversation) open(tools bool, turns int, news string) (err error) {
	q := c.team.openingQuestion(c.seat, c.work, c.faults, c.library.shown, tools)
	q.parts = append(q.parts, fixed(titled("Your last actions gave:", clip(news, share(c.seat.Model, 12)))))
	if turns > 1 {
		q.parts = append(q.parts, fixed(fmt.Sprintf("You have %d turns.", turns)))
	}
	q.tries = 1
	if c.request, err = q.request(c.seat); err != nil {
		return fmt.Errorf("ask the %s: %w", Implementer, err)
	}
	return nil
}

// next gets a reply, and says why if it was stopped before its end.
func (c *conversation) next(ctx context.Context, budget Budget) (answer llm.Reply, stopped string, err error) {
	shown, copied := c.request.Text(), mostCopiedByWeak
	if budget.Strong {
		copied = mostCopied
	}
	c.request.Complete = func(text string) bool {
		// A strong model's prose may be thinking that no tag opened, and its code then a draft.
		return reply.Copies(text, shown, copied) != "" || !budget.Strong && reply.Rambles(text)
	}
	answer, err = chat(ctx, c.seat, c.request)
	return answer, cmp.Or(reply.Copies(answer.Text, shown, copied), whyCapped(answer)), err
}

// act does what a reply asks, and measures any edit.
func (c *conversation) act(answer llm.Reply, stopped string) (turn llm.Turn, over bool, err error) {
	actions := each(answer.Calls, reply.Call)
	if len(actions) == 0 {
		actions = reply.Actions(answer.Text, c.work.known(), stopped != "")
	}
	done := deeds{work: c.work, library: &c.library}
	if err := done.perform(actions, len(answer.Calls) == 0); err != nil {
		return turn, true, err
	}
	if done.edited {
		if c.faults, err = c.work.order.Bench.Try(c.work.files); err != nil {
			return turn, true, err
		}
	}
	passing := c.work.edits > 0 && len(c.faults) == 0
	// With tools, edits come one by one, so only the model knows when it has sent them all.
	finished := done.edited && !done.asked && !done.noted && len(answer.Calls) == 0 && (len(c.work.unchanged()) == 0 || !BudgetFor(c.seat.Model).Strong)
	insists := done.finished && !done.edited && !done.asked && (c.work.edits > 0 || len(c.work.order.BrokenTests) > 0)
	if len(done.refusals) == 0 && (insists || passing && (done.finished || finished || len(actions) == 0 && stopped == "")) {
		return turn, true, nil
	}
	verdict := c.verdict(done, stopped, len(actions))
	if c.wasted++; done.edited || done.asked {
		c.wasted = 0
	} else {
		c.problem = cmp.Or(stopped, strings.Join(done.refusals, "; "), "it holds no edit for "+strings.Join(c.work.order.Step.Files, ", "))
	}
	turn = llm.Turn{Text: answer.Text, Calls: answer.Calls, Results: append(done.results, verdict)}
	if stopped != "" && !done.edited {
		turn.Text = clip(answer.Text, retryTokens)
	}
	return turn, false, nil
}

// verdict is what code has to say after the results of a reply's actions.
func (c *conversation) verdict(done deeds, stopped string, actions int) string {
	var said []string
	switch {
	case stopped != "":
		said = append(said, "Your reply was stopped: "+stopped+".")
	case actions == 0:
		said = append(said, "That reply does nothing. Use the forms that were asked for, with the file's path.")
	case done.finished && c.work.edits == 0:
		said = append(said, "You are not done: no edit has been applied.")
	}
	switch {
	case !done.edited:
	case len(c.faults) > 0:
		said = append(said, faultText("Failing now:", c.faults, c.seat.Model), "Mend the code. "+leaveWrongTests)
	default:
		said = append(said, "The checks pass.", bullets("Planned, and so far unchanged:", c.work.unchanged()), "Make any edit that is still needed, or say that you are done.")
	}
	return paragraphs(said...)
}

// append adds a turn whose last result is code's verdict.
func (c *conversation) append(turn llm.Turn, left int) error {
	last := len(turn.Results) - 1
	// A new opening shows what was read, and what fails, by itself.
	news := paragraphs(slices.DeleteFunc(slices.Clone(turn.Results[:last]), func(result string) bool { return strings.HasPrefix(result, "FILE: ") })...)
	hint := ""
	if order := &c.work.order; order.NewHint != nil {
		hint = order.NewHint()
		order.Hint = paragraphs(order.Hint, hint)
	}
	verdict := paragraphs(turn.Results[last], titled("A hint from the user:", hint), fmt.Sprintf("Turns left: %d.", left))
	if turn.Results = turn.Results[:last]; len(turn.Calls) > 0 {
		turn.Results[last-1] = paragraphs(turn.Results[last-1], verdict)
	} else {
		turn.Answer, turn.Results = paragraphs(append(turn.Results, verdict)...), nil
	}
	c.request.Turns = append(slices.Clip(c.request.Turns), turn)
	c.request.Seed++
	tools := len(c.request.Tools) > 0
	if room := free(c.request); room >= window(c.seat.Model)/8 && (!tools || c.wasted < mostWasted) {
		c.request.MaxTokens = min(c.request.MaxTokens, room)
		return nil
	}
	if tools && c.wasted >= mostWasted {
		tools, c.wasted = false, 0
	}
	return c.open(tools, left, news)
}
