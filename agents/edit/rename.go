package edit

import (
	"io/fs"
	"regexp"
	"strings"
	"unicode"

	"assay/pipeline/lang"
	"assay/worktree/patch"
)

// Rename changes a whole word in the files that have it, in code and comments alike.
// In a page, a name that is also an ordinary word changes only where it is written as code.
func Rename(tree fs.FS, files []string, from, to string) []patch.File {
	word := regexp.MustCompile(`[\pL\pN_$]*` + regexp.QuoteMeta(from) + `[\pL\pN_$]*`)
	ordinary := !strings.ContainsFunc(from[1:], unicode.IsUpper) && !strings.Contains(from, "_")
	var renamed []patch.File
	for _, file := range files {
		content, err := fs.ReadFile(tree, file)
		text := string(content)
		if err != nil || strings.ContainsRune(text, 0) {
			continue
		}
		var changes []change
		for _, at := range word.FindAllStringIndex(text, -1) {
			asCode := strings.IndexAny(text[at[1]:], "(`") == 0 || at[0] > 0 && strings.ContainsRune(".`", rune(text[at[0]-1]))
			if text[at[0]:at[1]] == from && (asCode || !ordinary || !lang.IsDoc(file)) {
				changes = append(changes, change{at[0], at[1], to})
			}
		}
		if len(changes) > 0 {
			renamed = append(renamed, patch.File{Path: file, Text: lang.Tidy(tree, file, text, splice(text, changes))})
		}
	}
	return renamed
}
