package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/ui/logview"
	"assay/ui/report"
)

// keyTable is every key of the app. The footer offers them in this order.
func keyTable() keymap {
	return slices.Concat(
		group("Decide", inRun, decisionKeys()),
		group("Look at a run", inRun, lookKeys()),
		group("Output", inRun, outputKeys()),
		group("Diff", inReader, diffKeys()),
		group("List of runs", inHome, homeKeys()),
		group("New run", 0, formKeys()),
		group("Everywhere", browsing, commonKeys()),
	)
}

func group(name string, within scope, bindings []binding) []binding {
	for i := range bindings {
		bindings[i].group = name
		if bindings[i].scope == 0 {
			bindings[i].scope = within
		}
	}
	return bindings
}

func keys(names string) []string { return strings.Fields(names) }

func decisionKeys() []binding {
	failing := func(a *app) bool { return a.run.stopped(run.Finished) && a.run.table.Verdict != evidence.Pass }
	handedOver := func(a *app) bool { return a.run.stopped(run.HandedOver) }
	doubtedTest := func(a *app) bool {
		row := a.run.selected().row
		return row != nil && row.Origin == evidence.FromModel && row.Status != evidence.Verified && (!row.Pending || a.run.stopped(run.NeedsApproval))
	}
	return []binding{
		{keys: keys("a"), label: "approve", help: "Approve the plan and checks, or release the listed tests", command: run.Approve, decide: atOnce},
		{keys: keys("c"), label: "continue", help: "Continue a run that was interrupted", command: run.Resume, decide: atOnce,
			useful: func(a *app) bool { return a.run.stopped(run.Interrupted) || a.run.stopped(run.Broken) }},
		{keys: keys("t"), label: "shell", help: "Take over in a shell in the worktree, then verify", command: run.Recheck, inWorktree: true, useful: handedOver, decide: takeOver},
		{keys: keys("T"), label: "editor", help: "Take over in your editor, then verify", command: run.Recheck, inWorktree: true, useful: handedOver, decide: editCode},
		{keys: keys("v"), label: "verify", help: "Verify what you changed in the worktree or on the branch", command: run.Recheck, useful: handedOver, decide: atOnce},
		{keys: keys("r"), label: "retry", help: "Retry: one more round for what fails", command: run.Retry, decide: atOnce,
			useful: func(a *app) bool { return failing(a) || handedOver(a) || a.run.stopped(run.NeedsRelease) }},
		{keys: keys("R"), help: "Retry with a hint for the implementer", command: run.Retry, decide: retryWithHint},
		{keys: keys("e"), label: "escalate", help: "Escalate what fails to a stronger model, or else to you", command: run.Escalate, useful: failing, decide: atOnce},
		{keys: keys("E"), help: "Escalate the selected row alone", command: run.Escalate, onRow: true, decide: atOnce},
		{keys: keys("s"), label: "fix spec", help: "Fix the spec in your editor; only what changed is redone", command: run.FixSpec, decide: fixSpec,
			useful: func(a *app) bool { return a.run.table.Verdict != evidence.Pass }},
		{keys: keys("W"), label: "waive", help: "Waive the selected finding", command: run.Waive, onRow: true, decide: waive,
			useful: func(a *app) bool { return a.run.selected().finding != nil && a.run.selected().faulty() }},
		{keys: keys("i"), label: "edit test", help: "Edit the test that the model wrote for the row", command: run.EditTest, onRow: true, useful: doubtedTest, decide: editTest},
		{keys: keys("I"), help: "Drop that test; asks first", command: run.DropTest, onRow: true, decide: dropTest},
		{keys: keys("A"), label: "accept", help: "Accept the row by hand", command: run.Accept, onRow: true, useful: doubtedTest, decide: accept},
		{keys: keys("m"), label: "merge", help: "Merge, even a PARTIAL; asks first", command: run.Merge, decide: merge,
			useful: func(a *app) bool { return a.run.table.Verdict == evidence.Pass }},
		{keys: keys("+"), label: "amend", help: "Amend: ask for a follow-up change", command: run.Amend, decide: amend,
			useful: func(a *app) bool { return a.run.table.Verdict == evidence.Pass }},
		{keys: keys("x"), label: "cancel", help: "Cancel a live run; it can be continued", command: run.Cancel, decide: atOnce},
		{keys: keys("D"), help: "Discard the run's branch and worktree; asks first", command: run.Discard, decide: discard},
	}
}

func lookKeys() []binding {
	browsingRows := func(a *app) bool { return a.run.focus != onOutput }
	return []binding{
		{keys: keys("enter"), label: "evidence", help: "Show the row's evidence, and move the output to its test", do: onRun((*runScreen).toggleEvidence),
			useful: func(a *app) bool { return a.run.focus == onTable }},
		{keys: keys("d"), label: "diff", help: "The diff, by file", useful: browsingRows, do: showDiff},
		{keys: keys("5"), label: "transcripts", help: "What each role was shown, thought and did; again for the role before", do: func(a *app) tea.Cmd { return a.run.showWork().apply(a) },
			useful: func(a *app) bool { return browsingRows(a) && len(a.run.State.Calls) > 0 }},
		{keys: keys("tab"), label: "pane", help: "Move to the next pane", do: onRun((*runScreen).nextPane)},
		{keys: keys("1"), label: "spec", help: "The spec, as it was compiled", useful: browsingRows, do: shows("Spec", report.SpecPage)},
		{keys: keys("2"), label: "plan", help: "The plan and its checks", useful: browsingRows, do: shows("Plan", report.PlanPage)},
		{keys: keys("3"), label: "review", help: "The review", useful: browsingRows, do: shows("Review", report.ReviewPage)},
		{keys: keys("4"), label: "report", help: "The report", useful: browsingRows, do: showReport},
	}
}

