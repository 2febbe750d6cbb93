package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
)

// mostBaseFailures is how many are named in prose. All are counted.
const mostBaseFailures = 10

// part is a headed list that the plain and the Markdown report share.
type part struct {
	heading string
	items   []string
}

func parts(s run.State, table evidence.Table) []part {
	failures := table.BaseFailures
	if more := len(failures) - mostBaseFailures; more > 0 {
		failures = append(failures[:mostBaseFailures:mostBaseFailures], fmt.Sprintf("and %d more", more))
	}
	return []part{
		{"Requirements that no check proves", each(Unproved(s, table), func(r evidence.Requirement) string { return r.ID + " " + r.Text + " (" + r.Reason + ")" })},
		{"Findings", each(table.Findings, describeFinding)},
		{"Added lines that no test ran", unrun(table.Coverage)},
		{"Gates", each(gates(s), func(g evidence.GateResult) string {
			return fmt.Sprintf("%s %s: %s", g.Kind, g.Result.Outcome, g.Command)
		})},
		{fmt.Sprintf("Already failing on the base (%d)", len(table.BaseFailures)), failures},
		{"Assumptions made", each(s.Contract.Assumptions, describeAssumption)},
		{"Decisions", each(s.Decisions, describeDecision)},
		{"Fallbacks", each(Fallbacks(s), func(f Fallback) string { return fmt.Sprintf("%s: %s", f.Stage, f.Why) })},
		{"Notes", notes(s)},
	}
}

func unrun(coverage evidence.Coverage) (files []string) {
	for _, file := range coverage {
		if len(file.Unrun) > 0 {
			files = append(files, file.File+": "+strings.Join(each(file.Unrun, strconv.Itoa), ", "))
		}
	}
	return files
}

// Unproved lists the requirements that no check proves, once there is code.
func Unproved(s run.State, table evidence.Table) []evidence.Requirement {
	if s.Best == nil {
		return nil
	}
	return table.Unproved()
}

func score(table evidence.Table) string {
	return fmt.Sprintf("%s: %d of %d verified", table.Verdict, len(table.Verified()), len(table.Rows))
}

// describeFinding puts a finding on one line, with the ID by which it is waived.
func describeFinding(f evidence.Finding) string {
	text := fmt.Sprintf("%s %s [%s] ", f.ID, f.Severity, f.Rule)
	if place := Cite(specs.Source{File: f.File, Line: f.Line}); place != "" {
		text += place + ": "
	}
	if text += f.Message; f.Waived {
		text += " (waived)"
	}
	return oneLine(strings.TrimSpace(text))
}

func describeAssumption(a specs.Assumption) string { return a.Rule + ": " + a.Text }

func describeDecision(d evidence.Decision) string {
	if d.Kind == evidence.EditSpec || d.Kind == evidence.Amend || d.Kind == evidence.Approve {
		d.Subject = short(d.Subject)
	}
	text := strings.TrimSpace(fmt.Sprintf("%s %s", d.Kind, d.Subject))
	if d.ByPerson {
		text += ", by a person"
	}
	if d.Lapsed {
		text += " (lapsed)"
	}
	return strings.TrimSuffix(text+": "+d.Why, ": ")
}

// wording is a criterion's text with the spec's own label and its priority.
func wording(c specs.Criterion) string {
	text := c.Text
	if word := strings.ToUpper(string(c.Priority)); c.Priority != specs.Must && !strings.Contains(text, word) {
		text = word + ": " + text
	}
	if c.Label != "" && c.Label != c.ID {
		text = "[" + c.Label + "] " + text
	}
	return text
}

func opinion(o *evidence.Opinion) string {
	switch {
	case o == nil:
		return ""
	case o.Met:
		return MetWord(o.Met)
	}
	return MetWord(o.Met) + ": " + cmp.Or(o.Fix, o.Quote)
}

// MetWord is a reviewer's opinion in a word or two.
func MetWord(met bool) string {
	if met {
		return "met"
	}
	return "not met"
}

