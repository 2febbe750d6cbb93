package ui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/run"
	"assay/ui/report"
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
	case r.zoomed, len(r.items) == 0:
	case width >= wideWidth && height >= wideHeight:
		p.wide, p.main = true, width-sideWidth-1
		p.table = min(rows, height*3/10)
		p.evidence = min(height*3/5-p.table, 15)
		if r.stopped(run.NeedsApproval) || r.stopped(run.NeedsRelease) {
			p.table = min(rows, height/2)
			p.evidence = min(height*4/5-p.table, 20)
		}
	case height < 12 && r.focus == onOutput:
	case height < 12 && r.opened:
		p.evidence = height
	case height < 12:
		p.stages, p.table = 1, height-1
	case r.stopped(run.NeedsRelease) && r.focus != onOutput:
		p.table = min(rows, height/3)
		p.evidence = height - p.table
	case r.stopped(run.NeedsApproval) && r.focus != onOutput && !r.opened:
		p.table = min(rows, height)
		if p.evidence = height - p.table; p.evidence < 3 {
			p.table, p.evidence = height, 0
		}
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
	p, t := r.arrange(width, height), r.timeline()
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
	if s.Contract.Hash == "" {
		s.Contract.Title = "Run " + s.ID
	}
	left, right := " "+l.Strong.Render(l.clip(oneLine(cmp.Or(s.Contract.Title, s.ID)), width/2)), l.badge(r.summary, l.spinner())
	if s.Replay {
		right = l.Model.Reverse(true).Render(" REPLAY ") + " " + right
	}
	worked, usage := s.Worked(), s.Usage()
	if stage, ok := r.timeline().running(); ok {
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
	log, title := r.output.Log, "Output"
	var detail, note, source string
	switch at := slices.IndexFunc(r.State.Logs, func(other run.Log) bool { return other.Path == log.Path }); {
	case log.IsTranscript():
		title = "Transcript"
		detail, note, source = r.transcriptFrame(l)
	case at >= 0:
		detail, source = oneLine(log.Command), l.Muted.Render(fmt.Sprintf("output %d of %d", at+1, len(r.State.Logs)))
		note = l.join(oneLine(report.RanOn(log)), roundOf(log.Action), l.exit(log, r.State.Live))
	}
	rows := r.output.rows(l, width, height-2)
	switch {
	case log.Path == "":
		rows[0] = l.Muted.Render(" What each model does, and what each command prints, appears here.")
	case log.Done && !log.IsTranscript() && r.output.width > 0 && r.output.err == nil && len(r.output.page.Rows) == 0:
		rows[0] = l.Muted.Render(" It printed nothing.")
	}
	return slices.Concat(
		[]string{l.rule(title, detail, note, width, r.focus == onOutput)},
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
	case log.ExitCode != 0 && report.MeantToFail(log):
		return l.Muted.Render("fails, as it should")
	case log.ExitCode == 0:
		return l.Good.Render("exit 0")
	}
	return l.Bad.Render(fmt.Sprintf("exit %d", log.ExitCode))
}

func (r *runScreen) title(look) string {
	return standing(r.summary) + ": " + ansi.Truncate(oneLine(r.summary.Title), 60, "") + " - assay"
}
