package source

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Where specs are kept, what they are saved as, and what else lies beside them.
const (
	specFolders    = "docs doc specs spec .specify/specs .kiro/specs openspec features product-specs backlog/tasks .assay/specs"
	specExtensions = ".md .markdown .txt .feature .pdf .html .htm .docx"
	skippedFolders = "node_modules vendor archive testdata"
	mainNames      = "spec requirements bugfix"
	companionNames = "readme changelog license contributing agents claude plan tasks design research quickstart datamodel proposal project"
	maxDepth       = 6
)

func among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

func nameWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// stemOf is a file's name with no extension, ".spec" or ".product-spec".
func stemOf(file string) string {
	stem := strings.TrimSuffix(strings.ToLower(path.Base(file)), strings.ToLower(path.Ext(file)))
	return strings.TrimSuffix(strings.TrimSuffix(stem, ".product-spec"), ".spec")
}

func isMain(file string) bool {
	return among(mainNames, stemOf(file)) && !strings.HasSuffix(file, ".txt")
}
func isCompanion(file string) bool {
	return among(companionNames, strings.Join(nameWords(stemOf(file)), ""))
}

// documents lists the documents in a folder of root, down to a depth, as slash
// paths relative to root. Links are not followed, and unreadable folders hold nothing.
func documents(root, folder string, depth int) []string {
	entries, _ := os.ReadDir(filepath.Join(root, folder))
	var files []string
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."), entry.Type()&fs.ModeSymlink != 0:
		case entry.IsDir() && depth > 0 && !among(skippedFolders, entry.Name()):
			files = append(files, documents(root, name, depth-1)...)
		case entry.Type().IsRegular() && among(specExtensions, strings.ToLower(path.Ext(name))):
			files = append(files, name)
		}
	}
	return files
}

// List gives the likely specs of a project, as slash paths relative to root.
func List(root string) []string {
	files := slices.DeleteFunc(documents(root, ".", 0), func(file string) bool { return strings.HasPrefix(file, "requirements") && path.Ext(file) == ".txt" })
	for folder := range strings.FieldsSeq(specFolders) {
		files = append(files, documents(root, folder, maxDepth)...)
	}
	return slices.DeleteFunc(files, isCompanion)
}

// best keeps the files with the highest score above 0.
func best(files []string, score func(file string) int) []string {
	var leaders []string
	top := 1
	for _, file := range files {
		if s := score(file); s > top {
			leaders, top = []string{file}, s
		} else if s == top {
			leaders = append(leaders, file)
		}
	}
	return leaders
}

// inFolder takes a folder's own SPEC.md or the like, else one further down, else its only document.
func (q Query) inFolder(folder string) (Found, error) {
	leaders := best(documents(folder, ".", maxDepth), func(file string) int {
		score := 2
		if isMain(file) {
			score = 4
		} else if isCompanion(file) {
			return 1
		}
		if path.Dir(file) == "." {
			score++
		}
		return score
	})
	if len(leaders) > 0 {
		return q.only(folder, leaders, "the spec in that folder")
	}
	if isBareName(q.Arg) {
		return q.byName()
	}
	return Found{}, fmt.Errorf("find a spec in %q: the folder holds no Markdown, text, Gherkin, PDF, HTML or DOCX file; name the spec's file", q.Arg)
}

func (q Query) byName() (Found, error) {
	wanted := q.Arg
	if among(specExtensions, strings.ToLower(path.Ext(wanted))) {
		wanted = ""
	}
	leaders := best(List(q.Root), func(file string) int {
		if strings.EqualFold(file, q.Arg) || strings.EqualFold(path.Base(file), q.Arg) {
			return exactFile
		}
		return nameScore(nameWords(wanted), file)
	})
	if len(leaders) == 0 {
		return Found{}, fmt.Errorf(`find the spec %q: there is no such file, and no match under docs/ or specs/; give its path, or pass the words with --text "..."`, q.Arg)
	}
	return q.only(q.Root, leaders, fmt.Sprintf("the best match for %q", q.Arg))
}

// How well a file matches a name, from worst to best.
const (
	partOfFolder = iota + 1
	partOfName
	wordsOfName
	sameName
	existingSpec
	exactFile
)

// nameScore goes by a file's name, or by its folder's if it is called SPEC.md or the like.
func nameScore(wanted []string, file string) int {
	if len(wanted) == 0 {
		return 0
	}
	own := stemOf(file)
	if isMain(file) && path.Dir(file) != "." {
		own = path.Base(path.Dir(file))
	}
	have, sought := nameWords(own), strings.Join(wanted, "")
	joined := strings.Join(have, "")
	holds := func(have []string) bool {
		return !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(have, word) })
	}
	same := joined == sought || strings.TrimLeft(joined, "0123456789") == sought
	switch {
	case same && (isMain(file) || strings.HasSuffix(strings.ToLower(file), ".spec.md")):
		return existingSpec
	case same:
		return sameName
	case holds(have):
		return wordsOfName
	case strings.Contains(joined, sought):
		return partOfName
	case holds(nameWords(file)):
		return partOfFolder
	}
	return 0
}

func (q Query) only(base string, leaders []string, why string) (Found, error) {
	const mostShown = 20
	if len(leaders) == 1 {
		return q.open(filepath.Join(base, leaders[0]), why)
	}
	var names []string
	for _, file := range leaders[:min(len(leaders), mostShown)] {
		names = append(names, strconv.Quote(q.shown(filepath.Join(base, file))))
	}
	return Found{}, fmt.Errorf("find the spec %q: %d files fit equally well (%s); name one by its path", q.Arg, len(leaders), strings.Join(names, ", "))
}
