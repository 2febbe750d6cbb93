package reply

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"assay/agents/edit"
)

const noFile = "/dev/null"

var (
	diffStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(?:--- \S.*\n\+\+\+ \S.*\n)@@|\A@@`) })
	hunkLine  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^@@(?: -(\d+))?`) })
)

func isDiff(b block) bool {
	if extension := path.Ext(b.path); extension == ".diff" || extension == ".patch" {
		return false
	}
	first, _, _ := strings.Cut(b.text, "\n")
	start := diffStart().FindStringIndex(b.text)
	return b.tag == "diff" && !strings.Contains(b.text, "<<<<< SEARCH") || start != nil && (start[0] == 0 || b.path == "" || strings.HasPrefix(first, "diff "))
}

// diffActions makes a replacement of each hunk, so that it applies only where its old lines stand. Counts are not needed.
func diffActions(text, file string) []Action {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	hunk, inHunk, moved := edit.Edit{Kind: edit.Replace, Path: file}, !diffStart().MatchString(text), 0
	var hunks []edit.Edit
	flush := func() {
		if hunk.Old != hunk.Text {
			hunks = append(hunks, hunk)
			moved += strings.Count(hunk.Text, "\n") - strings.Count(hunk.Old, "\n")
		}
		hunk.Old, hunk.Text = "", ""
	}
	for i := 0; i < len(lines); i++ {
		switch line := lines[i]; {
		case strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ "):
			flush()
			i++
			hunk, inHunk, moved = edit.Edit{Kind: edit.Replace, Path: diffPath(lines[i], "b/")}, false, 0
			if diffPath(line, "a/") == noFile {
				hunk.Kind = edit.Write
			}
		case strings.HasPrefix(line, "@@"):
			flush()
			start, _ := strconv.Atoi(hunkLine().FindStringSubmatch(line)[1])
			hunk.Line, inHunk = start+moved, true
		case strings.HasPrefix(line, "diff "):
			inHunk = false
		case !inHunk, strings.HasPrefix(line, `\ `):
		case line == "" || line[0] == ' ':
			hunk.Old += strings.TrimPrefix(line, " ") + "\n"
			hunk.Text += strings.TrimPrefix(line, " ") + "\n"
		case line[0] == '-':
			hunk.Old += line[1:] + "\n"
		case line[0] == '+':
			hunk.Text += line[1:] + "\n"
		default:
			return []Action{malformed("in the diff, `" + line + "` begins with none of +, - and a space; use SEARCH and REPLACE")}
		}
	}
	flush()
	return hunkActions(hunks)
}

func hunkActions(hunks []edit.Edit) []Action {
	var actions []Action
	for _, hunk := range hunks {
		switch {
		case hunk.Path == noFile:
			return []Action{malformed("only the plan can delete a file")}
		case hunk.Path == "":
			return []Action{malformed("the diff names no file")}
		case hunk.Kind == edit.Replace && strings.TrimSpace(hunk.Old) == "":
			return []Action{malformed(hunk.Path + ": a hunk needs an unchanged line to say where it goes")}
		}
		actions = append(actions, editing(hunk))
	}
	return actions
}

func diffPath(header, prefix string) string {
	file, _, _ := strings.Cut(header[len("+++ "):], "\t")
	return strings.TrimPrefix(strings.TrimSpace(file), prefix)
}
