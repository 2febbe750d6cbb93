package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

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

func mends(remedies ...report.Remedy) []report.Remedy { return remedies }

func decisionKeys() []binding {
	live := func(a *app) bool { return a.run.State.Live }
	editable := func(a *app) bool {
		return a.run.stopped(run.NeedsApproval) && (a.run.selected().row != nil || a.run.selected().part != nil)
	}
	approvingTest := func(a *app) bool {
		_, written := a.run.State.ModelTest(a.run.selected().id())
		return written && a.run.stopped(run.NeedsApproval)
	}
	return []binding{
		{keys: keys("a"), label: "approve", help: "Approve the plan and checks, or release the listed tests", command: run.Approve, remedies: mends(report.Approve, report.Release), decide: atOnce},
		{keys: keys("u"), label: "release", help: "Release the selected old test alone", command: run.Approve, onRow: true, aim: aimRelease, remedies: mends(report.ReleaseOne), decide: atOnce},
		{keys: keys("C"), label: "change", help: "Change the selected criterion, or part of a waiting plan", command: run.EditCriterion, onRow: true, aim: aimEdit, remedies: mends(report.Reword), useful: editable, decide: reword},
		{keys: keys("-"), label: "drop", help: "Drop it; asks first", command: run.DropCriterion, onRow: true, aim: aimEdit, remedies: mends(report.Drop), useful: editable, decide: drop},
		{keys: keys("H"), label: "hint", help: "Send a hint to a live run", command: run.Hint, useful: func(a *app) bool { return run.Allowed(a.run.State, run.Command{Kind: run.Hint}) == nil }, decide: sendHint},
		{keys: keys("c"), label: "continue", help: "Continue a run that was interrupted", command: run.Resume, remedies: mends(report.Continue), decide: atOnce},
		{keys: keys("t"), label: "shell", help: "Take over in a shell in the worktree, then verify", command: run.Recheck, inWorktree: true, remedies: mends(report.Shell), decide: takeOver},
		{keys: keys("T"), label: "editor", help: "Take over in your editor, then verify", command: run.Recheck, inWorktree: true, remedies: mends(report.Editor), decide: editCode},
		{keys: keys("v"), label: "check again", help: "Run the checks again, with whatever you changed or mended", command: run.Recheck, remedies: mends(report.Recheck), decide: atOnce},
		{keys: keys("r"), label: "retry", help: "Retry: one more round for what fails", command: run.Retry, remedies: mends(report.Retry), decide: atOnce},
		{keys: keys("R"), label: "hint", help: "Retry with a hint for the implementer", command: run.Retry, remedies: mends(report.Hint), decide: retryWithHint},
		{keys: keys("e"), label: "escalate", help: "Escalate what fails to a stronger model, or else to you", command: run.Escalate, remedies: mends(report.Escalate), decide: atOnce},
		{keys: keys("E"), help: "Escalate the selected row alone", command: run.Escalate, onRow: true, decide: atOnce},
		{keys: keys("s"), label: "fix spec", help: "Fix the spec in your editor; only what changed is redone", command: run.FixSpec, remedies: mends(report.FixSpec, report.TakeSpec), decide: fixSpec},
		{keys: keys("W"), label: "waive", help: "Waive the selected finding", command: run.Waive, onRow: true, remedies: mends(report.Waive), decide: waive},
		{keys: keys("i"), label: "edit test", help: "Edit the test that the model wrote for the row", command: run.EditTest, onRow: true, remedies: mends(report.EditTest), useful: approvingTest, decide: editTest},
		{keys: keys("I"), label: "drop test", help: "Drop that test; asks first", command: run.DropTest, onRow: true, remedies: mends(report.DropTest), decide: dropTest},
		{keys: keys("A"), label: "accept", help: "Accept the row by hand", command: run.Accept, onRow: true, remedies: mends(report.Accept), decide: accept},
		{keys: keys("m"), label: "merge", help: "Merge, even a PARTIAL; asks first", command: run.Merge, remedies: mends(report.Merge), decide: merge},
		{keys: keys("+"), label: "follow-up", help: "Ask for a follow-up change; after a merge, as a new run", command: run.Amend, aim: aimAmend, remedies: mends(report.Amend, report.FollowUp), decide: amend},
		{keys: keys("x"), label: "cancel", help: "Cancel a live run; it can be continued", command: run.Cancel, useful: live, decide: atOnce},
		{keys: keys("D"), help: "Discard the run's branch and worktree; asks first", command: run.Discard, decide: discard},
	}
}

