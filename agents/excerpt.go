package agents

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/agents/locate"
	"assay/pipeline/lang"
)

// mostExcerpt is how many lines of code a weak model is shown.
const mostExcerpt = 50

// excerpt is the part of a place that is worth a weak model's time.
type excerpt struct {
	text string
	// whole is true for all of a function.
	whole bool
}

type numberedLine struct {
	number int
	text   string
}

// excerptOf leaves out a place's documentation. Of a long place it takes the lines
// that a failure's output points at, or that have the most of the spec's rarer words.
func excerptOf(brief Brief, place locate.Place, words, output string) excerpt {
	source := brief.read(place.File)
	lineAt := func(offset int) int { return strings.Count(source[:offset], "\n") + 1 }
	decls := declarations(brief, place.File)
	at := slices.IndexFunc(decls, func(d lang.Decl) bool { return d.Name == place.Name && d.Span.EndLine == place.End })
	var lines []numberedLine
	for i, text := range slices.Collect(strings.Lines(placeText(brief, place))) {
		number := place.Line + i
		if at >= 0 && (number < lineAt(decls[at].Code) || decls[at].Docstring.Line <= number && number <= decls[at].Docstring.EndLine) {
			continue
		}
		lines = append(lines, numberedLine{number, text})
	}
	whole := at >= 0 && decls[at].Body.End > 0 && len(lines) <= mostExcerpt
	if len(lines) > mostExcerpt {
		lines = bestRun(lines, lineWeights(lines, words, framesIn(output, place.File)), mostExcerpt/2)
	}
	return excerpt{strings.Join(each(lines, func(l numberedLine) string { return l.text }), ""), whole}
}

// framesIn lists the lines of a file that an output names.
func framesIn(output, file string) []int {
	frames := regexp.MustCompile(`\b`+regexp.QuoteMeta(path.Base(file))+`(?::|", line )(\d+)`).FindAllStringSubmatch(output, -1)
	return each(frames, func(found []string) int {
		line, _ := strconv.Atoi(found[1])
		return line
	})
}

func lineWeights(lines []numberedLine, words string, frames []int) []float64 {
	const shortest, frameWeight = 3, 10
	weights := make([]float64, len(lines))
	lineWords := each(lines, func(l numberedLine) []string { return identifier().FindAllString(strings.ToLower(l.text), -1) })
	for _, word := range distinct(identifier().FindAllString(strings.ToLower(words), -1)) {
		var holders []int
		for i := range lines {
			if len(word) >= shortest && slices.Contains(lineWords[i], word) {
				holders = append(holders, i)
			}
		}
		for _, i := range holders {
			weights[i] += 1 / float64(len(holders))
		}
	}
	for i, line := range lines {
		if slices.Contains(frames, line.number) {
			weights[i] += frameWeight
		}
	}
	return weights
}

// bestRun is the run of lines with the most weight, which counts for more near its middle.
func bestRun(lines []numberedLine, weights []float64, size int) []numberedLine {
	best, most := 0, 0.0
	for start := range len(lines) - size + 1 {
		sum := 0.0
		for i, weight := range weights[start : start+size] {
			sum += weight * float64(size+min(i, size-1-i))
		}
		if sum > most {
			best, most = start, sum
		}
	}
	return lines[best : best+size]
}
