package agents

import (
	"cmp"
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
	// isTable is true for a value of several lines.
	isTable bool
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
	// isSuspect is false for a signature, a comment, and code that the failing check skipped.
	isSuspect, skipped, crashed bool
	weight                      float64
}

// excerptOf leaves out a place's documentation. Of a long place it takes the lines with the most weight.
func excerptOf(brief Brief, place locate.Place, words, output string, trail Trail) excerpt {
	source, frames := brief.read(place.File), framesIn(output, place.File)
	// Some runners quote the line of a crash, and do not number it.
	const telling = 16
	quoted := each(strings.Split(output, "\n"), strings.TrimSpace)
	d, isDeclared := declarationAt(brief, place)
	code := excerpt{isTable: isDeclared && d.Kind == lang.Value && d.Span.EndLine > d.Span.Line+1}
	start, opens := strings.Count(source[:d.Code], "\n")+1, d.Body.Line
	if lang.TraitsOf(place.File).Indented {
		opens--
	}
	skipped := false
	for i, text := range slices.Collect(strings.Lines(placeText(brief, place))) {
		number, bare := place.Line+i, strings.TrimSpace(text)
		if number < start || d.Docstring.Line <= number && number <= d.Docstring.EndLine {
			continue
		}
		if code.body == 0 && d.Body.End > 0 && number > opens && bare != "" {
			code.body = len(code.lines)
		}
		isCode := identifier().MatchString(bare) && !strings.HasPrefix(bare, cmp.Or(lang.TraitsOf(place.File).Comment, "#"))
		// A comment is taken to go with the code above it.
		skipped = trail.skips(place.File, number) || skipped && !trail.Lines[place.File][number] && !isCode
		code.lines = append(code.lines, numberedLine{
			number: number, text: strings.TrimSuffix(text, "\n") + "\n", crashed: slices.Contains(frames, number) || len(bare) >= telling && slices.Contains(quoted, bare),
			isSuspect: isCode && number > opens && (number > start || !code.isTable) && !skipped, skipped: skipped,
		})
	}
	weighLines(code.lines, words)
	if len(code.lines) > mostExcerpt {
		code.lines, code.body = bestRun(code.lines, mostExcerpt/2), 0
	}
	code.values = valuesUsed(brief, place, code.text())
	return code
}

func valuesUsed(brief Brief, place locate.Place, code string) (values string) {
	const shortValue = 160
	source, used := brief.read(place.File), identifier().FindAllString(code, -1)
	for _, d := range declarations(brief, place.File) {
		if text := source[d.Code:d.Span.End]; d.Kind == lang.Value && d.Name != place.Name && len(values+text) <= shortValue && slices.Contains(used, d.Name) {
			values += text + "\n\n"
		}
	}
	return values
}

// indentStep is what the code's first indented block adds to its margin.
func (e excerpt) indentStep() string {
	for i, line := range e.lines[1:] {
		if step, deeper := strings.CutPrefix(indentOf(line.text), indentOf(e.lines[i].text)); deeper && step != "" && strings.TrimSpace(e.lines[i].text) != "" {
			return step
		}
	}
	return "\t"
}

// likeliest lists the indexes of the lines that may be at fault, by weight. It is never empty.
func (e excerpt) likeliest() []int {
	var order []int
	for i, line := range e.lines {
		if line.isSuspect {
			order = append(order, i)
		}
	}
	if len(order) == 0 {
		return []int{0}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(e.lines[b].weight, e.lines[a].weight) })
	return order
}

var (
	goesOn    = regexp.MustCompile(`(?:[,(\[\\=+|&?]|[=(,]\s*\{|\bswitch\b.*)\s*$`)
	continues = regexp.MustCompile(`^\s*(?:[})\].?:&|+]|(?:else|elif|except|finally|case|default)\b)`)
)

// seams lists the lines, after a function's first, before which a statement can go, the likeliest first.
// The code after a telling line is as likely to lack something as the code before it.
func (e excerpt) seams() []int {
	seams := slices.DeleteFunc(e.likeliest(), func(at int) bool {
		return e.isTable || at <= e.body || continues.MatchString(e.lines[at].text) || goesOn.MatchString(e.lines[at-1].text)
	})
	near := func(at int) float64 {
		return e.lines[at].weight + e.lines[at-1].weight + e.lines[max(at-2, 0)].weight/2
	}
	slices.SortStableFunc(seams, func(a, b int) int { return cmp.Compare(near(b), near(a)) })
	return seams
}

// framesIn lists the lines of a file that an output names.
func framesIn(output, file string) []int {
	frames := regexp.MustCompile(`\b`+regexp.QuoteMeta(path.Base(file))+`(?::|", line )(\d+)`).FindAllStringSubmatch(output, -1)
	return each(frames, func(found []string) int {
		line, _ := strconv.Atoi(found[1])
		return line
	})
}

// wordBreak is where two words meet within a name.
var wordBreak = regexp.MustCompile(`([a-z])_?([A-Z])|_`)

// weighLines favours the line of a crash, then those that have the spec's rarer words, of the lines that may have run.
func weighLines(lines []numberedLine, words string) {
	const shortest, crashWeight, runWeight = 3, 10, 0.05
	lineWords := each(lines, func(l numberedLine) []string {
		return identifier().FindAllString(strings.ToLower(l.text+" "+wordBreak.ReplaceAllString(l.text, "$1 $2")), -1)
	})
	for _, word := range distinct(identifier().FindAllString(strings.ToLower(words), -1)) {
		var holders []int
		for i := range lines {
			if len(word) >= shortest && slices.Contains(lineWords[i], word) {
				holders = append(holders, i)
			}
		}
		for _, i := range holders {
			lines[i].weight += 1 / float64(len(holders))
		}
	}
	for i, line := range lines {
		switch {
		case line.crashed:
			lines[i].weight += crashWeight
		case line.isSuspect:
			lines[i].weight += runWeight
		case line.skipped:
			lines[i].weight = 0
		}
	}
}

// bestRun is the run of lines with the most weight, which counts for more near its middle.
func bestRun(lines []numberedLine, size int) []numberedLine {
	best, most := 0, 0.0
	for start := range len(lines) - size + 1 {
		sum := 0.0
		for i, line := range lines[start : start+size] {
			sum += line.weight * float64(size+min(i, size-1-i))
		}
		if sum > most {
			best, most = start, sum
		}
	}
	return lines[best : best+size]
}
