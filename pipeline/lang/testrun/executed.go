package testrun

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Executed is what is known of the lines of some files, named from the repository's top.
type Executed struct {
	// Lines holds each line of code that was seen, and whether it ran.
	Lines map[string]map[int]bool
	// Lost holds the files that may have run unobserved.
	Lost map[string]bool
}

// Mark notes a line. One that ran stays so.
func (e Executed) Mark(file string, line int, ran bool) {
	if e.Lines[file] == nil {
		e.Lines[file] = map[int]bool{}
	}
	e.Lines[file][line] = e.Lines[file][line] || ran
}

// Read takes in what hooks wrote to the file "executed" of their folder. Each line is
// "MARK NUMBER FILE": + for a line that ran and - for one that is code, or < and >
// where a process starts and stops holding results for the file that it has not written.
func (e Executed) Read(dir string) {
	text, _ := os.ReadFile(filepath.Join(dir, "executed")) // No hook ran, so nothing is known.
	open := map[string]int{}
	for line := range strings.Lines(string(text)) {
		mark, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		digits, file, _ := strings.Cut(rest, " ")
		switch number, _ := strconv.Atoi(digits); mark {
		case "+", "-":
			e.Mark(file, number, mark == "+")
		case "<":
			open[file]++
		case ">":
			open[file]--
		}
	}
	for file, count := range open {
		e.Lost[file] = e.Lost[file] || count > 0
	}
}

// Meter is how one language measures some files. Its hooks learn of them from Env,
// find them below $ASSAY_COVER_ROOT, and write to the folder $ASSAY_COVER.
type Meter struct {
	Env []string
	// Read, if any, takes in what a command left in that folder in a form of the language's own.
	Read func(dir string, into Executed)
}
