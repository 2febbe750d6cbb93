package agents

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	markdown "github.com/yuin/goldmark/text"

	"assay/specs"
)

// readme is the page that the documenter adds to.
type readme struct{ path, text string }

// findReadme reports false when the README is not Markdown: a new one would be shown in its place.
func findReadme(brief Brief) (readme, bool) {
	path := "README.md"
	if at := slices.IndexFunc(brief.Paths, func(file string) bool { return strings.EqualFold(file, path) }); at >= 0 {
		return readme{brief.Paths[at], brief.read(brief.Paths[at])}, true
	}
	return readme{path: path}, !slices.ContainsFunc(brief.Paths, func(file string) bool { return isReadme(file) && !strings.Contains(file, "/") })
}

func parseMarkdown(source []byte) ast.Node {
	return goldmark.DefaultParser().Parse(markdown.NewReader(source))
}

// pageHeading is a heading with words, and where its line starts. One that opens the page is its title.
type pageHeading struct {
	words       string
	line, level int
	opens       bool
}

func (r readme) headings() []pageHeading {
	var all []pageHeading
	for node := parseMarkdown([]byte(r.text)).FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok && heading.Lines().Len() > 0 {
			words := heading.Lines().At(0)
			line := strings.LastIndexByte(r.text[:words.Start], '\n') + 1
			all = append(all, pageHeading{r.text[words.Start:words.Stop], line, heading.Level, node.PreviousSibling() == nil})
		}
	}
	return all
}

// bounds finds the text between the heading with this title and the next heading of any level.
func (r readme) bounds(title string) (start, end int, found bool) {
	for _, heading := range r.headings() {
		if found {
			return start, heading.line, true
		}
		if r.text[heading.line] == '#' && strings.EqualFold(heading.words, title) {
			rest, _, _ := strings.Cut(r.text[heading.line:], "\n")
			start, found = min(heading.line+len(rest)+1, len(r.text)), true
		}
	}
	return start, len(r.text), found
}

// aboutTheProject matches the headings of what a README ends with, once it has said how the project is used.
var aboutTheProject = regexp.MustCompile(`(?i)^\W*(licen[sc]|copyright|contribut|develop|authors?\b|maintainers?\b|credits\b|acknowledg|thanks\b|sponsor|related\b|see also\b)`)

// closing finds where the page's last sections about the project start, and the level of a section to put before them.
func (r readme) closing() (at, level int) {
	const usual = 2
	at, level = len(r.text), usual
	for _, heading := range r.headings() {
		switch begun := at < len(r.text); {
		case heading.opens, begun && heading.level > level:
		case !aboutTheProject.MatchString(heading.words):
			at, level = len(r.text), usual
		case !begun:
			at, level = heading.line, heading.level
		}
	}
	return at, level
}

func (r readme) section(title string) string {
	start, end, found := r.bounds(title)
	if !found {
		return ""
	}
	return strings.TrimSpace(r.text[start:end])
}

// with gives the page with a body under a title. No line of the page is lost:
// a section of that title is replaced only by a body that keeps all its lines,
// and is otherwise added to.
func (r readme) with(title, body string) string {
	title = oneLine(title)
	if strings.TrimSpace(r.text) == "" {
		return "# " + title + "\n\n" + body + "\n"
	}
	start, end, found := r.bounds(title)
	if !found {
		at, level := r.closing()
		return r.join(r.text[:at], strings.Repeat("#", level)+" "+title+"\n\n"+body, r.text[at:])
	}
	old := r.text[start:end]
	lost := func(line string) bool { return !strings.Contains(body, strings.TrimSpace(line)) }
	if !slices.ContainsFunc(strings.Split(old, "\n"), lost) {
		return r.join(r.text[:start], body, r.text[end:])
	}
	fresh := slices.DeleteFunc(strings.Split(body, "\n\n"), func(paragraph string) bool { return strings.Contains(oneLine(old), oneLine(paragraph)) })
	if len(fresh) == 0 {
		return r.text
	}
	return r.join(r.text[:end], strings.Join(fresh, "\n\n"), r.text[end:])
}

// join sets new text off with blank lines, in the page's own line endings.
func (r readme) join(before, middle, after string) string {
	middle = "\n\n" + middle + "\n"
	if after != "" {
		middle += "\n"
	}
	if strings.Contains(r.text, "\r\n") {
		middle = strings.ReplaceAll(middle, "\n", "\r\n")
	}
	return strings.TrimRight(before, "\r\n") + middle + after
}

const mostExamples = 8

// plainProse takes off a wrapping fence and a leading heading, and keeps other headings below the section's own.
func plainProse(text string) string {
	text = strings.TrimSpace(text)
	for _, opener := range []string{"```markdown\n", "```md\n"} {
		if inner, ok := strings.CutPrefix(text, opener); ok {
			text = strings.TrimSpace(strings.TrimSuffix(inner, "```"))
		}
	}
	if strings.HasPrefix(text, "#") {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(strings.NewReplacer("\n# ", "\n### ", "\n## ", "\n### ").Replace(text))
}

func examplesText(proved []specs.Criterion) string {
	var calls []string
	var steps []specs.ConsoleStep
	for _, k := range proved {
		calls = append(calls, each(k.Examples, exampleText)...)
		if len(steps) < mostExamples {
			steps = append(steps, k.Console...)
		}
	}
	calls = distinct(calls)
	text := bullets("Examples:\n", calls[:min(len(calls), mostExamples)])
	if len(steps) > 0 {
		text = paragraphs(text, fence("console", transcript(steps)))
	}
	return text
}
