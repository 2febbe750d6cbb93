package specs

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// stopsOnFailure is a script's "set -e", which the shell ignores inside an && list.
var stopsOnFailure = pattern(`(?m)(?:^|[;(])\s*set\s+(?:-[a-z]*e|-o\s+errexit)`)

func parseScript(script string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(script), "")
}

// splitScript gives a script's commands as written, without the comments between
// them. Statements that share a line are one command, as in `./x; test $? = 2`.
func splitScript(script string) []string {
	file, err := parseScript(script)
	if err != nil || stopsOnFailure().MatchString(script) {
		return []string{strings.TrimSpace(script)}
	}
	var commands []string
	for statements := file.Stmts; len(statements) > 0; {
		count := 1
		for count < len(statements) && statements[count].Pos().Line() <= statements[count-1].End().Line() {
			count++
		}
		start, end := statements[0].Pos().Offset(), statements[count-1].End().Offset()
		statements = statements[count:]
		command := script[start:]
		switch {
		case !strings.Contains(script[start:end], "<<"):
			command = script[start:end]
		case len(statements) > 0:
			// A here-document goes on past the end of its statement.
			command = script[start:statements[0].Pos().Offset()]
		}
		commands = append(commands, strings.TrimSpace(command))
	}
	return commands
}

// allOf is one command that fails if any of the commands does.
func allOf(commands []string) string {
	if len(commands) == 1 {
		return commands[0]
	}
	return strings.Join(each(commands, asOperand), " && ")
}

// asOperand encloses a command that could hide a neighbour in an && list, or its failure.
func asOperand(command string) string {
	file, err := parseScript(command)
	if err != nil || len(file.Stmts) == 0 || stopsOnFailure().MatchString(command) {
		return "sh -c '" + strings.ReplaceAll(command, "'", `'\''`) + "'"
	}
	last := file.Stmts[len(file.Stmts)-1]
	switch {
	case last.Semicolon.IsValid() || int(last.End().Offset()) < len(command) || strings.Contains(command, "<<"):
		return "{ " + command + "\n}"
	case len(file.Stmts) > 1 || strings.Contains(command, "||"):
		return "{ " + command + "; }"
	}
	return command
}
