package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/ui/report"
)

// digest is a snapshot with all that is costly to work out from it. It is made
// in a command, so a long table never delays a key.
type digest struct {
	run.Snapshot
	table    evidence.Table
	summary  run.Summary
	sentence string
	items    []item
	// remediesOf is filled in as rows are selected.
	remediesOf map[string][]report.Remedy
	// These are the widths of the longest criterion, and of the longest reason.
	longestText, longestWhy int
}

func digestOf(snapshot run.Snapshot) digest {
	state := snapshot.State
	d := digest{Snapshot: snapshot, table: state.Table(), summary: state.Summary(), sentence: state.Sentence(), remediesOf: map[string][]report.Remedy{}}
	d.items = itemsOf(state, d.table)
	for _, it := range d.items[:len(d.table.Rows)] {
		d.longestText = max(d.longestText, ansi.StringWidth(strings.ReplaceAll(it.row.Criterion.Text, "`", "")))
		d.longestWhy = max(d.longestWhy, ansi.StringWidth(it.why()))
	}
	d.remedies(item{})
	return d
}

func (d digest) timeline() timeline { return timeline{&d.State, d.table.Verdict == evidence.Pass} }

// remedies are those for an item that stands in the way, and for any other those of the first that does.
func (d digest) remedies(it item) []report.Remedy {
	subject := it.id()
	if !it.faulty() {
		subject = report.Obstacle(d.table)
	}
	if _, known := d.remediesOf[subject]; !known {
		d.remediesOf[subject] = report.Remedies(d.State, d.table, subject)
	}
	return d.remediesOf[subject]
}

// account says why the run stands as it does. Where an item is to blame, it tells of that.
func (d digest) account(it item) string {
	if i := slices.IndexFunc(d.items, item.faulty); !it.faulty() && i >= 0 {
		it = d.items[i]
	}
	switch {
	case d.State.Live && d.State.Contract.Hash == "":
		return "The analyst is drafting criteria from your words."
	case d.stopped(run.NeedsRelease):
		return "Nothing else is wrong, but the change breaks " + count(len(d.State.Stop.Tests), "old test") + ". Release each whose new text is what you want."
	case !d.stopped(run.Finished) || d.State.Stop.Message != "" || !it.faulty():
		return d.sentence
	case it.row == nil:
		return it.id() + " stops a PASS: " + it.finding.Message
	case d.State.GaveUp != "" && it.row.Cause != evidence.CauseEnvironment && it.row.Cause != evidence.CauseSpec:
		return report.GaveUp(d.State)
	}
	return account(it)
}

func (d digest) stopped(kind run.StopKind) bool { return d.summary.Status == string(kind) }

func (d digest) logAt(path string) run.Log {
	if i := slices.IndexFunc(d.State.Logs, func(l run.Log) bool { return l.Path == path }); i >= 0 {
		return d.State.Logs[i]
	}
	return run.Log{Path: path}
}

// tellingLog is the output that best shows how the run stands, and the test to look at in it.
func (d digest) tellingLog() (log run.Log, test string) {
	s, talk := d.State, run.Log{}
	if len(s.Logs) == 0 {
		return log, ""
	}
	if all := d.transcripts(); len(all) > 0 {
		talk = all[len(all)-1]
	}
	log = s.Logs[len(s.Logs)-1]
	stage, _ := d.timeline().running()
	switch decisive := slices.IndexFunc(d.items, func(it item) bool { return it.faulty() && it.log() != "" }); {
	case s.Live && log.Done && talk.IsTranscript() && talk.Action == stage.Action:
		return talk, ""
	case s.Live, d.stopped(run.Broken):
	case decisive >= 0:
		return d.logAt(d.items[decisive].log()), d.items[decisive].proof().Check.Test
	case s.Best != nil:
		if cited := s.EvidenceLogs(); len(cited) > 0 {
			log = cited[0]
		}
		for _, gate := range s.Best.Trial.Gates {
			if gate.Kind == evidence.Suite && len(gate.Result.Ran) > 0 {
				return d.logAt(gate.Result.Ran[0].Log), ""
			}
		}
	case talk.IsTranscript():
		return talk, ""
	}
	return log, ""
}

// watched carries the next digest of a run, or none when its feed has ended.
type watched struct {
	screen *runScreen
	feed   <-chan run.Snapshot
	digest *digest
}

func (m watched) next() watched {
	m.digest = nil
	if snapshot, ok := <-m.feed; ok {
		m.digest = new(digestOf(snapshot))
	}
	return m
}

func (m watched) apply(a *app) tea.Cmd {
	switch {
	case m.screen != a.run, m.digest == nil && m.screen.loaded:
		return nil
	case m.digest == nil:
		a.closeRun()
		a.reader, a.prompt, a.lastRun = nil, nil, ""
		a.notice = failure(fmt.Errorf("run %s cannot be read: `assay show %[1]s` says why", m.screen.id))
		return a.home.refresh()
	}
	if a.run.State.Live && !m.digest.State.Live && !a.notice.bad {
		// Why the run stopped matters more than the answer to a key pressed while it worked.
		a.notice = notice{}
	}
	if id := m.digest.State.ID; id != "" && id != a.run.id {
		// A run goes by its number until its spec is drafted.
		delete(a.home.live, a.run.id)
		a.run.id, a.lastRun = id, id
	}
	a.run.show(*m.digest)
	return tea.Batch(a.home.announce(m.digest.summary), func() tea.Msg { return m.next() })
}
