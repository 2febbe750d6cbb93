package ui

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/run"
	"assay/ui/report"
)

// Syntax colours cost time by the byte, so a very long diff or line goes without.
const (
	maxColouredRows = 3000
	maxColouredLine = 400
)

func (l look) diffStat(file report.Change) string {
	return l.Good.Render(fmt.Sprintf("+%d", file.Added)) + " " + l.Bad.Render(fmt.Sprintf("-%d", file.Removed))
}

// diffOf lays out a diff: the list of its files, then a section for each.
func diffOf(state run.State, load func() (string, error)) layout {
	return func(l look, width int) (document, error) {
		text, err := load()
		changes := report.Changes(state, text)
		if err != nil || len(changes) == 0 {
			return document{rows: []string{" Nothing has changed yet."}}, err
		}
		doc := document{rows: l.fileList(changes, width), sections: []section{{}}}
		var files []laidFile
		for _, file := range changes {
			doc.rows = append(doc.rows, "")
			doc.sections = append(doc.sections, section{name: oneLine(file.File), row: len(doc.rows)})
			doc.rows = append(doc.rows, l.rule(oneLine(file.File), "", l.diffStat(file), width, false))
			files = append(files, doc.addFile(l, file, width))
		}
		doc.stops = stopsOf(state, files)
		return doc, nil
	}
}

func (l look) fileList(changes []report.Change, width int) (rows []string) {
	longest := 0
	for _, file := range changes {
		longest = max(longest, ansi.StringWidth(oneLine(file.File)))
	}
	for _, file := range changes {
		facts := l.Muted.Render(oneLine(file.Purpose()))
		if untested := file.Untested(); untested != "" {
			facts = l.Warn.Render(l.Glyphs.Attention+" "+untested) + "  " + facts
		}
		rows = append(rows, " "+l.fit(oneLine(file.File), min(longest, width/2))+"  "+l.fit(l.diffStat(file), 10)+" "+facts)
	}
	return rows
}

func (doc *document) addFile(l look, file report.Change, width int) laidFile {
	const gutter = 8
	var lexer chroma.Lexer
	if len(doc.rows)+len(file.Lines) < maxColouredRows {
		lexer = lexers.Match(path.Base(file.File))
	}
	laid, number := laidFile{Change: file}, 0
	for _, line := range file.Lines {
		line = paragraph(line)
		margin, code := spaces(gutter), l.Muted.Render(line)
		switch {
		case strings.HasPrefix(line, "@@"):
			_, after, _ := strings.Cut(line, "+")
			_, _ = fmt.Sscanf(after, "%d", &number)
		case strings.HasPrefix(line, "-"):
			margin, code = l.Bad.Bold(true).Render("      - "), l.Bad.Render(line[1:])
		case strings.HasPrefix(line, "+"):
			margin, code = l.Good.Bold(true).Render(fmt.Sprintf("%5d + ", number)), l.syntax(lexer, line[1:])
			if slices.Contains(file.Unrun, number) {
				margin = l.Warn.Bold(true).Render(fmt.Sprintf("%s%4d + ", l.Glyphs.Attention, number))
				if !slices.Contains(file.Unrun, number-1) {
					doc.unrun = append(doc.unrun, len(doc.rows)-1)
				}
			}
			number++
		case strings.HasPrefix(line, " "):
			margin, code = l.Muted.Render(fmt.Sprintf("%5d   ", number)), l.syntax(lexer, line[1:])
			number++
		}
		laid.rows = append(laid.rows, len(doc.rows))
		for _, row := range wrap(code, width-gutter) {
			doc.rows, margin = append(doc.rows, margin+row), spaces(gutter)
		}
	}
	return laid
}

func (l look) syntax(lexer chroma.Lexer, code string) string {
	if lexer == nil || len(code) > maxColouredLine {
		return code
	}
	tokens, err := chroma.Tokenise(lexer, nil, code+"\n")
	if err != nil {
		return code
	}
	var out strings.Builder
	for _, token := range tokens {
		out.WriteString(l.tokenStyle(token.Type).Render(strings.TrimSuffix(token.Value, "\n")))
	}
	return out.String()
}

func (l look) tokenStyle(kind chroma.TokenType) lipgloss.Style {
	switch {
	case kind.InCategory(chroma.Keyword):
		return l.Model
	case kind.InCategory(chroma.Literal):
		return l.Warn
	case kind.InCategory(chroma.Comment):
		return l.Muted
	case kind == chroma.NameFunction, kind == chroma.NameClass, kind == chroma.NameBuiltin:
		return l.Accent
	}
	return lipgloss.NewStyle()
}
