package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/run"
)

const (
	wideWidth, wideHeight = 120, 25
	sideWidth             = 46
)

// arrangement is the rows of each pane, rules included. A pane with none is not shown.
type arrangement struct {
	wide bool
	// main is the width of the table and the evidence.
	main                            int
	stages, table, evidence, output int
}

func (r *runScreen) arrange(width, height int) arrangement {
	p := arrangement{main: width}
	rows := len(r.items) + 1
	switch {
	case r.zoomed:
	case width >= wideWidth && height >= wideHeight:
		p.wide, p.main = true, width-sideWidth-1
		p.table = min(rows, height*3/10)
		p.evidence = min(height*3/5-p.table, 15)
	case height < 12 && r.focus == onOutput:
	case height < 12 && r.opened:
		p.evidence = height
	case height < 12:
		p.stages, p.table = 1, height-1
	case r.opened:
		p.evidence = height * 3 / 5
	default:
		p.stages, p.table = 2, min(rows, height*9/20)
	}
	p.output = height - p.stages - p.table - p.evidence
	return p
}

func (r *runScreen) view(l look, width, height int) []string {
	if !r.loaded {
		return []string{l.rule(oneLine(r.id), "", "", width, false)}
	}
	p, t := r.arrange(width, height), timeline{&r.State}
	top := slices.Concat(r.tablePane(l, p.main, p.table), r.evidencePane(l, p.main, p.evidence))
	if p.wide {
		top = l.beside(t.sidePane(l, len(top)), sideWidth, top)
	}
	stages := []string{l.rule("Stages", t.round(l), t.sandbox(l), width, false), t.strip(l, width)}
	return slices.Concat(stages[2-p.stages:], top, r.outputPane(l, width, p.output))
}

// header drops its least important facts first when the window is narrow.
func (r *runScreen) header(l look, width int) string {
	s := r.State
	left, right := " "+l.Strong.Render(l.clip(oneLine(cmp.Or(s.Contract.Title, s.ID)), width/2)), l.badge(r.summary, l.spinner())
	if s.Replay {
		right = l.Model.Reverse(true).Render(" REPLAY ") + " " + right
	}
	worked, usage := s.Worked(), s.Usage()
	if stage, ok := (timeline{&s}).running(); ok {
		worked += time.Since(stage.At) - stage.Took
	}
	add := func(side *string, fact string) {
		if ansi.StringWidth(fact) > 0 && ansi.StringWidth(left+right+fact)+5 <= width {
			*side += "  " + fact
		}
	}
	add(&right, duration(worked))
	add(&left, l.Model.Render(oneLine(s.Model)))
	if usage.Calls > 0 {
		add(&right, l.Muted.Render(thousands(usage.PromptTokens+usage.OutputTokens)+" tokens"))
	}
	add(&left, l.Muted.Render(fmt.Sprintf("spec %.6s", oneLine(s.Contract.Hash))))
	add(&left, l.Muted.Render(oneLine(s.Branch)))
	if s.Replay {
		add(&left, l.Model.Render("recorded replies, real tests"))
	}
	return l.spread(left, right+" ", width)
}

func (r *runScreen) outputPane(l look, width, height int) []string {
	if height < 3 {
		return block(nil, height)
	}
	if r.Progress.Phase != "" && r.State.Live && !r.held && r.focus != onOutput {
		return l.reply(r.Progress, width, height)
	}
	var log run.Log
	var note, source string
	if i := r.logIndex(); i >= 0 {
		log = r.State.Logs[i]
		source = l.Muted.Render(fmt.Sprintf("command %d of %d", i+1, len(r.State.Logs)))
		note = l.join(oneLine(log.Label), roundOf(log.Action), l.exit(log, r.State.Live))
	}
	rows := r.output.rows(l, width, height-2)
	switch {
	case r.output.path == "":
		rows[0] = l.Muted.Render(" What each command prints appears here, exactly as printed.")
	case log.Done && r.output.width > 0 && r.output.err == nil && len(r.output.page.Rows) == 0:
		rows[0] = l.Muted.Render(" It printed nothing.")
	}
	return slices.Concat(
		[]string{l.rule("Output", oneLine(log.Command), note, width, r.focus == onOutput)},
		rows,
		[]string{l.rule("", source, r.output.place(l, r.State.Live && !log.Done), width, false)},
	)
}

func roundOf(action run.Action) string {
	if action.Round == 0 {
		return ""
	}
	return fmt.Sprintf("round %d", action.Round)
}

func (l look) exit(log run.Log, live bool) string {
	switch {
	case !log.Done && live:
		return l.spinner() + " running"
	case !log.Done:
		return l.Warn.Render("unfinished")
	case log.ExitCode == 0:
		return l.Good.Render("exit 0")
	}
	return l.Bad.Render(fmt.Sprintf("exit %d", log.ExitCode))
}

var waitingFor = map[string]string{
	"waiting": "Waiting for the model server.",
	"loading": "Loading the model into memory.",
	"reading": "The model is reading the prompt.",
}

// reply shows the end of what a model is writing. Its margin tells it from a command's output.
func (l look) reply(p run.Progress, width, height int) []string {
	tail := p.Reply
	if len(tail) > maxText {
		tail = strings.ToValidUTF8(tail[len(tail)-maxText:], "")
	}
	lines := strings.Split(paragraph(strings.TrimRight(tail, "\n")), "\n")
	rows := wrap(strings.Join(lines[max(len(lines)-height, 0):], "\n"), width-3)
	if tail == "" {
		rows = []string{l.Muted.Render(waitingFor[p.Phase])}
	}
	rows, margin := block(rows[max(len(rows)-(height-2), 0):], height-2), " "+l.Model.Render(l.Glyphs.Divider)+" "
	for i := range rows {
		rows[i] = margin + rows[i]
	}
	var candidate, speed, window string
	if p.Candidates > 1 {
		candidate = fmt.Sprintf("candidate %d of %d", p.Candidate, p.Candidates)
	}
	if p.Tokens > 0 {
		speed = l.join(count(p.Tokens, "token"), fmt.Sprintf("%.0f tokens/s", p.TokensPerSecond))
	}
	if used := p.PromptTokens + p.Tokens; p.Window > 0 {
		window = fmt.Sprintf("window %s %d%%", l.gauge(used, p.Window, 8), used*100/p.Window)
	}
	return slices.Concat(
		[]string{l.rule("Model's reply", l.join(l.Model.Render(oneLine(p.Role)), candidate), l.spinner()+" "+oneLine(p.Phase), width, false)},
		rows,
		[]string{l.rule("", speed, window, width, false)},
	)
}

func (r *runScreen) title(look) string {
	return standing(r.summary) + ": " + ansi.Truncate(oneLine(r.summary.Title), 60, "") + " - assay"
}

// advise says why the run stopped, and what the key that helps is for.
func (d digest) advise(l look, key string) string {
	purpose := purposes[d.advice]
	if d.stopped(run.NeedsRelease) {
		purpose = "to release them"
	}
	return strings.TrimSuffix(oneLine(d.sentence), ".") + ". Press " + l.hint(key, purpose) + "."
}

var purposes = map[run.CommandKind]string{
	run.Resume: "to continue", run.Approve: "to approve", run.Recheck: "for a shell in the worktree", run.Merge: "to merge",
	run.FixSpec: "to fix the spec", run.EditTest: "on its row to edit the test", run.Escalate: "to escalate", run.Retry: "to retry",
}