func lookKeys() []binding {
	browsingRows := func(a *app) bool { return a.run.focus != onOutput }
	return []binding{
		{keys: keys("enter"), label: "evidence", help: "Show the row's evidence, and move the output to its test", do: onRun((*runScreen).toggleEvidence),
			useful: func(a *app) bool { return a.run.focus == onTable }},
		{keys: keys("d"), label: "diff", help: "The diff, by file and by criterion", useful: func(a *app) bool { return browsingRows(a) && a.run.State.Best != nil }, do: showDiff},
		{keys: keys("5"), label: "transcripts", help: "What each role was shown, thought and did; again for the role before", do: func(a *app) tea.Cmd { return a.run.showWork().apply(a) },
			useful: func(a *app) bool { return browsingRows(a) && len(a.run.State.Calls) > 0 }},
		{keys: keys("tab"), label: "pane", help: "Move to the next pane", useful: func(a *app) bool { return !a.run.zoomed }, do: onRun((*runScreen).nextPane)},
		{keys: keys("1"), label: "spec", help: "The spec, as it was compiled", useful: browsingRows, do: shows("Spec", report.SpecPage)},
		{keys: keys("2"), label: "plan", help: "The plan and its checks", useful: browsingRows, do: shows("Plan", report.PlanPage)},
		{keys: keys("3"), label: "review", help: "The review", useful: browsingRows, do: shows("Review", report.ReviewPage)},
		{keys: keys("4"), label: "report", help: "The report", useful: browsingRows, do: showReport},
	}
}

func outputKeys() []binding {
	focused := func(a *app) bool { return a.run.focus == onOutput }
	return []binding{
		{keys: keys("["), label: "earlier", help: "The command or transcript before, back through the rounds", useful: focused, do: onRun(func(r *runScreen) { r.stepLog(-1) })},
		{keys: keys("]"), label: "later", help: "The command or transcript after", useful: focused, do: onRun(func(r *runScreen) { r.stepLog(1) })},
		{keys: keys("/"), label: "search", help: "Search", useful: focused, do: search},
		{keys: keys("n"), help: "Next match", do: moves(logview.Again(1))},
		{keys: keys("N"), help: "Previous match", do: moves(logview.Again(-1))},
		{keys: keys("f"), label: "failure", help: "Next failure", useful: func(a *app) bool { return focused(a) && a.run.output.page.Failures > 0 }, do: moves(logview.NextFailure)},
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
	toured := func(a *app) bool { return len(a.reader.doc.stops) > 0 }
	return []binding{
		{keys: keys("] tab"), label: "next file", help: "Next file", useful: several, do: change(func(a *app) { a.reader.jump(1) }).apply},
		{keys: keys("[ shift+tab"), help: "Previous file, back to the list of them", do: change(func(a *app) { a.reader.jump(-1) }).apply},
		{keys: keys("n"), label: "its code", help: "Next hunk of the criterion that was selected", useful: toured, do: onDiff(func(r *reader) event { return r.nextStop(1) })},
		{keys: keys("N"), help: "Its previous hunk", do: onDiff(func(r *reader) event { return r.nextStop(-1) })},
		{keys: keys("t"), label: "its test", help: "Its test", useful: toured, do: onDiff((*reader).toTest)},
		{keys: keys("c"), label: "next criterion", help: "Next criterion", useful: toured, do: onDiff((*reader).nextCriterion)},
		{keys: keys("u"), label: "not run", help: "Next added lines that no test ran, marked with !", useful: func(a *app) bool { return len(a.reader.doc.unrun) > 0 }, do: onDiff((*reader).toUnrun)},
	}
}

func homeKeys() []binding {
	return []binding{
		{keys: keys("enter"), label: "open", help: "Open the selected run", useful: func(a *app) bool { return len(a.home.runs) > 0 }, do: openSelected},
		{keys: keys("w"), label: "wish", help: "Type a wish. You see its criteria and plan before any test or code is written", useful: func(a *app) bool { return !a.readOnly }, do: askForWish},
		{keys: keys("n"), label: "new run", help: "Start a new run from a spec", useful: func(a *app) bool { return !a.readOnly }, do: openForm},
	}
}

func formKeys() []binding {
	return []binding{
		{keys: keys("enter"), scope: inPicker, label: "choose", help: "Choose the selected spec", do: onForm((*form).pick)},
		{keys: keys("ctrl+d"), scope: inEditor, label: "done", help: "Finish a spec that you typed or pasted", do: onForm((*form).finish)},
		{keys: keys("enter"), scope: inContract, label: "start", help: "Start the run, from its contract", useful: func(a *app) bool { return a.form.ready() }, do: onForm((*form).start)},
		{keys: keys("L"), scope: inContract, label: "language", help: "Next language, in an empty repository", useful: func(a *app) bool { return len(a.form.languages) > 1 }, do: change(func(a *app) { a.form.turnLanguage() }).apply},
		{keys: keys("tab right l"), scope: inContract, label: "model", help: "Next installed model", do: change(func(a *app) { a.form.turnModel(1) }).apply},
		{keys: keys("shift+tab left h"), scope: inContract, help: "Previous installed model", do: change(func(a *app) { a.form.turnModel(-1) }).apply},
	}
}

func commonKeys() []binding {
	return []binding{
		{keys: keys("j down"), label: "scroll", help: "Down; the mouse wheel too", useful: func(a *app) bool { return a.reader != nil && len(a.reader.doc.stops) == 0 }, do: scrolls(1)},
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
