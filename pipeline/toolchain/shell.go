package toolchain

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	shell "mvdan.cc/sh/v3/syntax"
)

// invocation is one simple command of a shell line.
type invocation struct {
	// settings are its variable assignments, as written.
	settings []string
	// words have their quotes removed. One that the shell would compute is empty.
	words []string
	// alone is set when it is the whole line, with no redirection.
	alone bool
}

// invocations is empty for a line that does not parse.
func invocations(line string) []invocation {
	file, err := shell.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	var calls []invocation
	for node := range shell.Preorder(file) {
		expr, ok := node.(*shell.CallExpr)
		if !ok || len(expr.Args) == 0 {
			continue
		}
		call := invocation{alone: strings.TrimSpace(line) == line[expr.Pos().Offset():expr.End().Offset()]}
		for _, assign := range expr.Assigns {
			call.settings = append(call.settings, line[assign.Pos().Offset():assign.End().Offset()])
		}
		for _, word := range expr.Args {
			call.words = append(call.words, literal(word))
		}
		calls = append(calls, call)
	}
	return calls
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

// soleInvocation finds the command of a line that holds nothing else.
func soleInvocation(line string) (invocation, bool) {
	if calls := invocations(line); len(calls) == 1 && calls[0].alone {
		return calls[0], true
	}
	return invocation{}, false
}

// runner names the test framework that the command starts, if any, and the
// index of the word after which the runner's own arguments follow.
func (c invocation) runner() (framework string, at int) {
	launchers := []string{"env", "cross-env", "npx", "pnpm", "yarn", "exec", "uv", "poetry", "run", "c8", "nyc", "node", "coverage"}
	for i, word := range c.words {
		name := path.Base(word)
		switch stem := strings.TrimSuffix(name, path.Ext(name)); {
		case name == "go" && i+1 < len(c.words) && c.words[i+1] == "test":
			return goTest, i + 1
		case (name == "node" || name == "tsx") && slices.ContainsFunc(c.words[i:], isNodeTestFlag):
			return nodeTest, i
		case slices.Contains([]string{pytest, unittest, jest, vitest, mocha}, name):
			return name, i
		case strings.Contains(word, "node_modules/") && slices.Contains([]string{jest, vitest, mocha}, stem):
			return stem, i
		case !slices.Contains(launchers, name) && !strings.HasPrefix(name, "python") && !strings.HasPrefix(word, "-") && !strings.Contains(word, "="):
			return "", 0
		}
	}
	return "", 0
}

func isNodeTestFlag(word string) bool {
	return word == "--test" || strings.HasPrefix(word, "--test-name-pattern")
}

// runsTests reports whether the line plainly starts a known runner on tests.
func runsTests(line string) bool {
	return slices.ContainsFunc(invocations(line), func(call invocation) bool {
		framework, at := call.runner()
		return framework != "" && !slices.ContainsFunc(call.words[at:], func(word string) bool {
			return word == "--version" || word == "--help" || framework == goTest && (word == "-c" || strings.HasPrefix(word, "-list"))
		})
	})
}

func shellQuote(word string) string {
	plain := func(r rune) bool { return isAlphanumeric(r) || strings.ContainsRune("_-./:=@+,", r) }
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !plain(r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func shellJoin(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shellQuote(word)
	}
	return strings.Join(quoted, " ")
}
