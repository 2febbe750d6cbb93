// Package repomap picks the code that a prompt needs. It reads through an fs.FS,
// and never lets a secret, generated or binary file into any text.
package repomap

import (
	"bytes"
	"cmp"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"assay/pipeline/lang"
)

const (
	// mostRead is how many files are searched once something has been found.
	mostRead = 400
	// largest bounds a file that is searched.
	largest = 1 << 20
)

// showable reports whether a path may be named in a prompt.
func showable(file string) bool { return !lang.IsSecret(file) && !lang.IsGenerated(file, nil) }

// read gives a file's text, unless it must stay out of prompts.
func read(tree fs.FS, file string) ([]byte, bool) {
	if !showable(file) {
		return nil, false
	}
	text, err := fs.ReadFile(tree, file)
	return text, err == nil && !lang.IsGenerated(file, text) && bytes.IndexByte(text, 0) < 0
}

// words splits a name or a path at punctuation and at capitals, in lower case.
func words(text string) []string {
	var found []string
	start, previous := -1, ' '
	for i, r := range text + " " {
		letter := unicode.IsLetter(r) || unicode.IsDigit(r)
		if start >= 0 && (!letter || unicode.IsUpper(r) && !unicode.IsUpper(previous)) {
			found, start = append(found, strings.ToLower(text[start:i])), -1
		}
		if letter && start < 0 {
			start = i
		}
		previous = r
	}
	return found
}

type scored struct {
	path  string
	score float64
}

func bestFirst(files []scored) {
	slices.SortStableFunc(files, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
}

// rarity weighs a word by how few of the files have it.
func rarity(having, all int) float64 { return math.Log(1 + float64(all)/float64(max(1, having))) }

// byPath orders files by the rare words that their paths share with the terms.
func byPath(paths, terms []string) []scored {
	having := map[string]int{}
	for _, term := range terms {
		for _, word := range words(term) {
			having[word] = 0
		}
	}
	files, shared := make([]scored, len(paths)), make([][]string, len(paths))
	for i, file := range paths {
		for _, word := range words(strings.TrimSuffix(file, path.Ext(file))) {
			if _, wanted := having[word]; wanted && !slices.Contains(shared[i], word) {
				having[word]++
				shared[i] = append(shared[i], word)
			}
		}
	}
	for i, file := range paths {
		files[i] = scored{file, -float64(strings.Count(file, "/")) / 100}
		for _, word := range shared[i] {
			files[i].score += 2 * rarity(having[word], len(paths))
		}
	}
	bestFirst(files)
	return files
}

// rank orders files by their paths and their text. In a large project it reads
// the likeliest files first, and the rest only while nothing stands out.
func rank(tree fs.FS, paths, terms []string) []scored {
	var files []scored
	var holds [][]int
	having := make([]int, len(terms))
	candidates := byPath(paths, terms)
	standsOut := len(candidates) > mostRead && candidates[0].score > candidates[mostRead].score+1
	for _, file := range candidates {
		if len(files) >= mostRead && standsOut {
			break
		}
		text, ok := read(tree, file.path)
		if !ok || len(text) > largest {
			continue
		}
		var held []int
		for i, term := range terms {
			if bytes.Contains(text, []byte(term)) {
				having[i]++
				held, standsOut = append(held, i), standsOut || isName(term)
			}
		}
		files, holds = append(files, file), append(holds, held)
	}
	for i := range files {
		for _, term := range holds[i] {
			weight := rarity(having[term], len(files))
			if isName(terms[term]) {
				weight *= 3
			}
			files[i].score += weight
		}
		if lang.LanguageOf(files[i].path) == "" || lang.IsTest(files[i].path) {
			files[i].score /= 4
		}
	}
	bestFirst(files)
	return files
}

// isName tells an identifier of several words from a word of prose.
func isName(term string) bool { return len(words(term)) > 1 }
