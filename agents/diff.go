package agents

import (
	"slices"
	"strings"

	"assay/pipeline/lang"
)

const mostDiff = 32000

// fileDiff is one file's part of a unified diff.
type fileDiff struct {
	path  string
	lines []string
}

// change is a diff without git's headers, and without files that hold secrets.
type change []fileDiff

func readDiff(diff string) change {
	var files change
	lines := strings.Split(strings.TrimRight(diff, "\n"), "\n")
	inHunk := false
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			inHunk = false
		case strings.HasPrefix(line, "--- ") && i+2 < len(lines) && strings.HasPrefix(lines[i+1], "+++ ") && strings.HasPrefix(lines[i+2], "@@"):
			name := strings.TrimPrefix(strings.Trim(lines[i+1][4:], "\"\t"), "b/")
			if name == "/dev/null" {
				name = strings.TrimPrefix(strings.Trim(line[4:], "\"\t"), "a/")
			}
			files, inHunk = append(files, fileDiff{path: name}), false
		case strings.HasPrefix(line, "@@") && len(files) > 0:
			inHunk = true
			if last := &files[len(files)-1]; len(last.lines) > 0 {
				last.lines = append(last.lines, "@@")
			}
		case inHunk:
			files[len(files)-1].lines = append(files[len(files)-1].lines, line)
		}
	}
	return slices.DeleteFunc(files, func(f fileDiff) bool { return lang.IsSecret(f.path) })
}

// added lists the lines that the change adds, without their plus signs.
func (c change) added() []string {
	var lines []string
	for _, file := range c {
		for _, line := range file.lines {
			if text, ok := strings.CutPrefix(line, "+"); ok {
				lines = append(lines, text)
			}
		}
	}
	return lines
}

// work leaves out tests, unless the change has nothing else: they restate the criteria.
func (c change) work() change {
	if work := slices.DeleteFunc(slices.Clone(c), func(f fileDiff) bool { return lang.IsTest(f.path) }); len(work) > 0 {
		return work
	}
	return c
}

func (c change) part(most int) part {
	return part{needs: theDiff, most: most, fill: func(room int) string {
		const frame = 200
		return titled("The change:", pack(each(c.work(), func(f fileDiff) piece {
			return piece{f.path, f.path + "\n" + fence("diff", clip(strings.Join(f.lines, "\n"), room-frame))}
		}), room))
	}}
}