// Cite names a file, and its line if that is known.
func Cite(source specs.Source) string {
	if source.Line == 0 {
		return source.File
	}
	return fmt.Sprintf("%s:%d", source.File, source.Line)
}

func notes(s run.State) []string {
	notes := slices.Clone(s.Notices)
	if gaveUp := GaveUp(s); gaveUp != "" {
		notes = append(notes, gaveUp)
	}
	if s.Replay {
		notes = append(notes, "The model's replies were replayed from a recording. Git and the tests really ran.")
	}
	if open := s.Sandbox.Open; len(open) > 0 {
		notes = append(notes, fmt.Sprintf("The sandbox (%s) leaves open: %s", s.Sandbox.Level, strings.Join(open, "; ")))
	}
	return notes
}

func gates(s run.State) []evidence.GateResult {
	if s.Best == nil || s.Best.Trial == nil {
		return nil
	}
	return s.Best.Trial.Gates
}

func executions(row evidence.Row) (ran []evidence.Execution) {
	for _, proof := range row.Proofs {
		if proof.Result == nil {
			continue
		}
		for _, execution := range proof.Result.Ran {
			if !slices.Contains(ran, execution) {
				ran = append(ran, execution)
			}
		}
	}
	return ran
}

// detail is the excerpt of output from the first check that did not pass.
func detail(row evidence.Row) string {
	for _, proof := range row.Proofs {
		if proof.Result != nil && proof.Result.Outcome != evidence.Passed {
			return strings.TrimRight(proof.Result.Detail, "\n")
		}
	}
	return ""
}

// fellShort says whether a row is one that the run reached and could not verify.
func fellShort(row evidence.Row) bool { return row.Status != evidence.Verified && !row.Pending }

// Fallback is a stage in which code stood in for a model.
type Fallback struct {
	Stage run.Stage `json:"stage"`
	Why   string    `json:"why"`
}

// Fallbacks lists each of a run's once.
func Fallbacks(s run.State) []Fallback {
	all := []Fallback{}
	for _, stage := range s.Stages {
		if stage.Ending == nil || stage.Ending.Fallback == "" {
			continue
		}
		if f := (Fallback{stage.Stage, stage.Ending.Fallback}); !slices.Contains(all, f) {
			all = append(all, f)
		}
	}
	return all
}

// cost is what all the rounds of one stage took together.
type cost struct {
	stage run.Stage
	run.Usage
	took time.Duration
}

func costs(s run.State) (all []cost) {
	for _, stage := range s.Stages {
		i := slices.IndexFunc(all, func(c cost) bool { return c.stage == stage.Stage })
		if i < 0 {
			i, all = len(all), append(all, cost{stage: stage.Stage})
		}
		all[i].Calls += stage.Usage.Calls
		all[i].PromptTokens += stage.Usage.PromptTokens
		all[i].OutputTokens += stage.Usage.OutputTokens
		all[i].took += stage.Took
	}
	return all
}

// usageRows has a heading, a row for each stage and a total.
func usageRows(s run.State) [][]string {
	rows := [][]string{{"Stage", "Calls", "Tokens in", "Tokens out", "Time"}}
	for _, c := range append(costs(s), cost{"total", s.Usage(), s.Worked()}) {
		rows = append(rows, []string{string(c.stage), fmt.Sprint(c.Calls), fmt.Sprint(c.PromptTokens), fmt.Sprint(c.OutputTokens), span(c.took)})
	}
	return rows
}

// Worktree is a run's folder, or "" once the run has given it back, since another may have it by now.
func Worktree(s run.State) string {
	if !s.Live && s.DoneWithWorktree() {
		return ""
	}
	return s.Worktree
}

// identity gives the names and values that say which run this is.
func identity(s run.State) [][]string {
	return slices.DeleteFunc([][]string{
		{"run", s.ID}, {"branch", s.Branch}, {"commit", short(s.Delivery.Commit)}, {"spec", short(s.Contract.Hash)}, {"model", s.Model},
	}, func(pair []string) bool { return pair[1] == "" })
}
