package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/run"
)

var (
	openingStages = []run.Stage{run.StageBaseline, run.StagePlan, run.StageChecks}
	roundStages   = []run.Stage{run.StageImplement, run.StageTest, run.StageReview}
	verifyStages  = []run.Stage{run.StageBaseline, run.StageChecks, run.StageTest}
)

// timeline draws the stages that a run has been through.
type timeline struct {
	state *run.State
	// passed mutes the failures that the run went on to mend.
	passed bool
}

// cell sums up some runs of a stage. Its mark is that of the last.
type cell struct {
	mark   string
	took   time.Duration
	tokens int
	begun  bool
}

func (t timeline) running() (run.StageRun, bool) {
	stages := t.state.Stages
	if n := len(stages); n > 0 && t.state.Live && stages[n-1].Ending == nil {
		return stages[n-1], true
	}
	return run.StageRun{}, false
}

func (t timeline) cell(l look, match func(run.Action) bool) cell {
	c := cell{mark: l.Muted.Render(l.Glyphs.Pending)}
	planned := t.lastPlan()
	for i, stage := range t.state.Stages {
		if !match(stage.Action) || i < planned && slices.Contains(roundStages, stage.Stage) {
			continue
		}
		switch ending := stage.Ending; {
		case ending == nil && t.state.Live && i == len(t.state.Stages)-1:
			c.mark, stage.Took = l.spinner(), time.Since(stage.At)
		case ending == nil:
			c.mark = l.Warn.Render(l.Glyphs.Attention)
		case ending.Fallback != "":
			c.mark = l.Warn.Render(l.Glyphs.Partial)
		case ending.Failed && t.passed:
			c.mark = l.Muted.Render(l.Glyphs.Skipped)
		case ending.Failed:
			c.mark = l.Bad.Render(l.Glyphs.Fail)
		default:
			c.mark = l.Good.Render(l.Glyphs.Pass)
		}
		c.begun, c.took, c.tokens = true, c.took+stage.Took, c.tokens+stage.Usage.PromptTokens+stage.Usage.OutputTokens
	}
	return c
}

func (c cell) cost(l look) string {
	switch {
	case !c.begun:
		return ""
	case c.tokens == 0:
		return duration(c.took)
	}
	return duration(c.took) + " " + l.Muted.Render(thousands(c.tokens))
}

// stages lists what this run does, in order.
func (t timeline) stages() []run.Stage {
	if !t.state.WritesCode() {
		return verifyStages
	}
	stages := slices.Concat(openingStages, roundStages, []run.Stage{run.StageDocument})
	if slices.ContainsFunc(t.state.Stages, func(s run.StageRun) bool { return s.Stage == run.StageMerge }) {
		stages = append(stages, run.StageMerge)
	}
	return stages
}

var shortNames = strings.NewReplacer(string(run.StageBaseline), "base", string(run.StageDocument), "docs")

// strip is the stages on one row. Where their names do not all fit, only the latest has one.
func (t timeline) strip(l look, width int) string {
	var full, brief string
	for _, stage := range t.stages() {
		c, name := t.cell(l, func(a run.Action) bool { return a.Stage == stage }), shortNames.Replace(string(stage))
		brief += " " + c.mark
		if n := len(t.state.Stages); n > 0 && t.state.Stages[n-1].Stage == stage {
			name += " " + l.Muted.Render(duration(c.took))
			brief += " " + name
		} else if !c.begun {
			name = l.Muted.Render(name)
		}
		full += " " + c.mark + " " + name + " "
	}
	if ansi.StringWidth(full) > width {
		return brief
	}
	return full
}

// round says which step and round the run reached last.
func (t timeline) round(l look) string {
	work := t.state.Work
	for _, stage := range slices.Backward(t.state.Stages) {
		if stage.Round == 0 || stage.Step >= len(work) {
			continue
		}
		step := ""
		if len(work) > 1 {
			step = fmt.Sprintf("step %d/%d", stage.Step+1, len(work))
		}
		return l.join(step, fmt.Sprintf("round %d/%d", stage.Round, max(work[stage.Step].Limit, stage.Round)))
	}
	return ""
}

// grid is the stages with a row for each round. The earliest rounds give way when it is too tall.
func (t timeline) grid(l look, height int) []string {
	var before, after []string
	for _, stage := range t.stages() {
		if t.state.WritesCode() && slices.Contains(roundStages, stage) {
			continue
		}
		c := t.cell(l, func(a run.Action) bool { return a.Stage == stage })
		row := " " + c.mark + " " + l.fit(string(stage), 11) + c.cost(l)
		if slices.Contains(openingStages, stage) {
			before = append(before, row)
		} else {
			after = append(after, row)
		}
	}
	if !t.state.WritesCode() {
		return slices.Concat(before, after)
	}
	rounds := t.rounds()
	before = append(before, l.Muted.Render("   round implement    test    review"))
	for _, round := range rounds[max(len(rounds)-max(height-len(before)-len(after), 1), 0):] {
		label := fmt.Sprint(round.Round)
		if len(t.state.Work) > 1 {
			label = fmt.Sprintf("%d.%d", round.Step+1, round.Round)
		}
		row := "   " + l.fit(label, 6)
		for i, stage := range roundStages {
			round.Stage = stage
			c := t.cell(l, func(a run.Action) bool { return a == round })
			row += l.fit(c.mark+" "+c.cost(l), []int{13, 8, 13}[i])
		}
		before = append(before, row)
	}
	return slices.Concat(before, after)
}

// lastPlan is where the stages of the current plan begin. Each plan counts its rounds afresh.
func (t timeline) lastPlan() int {
	for i, stage := range slices.Backward(t.state.Stages) {
		if stage.Stage == run.StagePlan {
			return i
		}
	}
	return 0
}

func (t timeline) rounds() []run.Action {
	var rounds []run.Action
	seen := map[run.Action]bool{}
	for _, stage := range t.state.Stages[t.lastPlan():] {
		if round := (run.Action{Step: stage.Step, Round: stage.Round}); stage.Round > 0 && !seen[round] {
			rounds, seen[round] = append(rounds, round), true
		}
	}
	return rounds
}

// sidePane is the grid, and under it the files that changed or are planned to.
func (t timeline) sidePane(l look, height int) []string {
	rows := slices.Concat([]string{l.rule("Stages", "", t.sandbox(l), sideWidth, false)}, t.grid(l, height-4))
	var files []string
	title := "Changed files"
	if best := t.state.Best; best != nil {
		files = best.Trial.Changed
	} else if plan := t.state.Plan; plan != nil {
		title, files = "Planned files", plan.Files()
	}
	if len(files) > 0 {
		rows = append(rows, l.rule(title, "", l.Muted.Render(fmt.Sprint(len(files))), sideWidth, false))
	}
	for _, file := range files[:min(len(files), height)] {
		rows = append(rows, " "+oneLine(file))
	}
	return block(rows, height)
}

func (t timeline) sandbox(l look) string {
	switch level := t.state.Sandbox.Level; level {
	case "":
		return ""
	case "none", "off":
		return l.Warn.Render("no sandbox")
	default:
		return l.Muted.Render("sandbox " + oneLine(level))
	}
}
