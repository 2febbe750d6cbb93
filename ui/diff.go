package ui

import (
	"fmt"
	"path"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Syntax colours cost time by the byte, so a very long diff or line goes without.
const (
	maxColouredRows = 3000
	maxColouredLine = 400
)

// diffFile is one file of a unified diff. Its lines start at the first hunk, or say why there is none.
type diffFile struct {
	name           string
	added, removed int
	lines          []string
}

func parseDiff(text string) []diffFile {
	var files []diffFile
	inHunk := false
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if names, ok := strings.CutPrefix(line, "diff --git "); ok {
			if at := strings.LastIndex(names, " b/"); at >= 0 {
				names = names[at+len(" b/"):]
			}
			files, inHunk = append(files, diffFile{name: names}), false
			continue
		}
		inHunk = inHunk || strings.HasPrefix(line, "@@")
		word, _, _ := strings.Cut(line, " ")
		if len(files) == 0 || !inHunk && (word == "index" || word == "---" || word == "+++") {
			continue
		}
		file := &files[len(files)-1]
		file.lines = append(file.lines, line)
		if strings.HasPrefix(line, "+") {
			file.added++
		} else if strings.HasPrefix(line, "-") {
			file.removed++
		}
	}
	return files
}

func (l look) diffStat(file diffFile) string {
	return l.Good.Render(fmt.Sprintf("+%d", file.added)) + " " + l.Bad.Render(fmt.Sprintf("-%d", file.removed))
}

// diffOf lays out a diff with a section for each file.
func diffOf(load func() (string, error)) layout {
	return func(l look, width int) (document, error) {
		text, err := load()
		if err != nil {
			return document{}, err
		}
		var doc document
		for _, file := range parseDiff(text) {
			doc.sections = append(doc.sections, section{name: oneLine(file.name), row: len(doc.rows)})
			doc.rows = append(doc.rows, l.rule(oneLine(file.name), "", l.diffStat(file), width, false))
			var lexer chroma.Lexer
			if len(doc.rows)+len(file.lines) < maxColouredRows {
				lexer = lexers.Match(path.Base(file.name))
			}
			doc.rows = append(append(doc.rows, l.diffRows(file, lexer, width)...), "")
		}
		if len(doc.rows) == 0 {
			doc.rows = []string{" Nothing has changed yet."}
		}
		return doc, nil
	}
}

func (l look) diffRows(file diffFile, lexer chroma.Lexer, width int) []string {
	const gutter = 8
	var rows []string
	number := 0
	for _, line := range file.lines {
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
			number++
		case strings.HasPrefix(line, " "):
			margin, code = l.Muted.Render(fmt.Sprintf("%5d   ", number)), l.syntax(lexer, line[1:])
			number++
		}
		for _, row := range wrap(code, width-gutter) {
			rows, margin = append(rows, margin+row), spaces(gutter)
		}
	}
	return rows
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
