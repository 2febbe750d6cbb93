package specs

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shellWords are run by the shell itself.
const shellWords = ": . [ alias break cd command continue echo eval exec exit export false getopts hash kill printf pwd read readonly return set shift source test trap true type ulimit umask unset wait"

const missingTool, needsTool = "missing-tool", "its check needs "

// LacksTool reports whether a criterion is blocked only until a program is installed.
func (c Criterion) LacksTool() bool { return strings.HasPrefix(c.Blocked, needsTool) }

// BlockMissingTools blocks each criterion whose check needs a program that is
// not installed. A program given by its path is left alone: the run may build it.
// No other criterion stays blocked for want of a program.
func (c Contract) BlockMissingTools(installed func(tool string) bool) Contract {
	ofTool := func(w Warning) bool { return w.Rule == missingTool }
	c.Criteria, c.Warnings = slices.Clone(c.Criteria), slices.DeleteFunc(slices.Clone(c.Warnings), ofTool)
	present := setOf(strings.Fields(shellWords))
	for i, criterion := range c.Criteria {
		if strings.HasPrefix(criterion.Blocked, needsTool) {
			c.Criteria[i].Blocked = ""
		}
		for _, tool := range programs(strings.Join(criterion.commands(), "\n")) {
			if _, known := present[tool]; !known {
				present[tool] = installed(tool)
			}
			if !present[tool] {
				linter{&c}.block(i, missingTool, fmt.Sprintf(needsTool+"%q, which is not installed; install it or change the check", tool))
			}
		}
	}
	return c
}

func (c Criterion) commands() []string {
	var commands []string
	if c.Command != "" {
		commands = append(commands, c.Command)
	}
	for _, step := range c.Console {
		commands = append(commands, step.Command)
	}
	return commands
}

// programs lists what a script is sure to look up on the PATH that it was given.
func programs(script string) []string {
	file, err := parseScript(script)
	if err != nil || mentions(phrase(script), "install|activate") || strings.Contains(script, "PATH=") {
		return nil
	}
	var names []string
	defined := map[string]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			defined[node.Name.Value] = true
		case *syntax.BinaryCmd:
			return node.Op != syntax.OrStmt
		case *syntax.IfClause:
			return false
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				names = append(names, node.Args[0].Lit())
			}
		}
		return true
	})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || defined[name] || strings.Contains(name, "/") })
}
