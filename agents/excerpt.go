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
	lines []numberedLine
	// body is the index of a function's first statement, or 0 unless the lines are all of a function.
	body int
	// values are the file's short constants and variables that the lines use.
	values string
}

func (e excerpt) text() string { return joinLines(e.lines) }

func joinLines(lines []numberedLine) string {
	return strings.Join(each(lines, func(l numberedLine) string { return l.text }), "")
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
	code := excerpt{lines: lines}
	if len(lines) > mostExcerpt {
		code.lines = bestRun(lines, lineWeights(lines, words, framesIn(output, place.File)), mostExcerpt/2)
	} else if at >= 0 && decls[at].Body.End > 0 {
		opens := decls[at].Body.Line
		if lang.TraitsOf(place.File).Indented {
			opens--
		}
		code.body = max(slices.IndexFunc(lines, func(l numberedLine) bool { return l.number > opens && strings.TrimSpace(l.text) != "" }), 0)
	}
	const shortValue = 160
	used := identifier().FindAllString(code.text(), -1)
	for _, d := range decls {
		if text := source[d.Code:d.Span.End]; d.Kind == lang.Value && d.Name != place.Name && len(code.values+text) <= shortValue && slices.Contains(used, d.Name) {
			code.values += text + "\n\n"
		}
	}
	return code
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
