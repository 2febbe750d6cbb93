package specs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

var languageComment = pattern(`^\s*#\s*language\s*:\s*([\w-]+)\s*$`)

// commonDialects are tried for a feature file that does not name its language.
const commonDialects = "en pt es de fr zh-CN ja"

// featureStart finds the line that opens a feature, and its dialect. Only
// comments, tags and one line of title may stand above it.
func featureStart(lines []string) (index int, dialect *gherkin.Dialect) {
	languages, titled := strings.Fields(commonDialects), false
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if match := languageComment().FindStringSubmatch(line); match != nil {
			languages = []string{match[1]}
		}
		if line == "" || line[0] == '#' || line[0] == '@' {
			continue
		}
		for _, language := range languages {
			if d := gherkin.DialectsBuiltin().GetDialect(language); d != nil && keywordOf(line, d.FeatureKeywords(), ":") != "" {
				return i, d
			}
		}
		if titled || strings.HasPrefix(line, "```") {
			break
		}
		titled = true
	}
	return 0, nil
}

// keywordOf is the keyword that line begins with, in any letter case, or "".
func keywordOf(line string, keywords []string, suffix string) string {
	for _, keyword := range keywords {
		if keyword += suffix; len(line) >= len(keyword) && strings.EqualFold(line[:len(keyword)], keyword) {
			return keyword
		}
	}
	return ""
}

func scenarioKeywords(d *gherkin.Dialect) []string {
	return slices.Concat(d.ScenarioKeywords(), d.ScenarioOutlineKeywords())
}

func isGherkin(lines []string) bool {
	start, dialect := featureStart(lines)
	return dialect != nil && slices.ContainsFunc(lines[start:], func(line string) bool {
		return keywordOf(strings.TrimSpace(line), scenarioKeywords(dialect), ":") != ""
	})
}

// parseFeature blanks what stands above the feature, and respells keywords in
// the letter case that the parser wants.
func parseFeature(lines []string) (*messages.Feature, error) {
	start, dialect := featureStart(lines)
	headings := slices.Concat(dialect.FeatureKeywords(), dialect.RuleKeywords(), dialect.BackgroundKeywords(), scenarioKeywords(dialect), dialect.ExamplesKeywords())
	steps, respelled, inDocString := dialect.StepKeywords(), make([]string, len(lines)), false
	for i := start; i < len(lines); i++ {
		text := strings.TrimSpace(lines[i])
		inDocString = inDocString != (strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "```"))
		respelled[i] = lines[i]
		if keyword := cmp.Or(keywordOf(text, headings, ":"), keywordOf(text, steps, "")); keyword != "" && !inDocString {
			respelled[i] = keyword + text[len(keyword):]
		}
	}
	ids := messages.Incrementing{}
	document, err := gherkin.ParseGherkinDocumentForLanguage(strings.NewReader(strings.Join(respelled, "\n")), dialect.Language, ids.NewId)
	if err != nil {
		return nil, err
	}
	if document.Feature == nil {
		return nil, errors.New("it has no feature")
	}
	return document.Feature, nil
}

var gherkinProblem = pattern(`\((\d+):\d+\): .*?(got '.*'|unexpected end of file|inconsistent cell count.*)`)

func (r *reader) readFeature(lines []string) error {
	feature, err := parseFeature(lines)
	if err != nil {
		line, cause := 1, oneLine(err.Error())
		if match := gherkinProblem().FindStringSubmatch(err.Error()); match != nil {
			line, _ = strconv.Atoi(match[1])
			cause = match[2]
		}
		return r.doc.refuse(line, "gherkin", fmt.Sprintf("this is not valid Gherkin (%s): correct that line", cause))
	}
	r.Format, r.expectsCriteria = formatGherkin, true
	r.Title = oneLine(feature.Name)
	r.setGoal(oneLine(feature.Description), int(feature.Location.Line)+1)
	r.addFeature(feature, 0, scope{})
	return nil
}

// readScenarios reads Gherkin out of a fenced block that begins at the line first.
func (r *reader) readScenarios(lines []string, first int, in scope) {
	if _, dialect := featureStart(lines); dialect == nil {
		lines, first = append([]string{"Feature:"}, lines...), first-1
	}
	feature, err := parseFeature(lines)
	if err != nil {
		r.warn(r.doc.at(first), "gherkin", "this block is not valid Gherkin and was not read: correct it, or list the criteria")
		return
	}
	r.addFeature(feature, first-1, in)
}

func (r *reader) addFeature(feature *messages.Feature, offset int, in scope) {
	for _, child := range feature.Children {
		r.addFeatureChild(child.Background, child.Scenario, offset, in)
		if rule := child.Rule; rule != nil {
			text := oneLine(rule.Keyword + ": " + rule.Name + " " + rule.Description)
			inRule := scope{requirement: r.addRequirement(text, offset+int(rule.Location.Line))}
			for _, child := range rule.Children {
				r.addFeatureChild(child.Background, child.Scenario, offset, inRule)
			}
		}
	}
}

func (r *reader) addFeatureChild(background *messages.Background, scenario *messages.Scenario, offset int, in scope) {
	if background != nil {
		heading := block{title: oneLine(background.Keyword + " " + background.Name), line: offset + int(background.Location.Line)}
		r.addContext(heading, joinLines(stepLines(background.Steps)))
	}
	if scenario == nil {
		return
	}
	title := oneLine(scenario.Name + " " + scenario.Description)
	if title != "" && len(scenario.Steps) > 0 {
		title = strings.TrimRight(title, ".") + ":"
	}
	lines := append([]string{title}, stepLines(scenario.Steps)...)
	for _, examples := range scenario.Examples {
		if examples.TableHeader != nil {
			lines = append(lines, examples.Keyword+": "+examples.Name)
			lines = append(lines, rowLines(append([]*messages.TableRow{examples.TableHeader}, examples.TableBody...))...)
		}
	}
	r.addCriterion(lines, offset+int(scenario.Location.Line), in)
}

func stepLines(steps []*messages.Step) []string {
	var lines []string
	for _, step := range steps {
		lines = append(lines, step.Keyword+step.Text)
		if step.DataTable != nil {
			lines = append(lines, rowLines(step.DataTable.Rows)...)
		}
		if step.DocString != nil {
			lines = append(lines, strings.Split(fenced{language: "text", content: []string{step.DocString.Content}}.String(), "\n")...)
		}
	}
	return lines
}

func rowLines(rows []*messages.TableRow) []string {
	escape := strings.NewReplacer("|", `\|`, "\n", `\n`)
	return each(rows, func(row *messages.TableRow) string {
		return "| " + strings.Join(each(row.Cells, func(cell *messages.TableCell) string { return escape.Replace(cell.Value) }), " | ") + " |"
	})
}
