package ui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"assay/pipeline/run"
	"assay/ui/logview"
)

// transcriptRows lays out a line of a transcript: wrapped at words, behind a margin that says whose it is.
func (l look) transcriptRows(line string, width int) []string {
	plain := lipgloss.NewStyle()
	for _, kind := range []struct {
		mark, margin string
		style        lipgloss.Style
	}{
		{run.MarginHeading, " ", l.Strong},
		{run.MarginShown, "   ", l.Muted},
		{run.MarginThought, " " + l.Muted.Render("~ "), l.Muted.Italic(true)},
		{run.MarginSaid, " " + l.Model.Render(l.Glyphs.Divider) + " ", plain},
		{run.MarginNote, "   ", l.Warn},
	} {
		if text, ok := strings.CutPrefix(line, kind.mark); ok {
			rows := wrap(kind.style.Render(text), width-3)
			for i := range rows {
				rows[i] = kind.margin + rows[i]
			}
			return rows
		}
	}
	return wrap(line, width)
}

func (d digest) transcripts() []run.Log {
	return slices.DeleteFunc(slices.Clone(d.State.Logs), func(log run.Log) bool { return !log.IsTranscript() })
}

// showWork gives the whole screen to the latest transcript or, if one has it, to the one before.
func (r *runScreen) showWork() event {
	all := r.transcripts()
	if len(all) == 0 {
		return notice{text: "This run has no transcript yet. One begins when a model is first asked."}
	}
	at := len(all)
	if r.onlyTranscripts {
		at = slices.IndexFunc(all, func(log run.Log) bool { return log.Path == r.output.Path }) + len(all)
	}
	r.output.open(all[(at-1)%len(all)])
	r.onlyTranscripts, r.zoomed = true, true
	r.moveOutput(logview.End)
	return notice{}
}

var phases = map[string]string{
	"waiting": "waiting for the server", "loading": "loading the model", "reading": "reading its prompt", "writing": "writing",
}

// transcriptFrame is what the rules of the output pane say of a transcript: beside the title, above and below.
func (r *runScreen) transcriptFrame(l look) (detail, note, place string) {
	log, all := r.output.Log, r.transcripts()
	at := slices.IndexFunc(all, func(other run.Log) bool { return other.Path == log.Path })
	detail = l.join(l.Model.Render(oneLine(log.Role)), roundOf(log.Action))
	p := r.Progress
	if !r.State.Live || p.Phase == "" || at < len(all)-1 {
		if at > 0 {
			place = "after the " + oneLine(all[at-1].Role)
		}
		return detail, "", l.Muted.Render(strings.TrimSuffix(fmt.Sprintf("transcript %d of %d, %s", at+1, len(all), place), ", "))
	}
	if p.Candidates > 1 {
		detail = l.join(detail, fmt.Sprintf("candidate %d of %d", p.Candidate, p.Candidates))
	}
	note = l.spinner() + " " + phases[p.Phase]
	if p.TokensPerSecond > 0 {
		note += fmt.Sprintf(", %.0f tokens/s", p.TokensPerSecond)
	}
	return detail, note, l.join(
		fmt.Sprintf("reply %d of %s tokens", p.Tokens, thousands(p.MostTokens)),
		fmt.Sprintf("model's memory %s of %s", thousands(p.PromptTokens+p.Tokens), thousands(p.Window)),
	)
}
