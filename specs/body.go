package specs

import (
	"slices"
	"strings"
)

// fenced is a fenced code block.
type fenced struct {
	language string
	content  []string
	// length counts its lines, the fences included.
	length int
}

// cutFence reads the fenced block that lines begin with.
func cutFence(lines []string) (fenced, bool) {
	opening := strings.TrimSpace(lines[0])
	if !strings.HasPrefix(opening, "```") && !strings.HasPrefix(opening, "~~~") {
		return fenced{}, false
	}
	info := strings.TrimLeft(opening, opening[:1])
	if strings.Contains(info, "`") {
		return fenced{}, false
	}
	marks, indent := opening[:len(opening)-len(info)], indentOf(lines[0])
	f := fenced{language: strings.ToLower(strings.TrimSpace(info)), length: 1}
	for _, line := range lines[1:] {
		f.length++
		if closing := strings.TrimSpace(line); strings.HasPrefix(closing, marks) && strings.Trim(closing, marks[:1]) == "" {
			break
		}
		f.content = append(f.content, outdent(line, indent))
	}
	return f, true
}

func (f fenced) String() string {
	content := strings.Join(f.content, "\n")
	ticks := ticksFor(content, 3)
	return ticks + f.language + "\n" + content + "\n" + ticks
}

// console reads a block of "$ command" lines, each followed by its output.
func (f fenced) console() []ConsoleStep {
	if !slices.Contains([]string{"console", "shell-session", "shellsession", "terminal", "shell", "sh", "bash", ""}, f.language) {
		return nil
	}
	var steps []ConsoleStep
	for lines := strings.Split(joinLines(f.content), "\n"); len(lines) > 0 && isPrompt(lines[0]); {
		output := 1
		for output < len(lines) && strings.HasSuffix(lines[output-1], `\`) {
			output++
		}
		end := output
		for end < len(lines) && !isPrompt(lines[end]) {
			end++
		}
		steps = append(steps, ConsoleStep{
			Command: strings.TrimSpace(strings.Join(lines[:output], "\n")[1:]),
			Output:  strings.TrimRight(strings.Join(lines[output:end], "\n"), " \t\n"),
		})
		lines = lines[end:]
	}
	return steps
}

func isPrompt(line string) bool {
	return (strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, "$\t")) && !isBlank(line[1:])
}

var (
	checkLine    = pattern(`(?i)^[*_]*check[*_]*\s*:[*_]*\s*(.*)$`)
	inlineCheck  = pattern("(?i)[\\s(]+check:\\s*(`[^`]+`(?:" + listJoin + "`[^`]+`)*)[).]*$")
	comment      = pattern(`<!--.*?-->`)
	scenarioStep = pattern(`(?i)^[*_]*(?:given|when|then|and|but)\b`)
)

// body is the text of an item and the checks written in it.
type body struct {
	text     strings.Builder
	commands []string
	console  []ConsoleStep
	// own is the text before the first nested item, if there is one. A scenario's steps are not nested items.
	own string
	// withChecks takes checks out of the text.
	withChecks bool
	// awaitsCommand is set by a "check:" with nothing after it, whose command is in the next fence.
	awaitsCommand bool
	// closed is set after a table row or a fence, which no prose may follow on its line.
	closed bool
}

// flatten joins wrapped lines and nested bullets into one line. Only tables and
// fenced blocks keep lines of their own. Flattening the result changes nothing.
func flatten(lines []string) string {
	var b body
	b.read(lines)
	return b.text.String()
}

func (b *body) read(lines []string) {
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if f, ok := cutFence(lines[i:]); ok && i > 0 {
			i += f.length - 1
			b.addFence(f)
		} else if b.withChecks && strings.HasPrefix(line, prompt) {
			length := slices.IndexFunc(append(slices.Clip(lines[i:]), ""), isBlank)
			b.addFence(fenced{content: append([]string{line}, dedent(lines[i+1:i+length])...)})
			i += length - 1
		} else if i > 0 && strings.HasPrefix(line, "|") {
			b.write("\n", line, true)
		} else {
			b.addProse(line, i == 0)
		}
	}
}

func (b *body) addFence(f fenced) {
	if steps := f.console(); b.withChecks && len(steps) > 0 {
		b.console = append(b.console, steps...)
		return
	}
	if b.awaitsCommand {
		b.commands = append(b.commands, splitScript(strings.Join(f.content, "\n"))...)
		b.awaitsCommand = false
		return
	}
	if examples := listedExamples(f.content); b.withChecks && examples != "" {
		soFar, separator := b.text.String(), ": "
		if len(readExamples(soFar)) > 0 {
			separator = "; "
		} else if strings.HasSuffix(soFar, ":") {
			separator = " "
		}
		b.write(separator, examples, false)
		return
	}
	b.write("\n", f.String(), true)
}

func (b *body) addProse(line string, first bool) {
	if strings.Contains(line, "<!--") && strings.Contains(prose(line), "<!--") {
		line = strings.TrimSpace(comment().ReplaceAllString(line, ""))
	}
	separator := " "
	if marker := markerOf(line); marker != "" && !first {
		line = line[len(marker):]
		if b.own == "" && !scenarioStep().MatchString(line) {
			b.own = b.text.String()
		}
		if soFar := b.text.String(); soFar != "" && !strings.ContainsAny(soFar[len(soFar)-1:], ".:;,") {
			separator = "; "
		}
	}
	if b.withChecks && strings.Contains(strings.ToLower(line), "check") {
		line = b.cutCheck(line, first)
	}
	if line != "" {
		b.awaitsCommand = false
		b.write(separator, line, false)
	}
}

// cutCheck takes a check off a line. A command with no backticks counts only on
// a line of its own, where it cannot be the criterion's wording.
func (b *body) cutCheck(line string, first bool) string {
	if match := checkLine().FindStringSubmatch(line); match != nil && (!first || strings.HasPrefix(match[1], "`")) {
		commands := listedCode(match[1])
		b.commands, b.awaitsCommand = append(b.commands, commands...), len(commands) == 0
		return ""
	}
	if match := inlineCheck().FindStringSubmatch(line); match != nil {
		b.commands = append(b.commands, listedCode(match[1])...)
		return strings.TrimSuffix(line, match[0])
	}
	return line
}

func (b *body) write(separator, text string, closes bool) {
	if b.closed {
		separator = "\n"
	}
	if b.text.Len() > 0 {
		b.text.WriteString(separator)
	}
	b.text.WriteString(text)
	b.closed = closes
}