func outputKeys() []binding {
	focused := func(a *app) bool { return a.run.focus == onOutput }
	return []binding{
		{keys: keys("/"), label: "search", help: "Search", useful: focused, do: search},
		{keys: keys("n"), help: "Next match", do: moves(logview.Again(1))},
		{keys: keys("N"), help: "Previous match", do: moves(logview.Again(-1))},
		{keys: keys("f"), label: "failure", help: "Next failure", useful: focused, do: moves(logview.NextFailure)},
		{keys: keys("["), label: "earlier", help: "The command or transcript before, back through the rounds", useful: focused, do: onRun(func(r *runScreen) { r.stepLog(-1) })},
		{keys: keys("]"), label: "later", help: "The command or transcript after", useful: focused, do: onRun(func(r *runScreen) { r.stepLog(1) })},
		{keys: keys("w"), label: "wrap", help: "Wrap long lines, or cut them", useful: focused, do: moves(logview.ToggleWrap)},
		{keys: keys("left h"), help: "Move left over cut lines", do: moves(logview.Pan(-8))},
		{keys: keys("right l"), help: "Move right over cut lines", do: moves(logview.Pan(8))},
		{keys: keys("z"), label: "zoom", help: "Give the output the whole screen", useful: focused, do: onRun((*runScreen).toggleZoom)},
		{keys: keys("o"), label: "pager", help: "Open it in your pager", useful: focused, do: withLog(func(a *app, path string) tea.Cmd { return pager(path).apply(a) })},
		{keys: keys("y"), label: "copy", help: "Ask the terminal to copy it", useful: focused, do: withLog(func(_ *app, path string) tea.Cmd { return copyLog(path) })},
	}
}

func diffKeys() []binding {
	several := func(a *app) bool { return len(a.reader.doc.sections) > 1 }
	return []binding{
		{keys: keys("] tab"), label: "next file", help: "Next file", useful: several, do: change(func(a *app) { a.reader.jump(1) }).apply},
		{keys: keys("[ shift+tab"), label: "previous file", help: "Previous file", useful: several, do: change(func(a *app) { a.reader.jump(-1) }).apply},
	}
}

func homeKeys() []binding {
	return []binding{
		{keys: keys("enter"), label: "open", help: "Open the selected run", useful: func(a *app) bool { return len(a.home.runs) > 0 }, do: openSelected},
		{keys: keys("n"), label: "new run", help: "Start a new run", useful: func(a *app) bool { return !a.readOnly }, do: openForm},
	}
}

func formKeys() []binding {
	return []binding{
		{keys: keys("enter"), scope: inPicker, label: "choose", help: "Choose the selected spec", do: onForm((*form).pick)},
		{keys: keys("ctrl+d"), scope: inEditor, label: "done", help: "Finish a spec that you typed or pasted", do: onForm((*form).finish)},
		{keys: keys("enter"), scope: inContract, label: "start", help: "Start the run, from its contract", useful: func(a *app) bool { return a.form.ready() }, do: onForm((*form).start)},
		{keys: keys("tab right l"), scope: inContract, label: "model", help: "Next installed model", do: change(func(a *app) { a.form.turnModel(1) }).apply},
		{keys: keys("shift+tab left h"), scope: inContract, help: "Previous installed model", do: change(func(a *app) { a.form.turnModel(-1) }).apply},
	}
}

func commonKeys() []binding {
	return []binding{
		{keys: keys("j down"), label: "scroll", help: "Down; the mouse wheel too", useful: func(a *app) bool { return a.reader != nil }, do: scrolls(1)},
		{keys: keys("k up"), help: "Up", do: scrolls(-1)},
		{keys: keys("pgdown space ctrl+d ctrl+f"), help: "Page down", do: pages(1)},
		{keys: keys("pgup ctrl+u ctrl+b"), help: "Page up", do: pages(-1)},
		{keys: keys("home g"), help: "Go to the start", do: scrolls(-far)},
		{keys: keys("end G"), help: "Go to the end; live output is followed again", do: scrolls(far)},
		{keys: keys("esc"), scope: browsing&^inHome | inEditor, label: "back", help: "Back, as far as the list of runs", do: back},
		{keys: keys("M"), help: "Capture the mouse, if the wheel does nothing; Shift then selects", do: func(a *app) tea.Cmd { return a.window.toggleMouse().apply(a) }},
		{keys: keys("?"), label: "keys", pinned: true, help: "List the keys", scope: browsing &^ inReader, do: showKeys},
		{keys: keys("q"), label: "quit", pinned: true, help: "Quit; live runs stop, and `assay resume` continues them", scope: inHome | inRun, do: quit},
		{keys: keys("q"), help: "Close a page or the new-run form", scope: inReader | inPicker | inContract, do: back},
		{keys: keys("ctrl+z"), scope: browsing | inEditor, help: "Suspend", do: func(*app) tea.Cmd { return tea.Suspend }},
		{keys: keys("ctrl+c"), scope: browsing | inEditor, help: "Quit at once; live runs stop, with exit code 130", do: func(*app) tea.Cmd { return tea.Interrupt }},
	}
}
