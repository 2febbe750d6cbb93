package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// home is the list of runs, with those that need the person first.
type home struct {
	backend Backend
	runs    []run.Summary
	cursor  cursor
	loaded  bool
	// live holds the runs that were running when last seen.
	live map[string]bool
	// poll numbers the latest request, so that only one chain of them goes on.
	poll int
}

const pollEvery = time.Second

func newHome(backend Backend) home { return home{backend: backend, live: map[string]bool{}} }

func (h *home) scope() scope { return inHome }

func (h *home) scroll(rows int, _ area) { h.cursor.move(rows, len(h.runs)) }

// refresh asks for the runs, and goes on asking while that is of use.
func (h *home) refresh() tea.Cmd {
	h.poll++
	poll, backend := h.poll, h.backend
	return func() tea.Msg {
		runs, err := backend.Runs()
		return h.unlessRefreshed(poll, func(a *app) tea.Cmd { return h.list(a, runs, err) })
	}
}

func (h *home) unlessRefreshed(poll int, do action) action {
	return func(a *app) tea.Cmd {
		if poll != h.poll || a.run != nil && len(h.live) == 0 {
			return nil
		}
		return do(a)
	}
}

func (h *home) list(a *app, runs []run.Summary, err error) tea.Cmd {
	if err != nil {
		a.notice = failure(err)
	} else {
		h.set(runs)
	}
	var cmds []tea.Cmd
	for _, s := range runs {
		if a.run == nil || a.run.id != s.ID {
			cmds = append(cmds, h.announce(s))
		}
	}
	again := h.unlessRefreshed(h.poll, func(*app) tea.Cmd { return h.refresh() })
	return tea.Batch(append(cmds, tea.Tick(pollEvery, func(time.Time) tea.Msg { return again }))...)
}

// announce rings and notifies when a run that was last seen live has stopped.
func (h *home) announce(s run.Summary) tea.Cmd {
	wasLive := h.live[s.ID]
	if s.Live {
		h.live[s.ID] = true
		return nil
	}
	delete(h.live, s.ID)
	if !wasLive {
		return nil
	}
	body := fmt.Sprintf("%s: %d of %d verified", oneLine(s.Title), s.Verified, s.Criteria)
	return tea.Batch(tea.Raw("\a"), tea.Notify("assay: "+standing(s), body))
}

// set keeps the cursor on its run when the order changes.
func (h *home) set(runs []run.Summary) {
	selected := ""
	if len(h.runs) > 0 {
		selected = h.runs[h.cursor].ID
	}
	h.loaded, h.runs = true, slices.SortedStableFunc(slices.Values(runs), func(a, b run.Summary) int {
		return cmp.Or(urgency(b)-urgency(a), b.Created.Compare(a.Created))
	})
	h.cursor = cursor(max(slices.IndexFunc(h.runs, func(s run.Summary) bool { return s.ID == selected }), 0))
}

func urgency(s run.Summary) int {
	switch {
	case s.NeedsYou:
		return 2
	case s.Live:
		return 1
	}
	return 0
}

// standing is a run's state in a word or two.
func standing(s run.Summary) string {
	if s.Status == string(run.Finished) {
		return string(s.Verdict)
	}
	if s.Status == string(run.NeedsRelease) {
		return "NEEDS APPROVAL"
	}
	return strings.ToUpper(s.Status)
}

// badge is standing with its glyph and colour.
func (l look) badge(s run.Summary, spinner string) string {
	style, glyph := l.Warn, l.Glyphs.Attention
	switch word := standing(s); {
	case s.Status == string(run.Merged), word == string(evidence.Pass):
		style, glyph = l.Good, l.Glyphs.Pass
	case s.Status == string(run.Broken), word == string(evidence.Fail):
		style, glyph = l.Bad, l.Glyphs.Fail
	case s.Status == string(run.Discarded):
		style, glyph = l.Muted, l.Glyphs.Skipped
	case word == string(evidence.Partial):
		glyph = l.Glyphs.Partial
	case s.Live:
		return spinner + " " + l.Accent.Bold(true).Render(word)
	}
	return style.Bold(true).Render(glyph + " " + standing(s))
}

func (h *home) tally(l look) string {
	var byUrgency [3]int
	for _, s := range h.runs {
		byUrgency[urgency(s)]++
	}
	var waiting, live string
	if n := byUrgency[2]; n > 0 {
		waiting = l.Warn.Render(fmt.Sprintf("%d waiting for you", n))
	}
	if n := byUrgency[1]; n > 0 {
		live = l.Accent.Render(fmt.Sprintf("%d running", n))
	}
	return l.join(waiting, live)
}

func (h *home) title(l look) string {
	return strings.TrimPrefix(ansi.Strip(h.tally(l))+" - assay", " - ")
}

func (h *home) header(l look, width int) string {
	name := " " + l.Accent.Bold(true).Render("assay")
	if width >= roomyWidth {
		name += l.Muted.Render("  spec in, verified code out")
	}
	return l.spread(name, h.tally(l)+" ", width)
}

func (h *home) view(l look, width, height int) []string {
	if h.loaded && len(h.runs) == 0 {
		return append([]string{l.rule("No runs yet", "", "", width, true)}, l.firstStep(width)...)
	}
	rows := l.list(h.cursor, len(h.runs), width, height-3, func(i int) string { return l.runRow(h.runs[i], width-3) })
	branch := ""
	if len(h.runs) > 0 {
		branch = l.Muted.Render(oneLine(h.runs[h.cursor].Branch))
	}
	return slices.Concat([]string{" " + l.hint("w", l.Muted.Render("Type a wish: what do you want built or changed?")), l.rule("Runs", "", count(len(h.runs), "run"), width, true)}, rows, []string{l.rule("", branch, "", width, false)})
}

func (l look) runRow(s run.Summary, width int) string {
	score := fmt.Sprintf("%7s", fmt.Sprintf("%d/%d", s.Verified, s.Criteria))
	if width >= roomyWidth {
		score += " " + l.gauge(s.Verified, s.Criteria, 6) + "  " + l.Muted.Render(l.fit(oneLine(s.Model), min(width/6, 24))+fmt.Sprintf("%15s", humanize.Time(s.Updated)))
	}
	if width >= 130 {
		score += "  " + l.Muted.Render(l.fit(oneLine(s.ID), 28))
	}
	return l.spread(l.fit(l.badge(s, l.Accent.Render(l.Glyphs.Spinner[0])), 18)+oneLine(cmp.Or(s.Title, s.ID)), score, width)
}

const sampleSpec = "# Slugs\n\n## Build\n- `Slug(title string) string` in `slug.go`\n\n## Acceptance criteria\n" +
	"- [ ] `Slug(\"Hello, World\")` returns `\"hello-world\"`\n- [ ] Runs of separators collapse"

func (l look) firstStep(width int) []string {
	rows := inset("\nPress "+l.hint("w", "and type a wish, such as: add a --json flag to the list command")+
		"\n\nOr press "+l.hint("n", "to pick, type or paste a spec. A few lines are enough:")+"\n", width)
	for line := range strings.SplitSeq(sampleSpec, "\n") {
		rows = append(rows, "   "+l.Muted.Render(l.Glyphs.Divider)+" "+line)
	}
	return slices.Concat(rows, []string{""}, inset("You get a branch, and a table of what was proved and by which command. "+
		"Your checkout is not touched until you merge.", width), []string{""},
		inset(l.Muted.Render("To see a whole run first: assay demo"), width))
}
