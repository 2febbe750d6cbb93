package specs

import (
	"slices"
	"strings"
)

var (
	demanding = pattern(`(?i)\b(?:must|shall|should|never|always|cannot|may not|(?:has|have|needs?|required) to|returns|raises|throws|prints|exits|rejects|` +
		`devem?|deben?|muss|müssen|darf|doit|doivent)\b|必须|不得|ならない`)
	// introducing is how a paragraph speaks of the criteria, and not of the code.
	introducing = pattern(`(?i)^\W*(?:note|nb|tip|hint|user story|why)\b|\b(?:following|above|below|criteri(?:a|on)|all of these)\b[^.]{0,60}[.:]?\W*$`)
)

// itemised makes items of all that demands something in a section of criteria: table rows,
// doctests and paragraphs. If the section is listed, a paragraph has to be worded as a demand.
func itemised(blocks []block, listed bool) []block {
	var out []block
	lead := ""
	for i, b := range blocks {
		last := len(out) - 1
		afterItem := last >= 0 && out[last].kind == blockItem
		text := oneLine(verbatim(blocks[i : i+1]))
		switch header := b.tableHeader(); {
		case b.kind == blockItem:
			out = append(out, b.led(lead))
		case header >= 0:
			if header == 0 && last >= 0 && out[last].introduces() {
				b.lines, b.line, header, out = slices.Concat(out[last].lines, b.lines), out[last].line, len(out[last].lines), out[:last]
			}
			out = append(out, tableRows(b, header)...)
		case b.isCheck() && last >= 0 && out[last].introduces():
			out[last] = out[last].asItem()
			out[last].lines = slices.Concat(out[last].lines, b.lines)
		case b.isCheck() && (!afterItem || !b.isConsole() && !strings.HasSuffix(joinLines(out[last].lines), ":")):
			out = append(out, block{kind: blockItem, line: b.line, lines: append([]string{""}, b.lines...)}.led(lead))
		case afterItem && (b.isCheck() || belongsAbove(b)):
			out[last].lines = slices.Concat(out[last].lines, b.lines)
		case b.introduces():
			if lead = ""; turnsRound(text) {
				lead = text
			}
			out = append(out, b)
		case b.kind == blockParagraph && !listed, b.kind != blockFence && isDemand(text), i+1 < len(blocks) && b.kind == blockParagraph && blocks[i+1].isConsole():
			out = append(out, b.asItem())
		default:
			out = append(out, b)
		}
	}
	return out
}

func isDemand(text string) bool {
	return demanding().MatchString(prose(text)) && !introducing().MatchString(text) || Criterion{}.worded(text).Check != CheckNone
}

// belongsAbove reports whether a block that is not indented still goes with the item before it.
func belongsAbove(b block) bool {
	return b.kind == blockFence || b.kind == blockParagraph && checkLine().MatchString(strings.TrimSpace(b.lines[0]))
}

func (b block) introduces() bool {
	return b.kind == blockParagraph && !belongsAbove(b) && strings.HasSuffix(strings.TrimRight(joinLines(b.lines), "*_"), ":")
}

func (b block) isConsole() bool {
	f, ok := cutFence(b.lines)
	return ok && len(f.console()) > 0
}

// isCheck reports whether a block is a console session, a doctest or a list of examples.
func (b block) isCheck() bool {
	_, content := b.fence()
	return b.isConsole() || listedExamples(content) != "" || strings.HasPrefix(strings.TrimSpace(joinLines(content)+b.lines[0]), prompt)
}

func (b block) asItem() block {
	return block{kind: blockItem, line: b.line, lines: strings.Split("- "+verbatim([]block{b}), "\n")}
}

// led puts a label that changes what an item means in front of it.
func (b block) led(label string) block {
	if label != "" {
		b.lines = slices.Clone(b.unmarked())
		b.lines[0] = "- " + strings.TrimRight(label, ":： ") + ": " + b.lines[0]
	}
	return b
}

var (
	tableRule = pattern(`^[\s|:]*-[\s:-]*\|[\s|:-]*$|^\s*\|[\s:]*-[\s:-]*$`)
	tableCell = pattern("(?:\\\\\\||`[^`]*`|[^|])*")
	idColumn  = pattern(`^ (?:|id|no|nr|ref|ac|key) $`)
	// A remark says nothing that a test would have to set up, unlike a column such as "Locale".
	remarkColumn = pattern(`^ (?:case|name|description|notes?|why|reason|comments?|scenario|rule|requirement|criteri(?:on|a)|acceptance criteri(?:on|a)|text) $`)
	resultColumn = pattern(` (?:results?|returns?|expected|outputs?|out|want|gives|value|raises|throws|error|exception) `)
)

// tableHeader is the index of the line that names a table's columns, or -1.
func (b block) tableHeader() int {
	if b.kind != blockParagraph {
		return -1
	}
	return max(slices.IndexFunc(b.lines, tableRule().MatchString)-1, -1)
}

func cellsOf(row string) []string {
	cells := tableCell().FindAllString(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(row), "|"), "|"), -1)
	return each(cells, func(cell string) string { return strings.TrimSpace(strings.ReplaceAll(cell, `\|`, "|")) })
}

// tableRows gives each row as an item, led by the words above the table.
func tableRows(table block, header int) []block {
	var rows []block
	columns, lead := cellsOf(table.lines[header]), oneLine(joinLines(table.lines[:header]))
	for i := header + 2; i < len(table.lines); i++ {
		if id, lines := rowText(columns, cellsOf(table.lines[i])); joinLines(lines) != "" {
			row := block{kind: blockItem, line: table.line + i, lines: append([]string{"- " + lines[0]}, lines[1:]...)}
			rows = append(rows, row.led(lead).led(id))
		}
	}
	return rows
}

// rowText words a row as an example if it is a call and its result, and else names each cell by its column.
func rowText(columns, cells []string) (id string, lines []string) {
	var remarks, named, checks []string
	call, result, plain := "", "", true
	for i, cell := range cells {
		column := append(columns, "")[min(i, len(columns))]
		code := strings.Join(listedCode(cell), "")
		switch name := phrase(column); {
		case cell == "":
			continue
		case i == 0 && idColumn().MatchString(name) && calledName(code) == "":
			id = strings.TrimLeft(cell, "0123456789.")
			continue
		case name == " check ":
			checks = append(checks, "check: "+cell)
			continue
		case name == " priority " && priorityLead().MatchString(cell+":"), remarkColumn().MatchString(name) && calledName(code) == "":
			remarks = append(remarks, cell)
			continue
		case turnsRound(column):
		case call == "" && calledName(straightened(code)) != "":
			call = AsCode(code)
		case result == "" && resultColumn().MatchString(name):
			result = outcome(name, cell)
		default:
			plain = false
		}
		named = append(named, strings.TrimPrefix(column+": "+cell, ": "))
	}
	text := strings.Join(named, "; ")
	if plain && len(readExamples(call+" "+result)) > 0 {
		text = call + " " + result
	}
	return id, append([]string{strings.TrimSuffix(strings.Join(append(remarks, text), ": "), ": ")}, checks...)
}

// outcome is the words that follow a call, for a cell in a column of results.
func outcome(column, cell string) string {
	switch {
	case fails().MatchString(cell) || strings.HasPrefix(strings.ToLower(cell), "return"):
		return cell
	case mentions(column, "raises|throws|error|exception") || errorName().MatchString(strings.Trim(cell, "`")):
		return "raises " + cell
	}
	return "returns " + cell
}
