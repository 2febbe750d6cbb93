// Package cmdline reads and writes shell command lines. It runs nothing.
package cmdline

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	shell "mvdan.cc/sh/v3/syntax"

	"assay/pipeline/lang/spell"
)

// TakeOption returns the value of an option that is given exactly once, and the
// other arguments.
func TakeOption(args []string, flags ...string) (value string, rest []string) {
	given := 0
	for i := 0; i < len(args); i++ {
		flag, joined, hasValue := strings.Cut(args[i], "=")
		switch {
		case !slices.Contains(flags, flag):
			rest = append(rest, args[i])
		case hasValue:
			value, given = joined, given+1
		case i+1 < len(args):
			i++
			value, given = args[i], given+1
		}
	}
	if given != 1 {
		return "", rest
	}
	return value, rest
}

// Invocation is one simple command of a shell line.
type Invocation struct {
	// Settings are its variable assignments, as written.
	Settings []string
	// Words have their quotes removed. One that the shell would compute is empty.
	Words []string
	// Written are the words and then the redirected files, as they stand but for quotes around them.
	Written []string
	// alone is set when it is the whole line, with no redirection.
	alone bool
}

// Parses reports whether a line is valid shell.
func Parses(line string) bool {
	_, err := shell.NewParser().Parse(strings.NewReader(line), "")
	return err == nil
}

// Parse is empty for a line that does not parse.
func Parse(line string) []Invocation {
	file, err := shell.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	var calls []Invocation
	for node := range shell.Preorder(file) {
		statement, ok := node.(*shell.Stmt)
		if !ok {
			continue
		}
		if _, ok := statement.Cmd.(*shell.TestClause); ok {
			calls = append(calls, Invocation{Words: []string{"test"}, Written: []string{"test"}})
		}
		expr, ok := statement.Cmd.(*shell.CallExpr)
		if !ok || len(expr.Args) == 0 {
			continue
		}
		call := Invocation{alone: strings.TrimSpace(line) == line[expr.Pos().Offset():expr.End().Offset()]}
		for _, assign := range expr.Assigns {
			call.Settings = append(call.Settings, line[assign.Pos().Offset():assign.End().Offset()])
		}
		for _, word := range expr.Args {
			call.Words = append(call.Words, literal(word))
			call.Written = append(call.Written, unquoted(line, word))
		}
		for _, redirect := range statement.Redirs {
			call.Written = append(call.Written, unquoted(line, redirect.Word))
		}
		calls = append(calls, call)
	}
	return calls
}

func unquoted(line string, word *shell.Word) string {
	text := line[word.Pos().Offset():word.End().Offset()]
	if last := len(text) - 1; last > 0 && text[0] == text[last] && strings.ContainsAny(text[:1], `"'`) {
		return text[1:last]
	}
	return text
}

func literal(word *shell.Word) string {
	for node := range shell.Preorder(word) {
		switch node.(type) {
		case *shell.ParamExp, *shell.CmdSubst, *shell.ProcSubst, *shell.ArithmExp, *shell.BraceExp:
			return ""
		}
	}
	fields, err := expand.Fields(&expand.Config{}, word)
	if err != nil || len(fields) != 1 {
		return ""
	}
	return fields[0]
}

// Sole finds the command of a line that holds nothing else.
func Sole(line string) (Invocation, bool) {
	if calls := Parse(line); len(calls) == 1 && calls[0].alone {
		return calls[0], true
	}
	return Invocation{}, false
}

// Chain gives the commands that && joins, each as written. Any other line is one command.
func Chain(line string) []string {
	file, err := shell.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) > 1 {
		return []string{line}
	}
	var commands []string
	var add func(statement *shell.Stmt)
	add = func(statement *shell.Stmt) {
		if pair, ok := statement.Cmd.(*shell.BinaryCmd); ok && pair.Op == shell.AndStmt && !statement.Background {
			add(pair.X)
			add(pair.Y)
			return
		}
		commands = append(commands, strings.TrimSuffix(line[statement.Pos().Offset():statement.End().Offset()], ";"))
	}
	for _, statement := range file.Stmts {
		add(statement)
	}
	return commands
}

// All is the line that runs the commands in turn, until one fails.
func All(commands []string) string {
	parts := slices.Clone(commands)
	for i, command := range parts {
		if _, simple := Sole(command); !simple && len(parts) > 1 {
			parts[i] = "(" + command + ")"
		}
	}
	return strings.Join(parts, " && ")
}

// Within is the line that runs a command in a folder.
func Within(dir, command string) string {
	if dir == "." || dir == "" || command == "" {
		return command
	}
	if strings.HasPrefix(dir, "-") {
		dir = "./" + dir
	}
	return All(append([]string{"cd " + Quote(dir)}, Chain(command)...))
}

// Folder takes a line apart that begins with cd and &&. Any other line runs in ".".
func Folder(line string) (dir, rest string) {
	first, rest, chained := strings.Cut(line, "&&")
	if call, ok := Sole(first); ok && chained && len(call.Words) == 2 && call.Words[0] == "cd" && call.Words[1] != "" {
		return path.Clean(call.Words[1]), strings.TrimSpace(rest)
	}
	return ".", line
}

func Quote(word string) string {
	plain := func(r rune) bool { return spell.IsAlphanumeric(r) || strings.ContainsRune("_-./:=@+,", r) }
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !plain(r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

var launchers = []string{"env", "cross-env", "npx", "pnpm", "yarn", "exec", "uv", "poetry", "pdm", "hatch", "bunx", "run", "c8", "nyc", "node", "coverage"}

// Program looks past launchers such as npx for the words that recognise gives a
// name to. It returns that name, and the index of the first of those words.
func (c Invocation) Program(recognise func(words []string) string) (name string, at int) {
	for i, word := range c.Words {
		if name := recognise(c.Words[i:]); name != "" {
			return name, i
		}
		if base := path.Base(word); !slices.Contains(launchers, base) && !strings.HasPrefix(base, "python") && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			break
		}
	}
	return "", 0
}
