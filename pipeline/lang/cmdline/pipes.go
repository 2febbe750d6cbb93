package cmdline

import (
	"path"
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"
)

// pipeTraps stand in for pipefail, which /bin/sh may lack, and which blames a command for a reader that leaves early.
//
// Once a reader such as head has ended, assay_read takes what is still written, so that the writer can finish and its
// exit code means something. It gives up on a writer that seems endless. assay_wrote fails the whole line for a
// writer that failed, unless its exit code is the forgiven $2, or its pipe is closed because it was given up on.
const pipeTraps = `trap 'exit 1' USR1
assay_read() {
	assay_left=1000000 assay_end=$(($(date +%s) + 10))
	while assay_got=$(dd bs=65536 count=1 2>/dev/null | wc -c) && [ $assay_got -gt 0 ]; do
		assay_left=$((assay_left - assay_got))
		[ $assay_left -gt 0 ] && [ "$(date +%s)" -lt $assay_end ] || break
	done
}
assay_wrote() {
	if [ "$1" != 0 ] && [ "$1" != "$2" ] && (echo) 2>/dev/null; then
		echo "A command before a pipe exited with $1. If it is meant to fail, write { COMMAND || true; } | ..." >&2
		kill -USR1 $$
	fi
}
`

// StrictPipes rewrites a line so that it fails when a command before a pipe does. Where a
// pipeline is negated or its output is taken, a grep that finds nothing has not failed.
func StrictPipes(line string) string {
	file, err := shell.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return line
	}
	var asksUntil uint
	traps, scripts := map[*shell.Stmt]string{}, map[*shell.Word]string{}
	shell.Walk(file, func(node shell.Node) bool {
		switch n := node.(type) {
		case *shell.Stmt:
			if n.Negated {
				asksUntil = max(asksUntil, n.End().Offset())
			}
			return !n.Background
		case *shell.CmdSubst:
			asksUntil = max(asksUntil, n.End().Offset())
		case *shell.CallExpr:
			if script := inlineScript(n); script != nil && n.Pos().Offset() >= asksUntil {
				if strict := StrictPipes(literal(script)); strict != literal(script) {
					scripts[script] = strict
				}
			}
		case *shell.BinaryCmd:
			if n.Op == shell.Pipe {
				traps[n.X], traps[n.Y] = "'assay_wrote $? 0'", "assay_read"
				if n.Pos().Offset() < asksUntil && searches(n.X) {
					traps[n.X] = "'assay_wrote $? 1'"
				}
			}
		}
		return true
	})
	for statement, action := range traps {
		trap := &shell.CallExpr{Args: []*shell.Word{{Parts: []shell.WordPart{&shell.Lit{Value: "trap " + action + " EXIT"}}}}}
		own := *statement
		*statement = shell.Stmt{Cmd: &shell.Subshell{Stmts: []*shell.Stmt{{Cmd: trap}, &own}}}
	}
	for word, script := range scripts {
		word.Parts = []shell.WordPart{&shell.Lit{Value: Quote(script)}}
	}
	var strict strings.Builder
	if len(traps)+len(scripts) == 0 || shell.NewPrinter().Print(&strict, file) != nil {
		return line
	}
	return pipeTraps + strict.String()
}

// inlineScript is the word that holds the script of sh -c, or nil.
func inlineScript(call *shell.CallExpr) *shell.Word {
	for i := 0; i+2 < len(call.Args); i++ {
		isShell, flags := slices.Contains([]string{"sh", "bash", "dash"}, path.Base(call.Args[i].Lit())), call.Args[i+1].Lit()
		if isShell && strings.HasPrefix(flags, "-") && strings.HasSuffix(flags, "c") && !strings.HasPrefix(flags, "--") {
			return call.Args[i+2]
		}
		if launcher := call.Args[0].Lit(); launcher != "timeout" && launcher != "env" {
			break
		}
	}
	return nil
}

// searches reports whether a statement ends in a program whose exit code 1 means that nothing matched.
func searches(statement *shell.Stmt) bool {
	if pair, ok := statement.Cmd.(*shell.BinaryCmd); ok {
		return searches(pair.Y)
	}
	call, ok := statement.Cmd.(*shell.CallExpr)
	return ok && slices.ContainsFunc(call.Args[:min(len(call.Args), 2)], func(word *shell.Word) bool { return strings.HasSuffix(word.Lit(), "grep") || word.Lit() == "rg" })
}
