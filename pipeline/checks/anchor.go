package checks

import (
	"io/fs"
	"strings"

	"assay/pipeline/lang"
	"assay/worktree/patch"
)

// anchored adds to files what makes source files declare just those of the new test files that are there.
func (l Layer) anchored(tree fs.FS, files []patch.File, tests []string) []patch.File {
	for _, test := range tests {
		laid := patch.Overlay(tree, files)
		source, anchor := lang.Anchor(laid, test)
		before, exists := read(laid, source)
		if _, old := read(l.Base, test); old || !exists {
			continue
		}
		if strings.Contains(before, "\r\n") {
			anchor = strings.ReplaceAll(anchor, "\n", "\r\n")
		}
		// The last line is the declaration itself, which the code may hold in a form of its own.
		trimmed := strings.TrimSpace(anchor)
		declared := strings.Contains(before, trimmed[strings.LastIndex(trimmed, "\n")+1:])
		if _, wanted := read(laid, test); wanted && !declared {
			files = patch.Layered(files, []patch.File{{Path: source, Text: before + anchor}})
		} else if !wanted && strings.Contains(before, anchor) {
			files = patch.Layered(files, []patch.File{{Path: source, Text: strings.Replace(before, anchor, "", 1)}})
		}
	}
	return files
}
