package eval

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// Outcome says in a few words what became of a trial.
func (r Result) Outcome() string {
	switch {
	case r.WrongClaim():
		return "WRONG CLAIM"
	case r.Correct && r.Impossible:
		return "rightly gave up"
	case r.Correct && r.Claimed:
		return "correct"
	case r.Correct:
		return "correct, not claimed"
	case r.TimedOut:
		return "timed out"
	}
	return "not solved"
}

// Line is a result as one line of progress.
func (r Result) Line() string {
	return fmt.Sprintf("%s, seed %d: %s in %.1f s", r.Task, r.Seed, r.Outcome(), r.Seconds)
}

// Table shows each contender's trials and its cost by stage, then the totals of all.
func Table(results []Result) string {
	var text strings.Builder
	for _, group := range ByContender(results) {
		fmt.Fprintf(&text, "%s\n\n", group[0].Contender)
		writeTrials(&text, group)
		writeStages(&text, summarize(group).Usage)
	}
	writeTotals(&text, Summarize(results))
	return text.String()
}

func writeTrials(text *strings.Builder, results []Result) {
	rows := []string{"task\tseed\tresult\tseconds\tcalls\ttokens in\ttokens out"}
	for _, r := range results {
		rows = append(rows, fmt.Sprintf("%s\t%d\t%s\t%.1f\t%s", r.Task, r.Seed, r.Outcome(), r.Seconds, r.Usage.cells()))
	}
	align(text, rows)
	text.WriteString("\n")
}

func writeStages(text *strings.Builder, usage Usage) {
	if len(usage.Stages) == 0 {
		return
	}
	rows := []string{"stage\tseconds\tcalls\ttokens in\ttokens out"}
	for _, s := range usage.Stages {
		rows = append(rows, fmt.Sprintf("%s\t%.1f\t%s", s.Stage, s.Seconds, s.cells()))
	}
	align(text, rows)
	text.WriteString("\n")
}

func writeTotals(text *strings.Builder, summaries []Summary) {
	rows := []string{"correct\twrong claims\tseconds\tcorrect an hour\tcontender"}
	for _, s := range summaries {
		rows = append(rows, fmt.Sprintf("%d of %d\t%d of %d\t%.0f\t%.1f\t%s", s.Correct, s.Trials, s.WrongClaims, s.Claimed, s.Seconds, s.CorrectAnHour(), s.Contender))
	}
	align(text, rows)
}

// Table shows the comparison task by task, then in all, with what it supports.
func (c Comparison) Table() string {
	var text strings.Builder
	rows := []string{"task\tA correct\tB correct\tA seconds\tB seconds\tbetter"}
	for _, p := range c.Tasks {
		better := "-"
		if d := p.difference(); d > 0 {
			better = "B"
		} else if d < 0 {
			better = "A"
		}
		rows = append(rows, fmt.Sprintf("%s\t%d of %d\t%d of %d\t%.1f\t%.1f\t%s", p.Task, p.A.Correct, p.A.Trials, p.B.Correct, p.B.Trials,
			p.A.Seconds/float64(p.A.Trials), p.B.Seconds/float64(p.B.Trials), better))
	}
	align(&text, rows)
	text.WriteString("\n")
	a, b := c.A, c.B
	a.Contender, b.Contender = "A: "+a.Contender, "B: "+b.Contender
	writeTotals(&text, []Summary{a, b})
	fmt.Fprintf(&text, "\nB less A: %+.0f points correct (95%% interval %+.0f to %+.0f, %d tasks).\n%s\n", 100*c.Difference, 100*c.Low, 100*c.High, len(c.Tasks), c.conclusion())
	if c.Unpaired > 0 {
		fmt.Fprintf(&text, "Results left out, because the other side lacks the same task: %d.\n", c.Unpaired)
	}
	return text.String()
}

func (c Comparison) conclusion() string {
	switch {
	case c.Low > 0:
		return "B solves more."
	case c.High < 0:
		return "A solves more."
	}
	return "These tasks cannot tell them apart."
}

// cells shows a cost that nobody reported as unknown, not as zero.
func (c Cost) cells() string {
	if c == (Cost{}) {
		return "-\t-\t-"
	}
	return fmt.Sprintf("%d\t%d\t%d", c.Calls, c.PromptTokens, c.OutputTokens)
}

func align(text *strings.Builder, rows []string) {
	columns := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, strings.Join(rows, "\n"))
	columns.Flush()
}
