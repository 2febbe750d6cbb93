package merge

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/worktree/patch"
)

// mergeDocs settles a conflict in a page to whose end the run added text, if
// that text can follow the target's. Otherwise it returns the target's file.
func (m Merger) mergeDocs(ctx context.Context, path, theirs, code string) (patch.File, bool) {
	state := m.State
	file := patch.File{Path: path, Text: theirs}
	start, startErr := m.Bench.Commits.Tree(ctx, state.Start)
	ours, oursErr := m.Bench.Commits.Tree(ctx, code)
	if startErr != nil || oursErr != nil || !lang.IsDoc(path) {
		return file, false
	}
	was, _ := fs.ReadFile(start, path)
	now, err := fs.ReadFile(ours, path)
	page := pageConflict{was: string(was), ours: string(now), theirs: theirs}
	if state.Plan != nil && !slices.Contains(state.Plan.Files(), path) {
		page.section = state.Contract.Title
	}
	text, ok := page.join()
	if err != nil || !ok || patch.CheckEncoding(theirs, text) != nil {
		return file, false
	}
	return patch.File{Path: path, Text: text}, true
}

// pageConflict is a page as it was, as the run has it and as the target has it.
type pageConflict struct {
	was, ours, theirs string
	// section is the title under which the documenter writes, unless the page is the implementer's.
	section string
}

// join puts the run's addition after the target's text. The documenter's section
// can follow any page. Other text can only if both sides added to a page that was there.
func (p pageConflict) join() (string, bool) {
	added, weAppended := addedAtEnd(p.was, p.ours)
	_, theyAppended := addedAtEnd(p.was, p.theirs)
	created := strings.TrimSpace(p.was) == ""
	if created {
		// The title of a page of its own becomes that of a section.
		added = "#" + added
	}
	heading, _, _ := strings.Cut(added, "\n")
	standsAlone := p.section != "" && slices.Equal(strings.Fields(heading), strings.Fields("## "+p.section))
	if !weAppended || !standsAlone && (created || !theyAppended) {
		return "", false
	}
	added = "\n\n" + strings.ReplaceAll(added, "\r\n", "\n")
	if strings.Contains(p.theirs, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return strings.TrimRight(p.theirs, "\r\n") + added, true
}

// addedAtEnd gives the lines that a page has gained, if it still begins with all that it had.
func addedAtEnd(was, now string) (string, bool) {
	was = strings.TrimRight(was, "\r\n")
	rest, kept := strings.CutPrefix(now, was)
	added := strings.TrimLeft(rest, "\r\n")
	return added, kept && (was == "" || added != rest)
}
