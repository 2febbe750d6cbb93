package locate

import (
	"math"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// mostOutlined bounds the source that one ranking outlines, in bytes.
const mostOutlined = 3 << 20

// likelyFiles chooses the files that are worth outlining, and gives the evidence that their units share.
func likelyFiles(files []*file, words terms, mentions map[string]*mention, frames []frame) ([]*file, map[*file]evidence) {
	texts := inParallel(files, func(f *file) string { return f.text() })
	inText := words.scores(texts)
	inPath := words.scores(mapped(files, func(f *file) string { return strings.TrimSuffix(f.path, path.Ext(f.path)) }))
	declares := declaring(texts, mentions)
	shared, scores := make(map[*file]evidence, len(files)), make([]float64, len(files))
	for i, f := range files {
		e := evidence{wordsInFile: inText[i], wordsInPath: inPath[i], fileDeclares: declares[i]}
		e[fileSize] = math.Log(1+float64(len(texts[i]))/2000) / 4
		e[fileNamed] = truth(slices.ContainsFunc(frames, func(at frame) bool { return at.file == f }))
		e[peripheral] = truth(isPeripheral(f.path)) * (1 - e[fileNamed])
		shared[f], scores[i] = e, e.odds()*math.Exp(2*declares[i]+2*e[fileNamed])
	}
	likely, room := best(files, scores, len(files)), mostOutlined
	for i, f := range likely {
		if room -= len(f.text()); room < 0 {
			return likely[:i], shared
		}
	}
	return likely, shared
}

var declaringWords = setOf(strings.Fields("def class func function fn fun type struct interface enum trait const let var"))

// declaring scores each text by the mentioned names that it seems to declare, with no parse.
func declaring(texts []string, mentions map[string]*mention) []float64 {
	declared := inParallel(texts, func(text string) (names []string) {
		for line := range strings.Lines(text) {
			announced := false
			for at, name := range eachIdentifier(line) {
				if (announced || at == 0) && mentions[name] != nil && !declaringWords[name] {
					names = append(names, name)
				}
				if announced = declaringWords[name] || announced && strings.HasPrefix(line, "func ("); !announced && at > 0 {
					break
				}
			}
		}
		return distinct(names)
	})
	having := counted(slices.Concat(declared...))
	return shares(mapped(declared, func(names []string) (sum float64) {
		for _, name := range names {
			sum += mentions[name].strength(name) * (1 + truth(mentions[name].inTitle)) / float64(having[name])
		}
		return math.Sqrt(sum)
	}))
}

var peripheralFolders = setOf(strings.Fields("example examples samples doc docs bench benchmark benchmarks demo demos"))

// isPeripheral reports whether a source file only shows, measures or describes the project's code.
func isPeripheral(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	return lang.OnlyDeclares(file) || peripheralFolders[top] || strings.Contains(file, "/examples/") || strings.HasPrefix(top, "benchmark.")
}
