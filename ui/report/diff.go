package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// Change is one file of a run's diff.
type Change struct {
	File    string `json:"file"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Criteria are those that the file is meant to meet, and Tests those whose tests it holds.
	Criteria []string `json:"criteria"`
	Tests    []string `json:"tests"`
	// Unrun numbers the added lines that no test ran.
	Unrun []int `json:"unrun"`
	// Text is the file's part of the diff. Lines start at its first hunk, or say why there is none.
	Text  string   `json:"-"`
	Lines []string `json:"-"`
}

// Changes splits a run's unified diff by file.
func Changes(s run.State, diff string) []Change {
	changes, coverage := []Change{}, s.Table().Coverage
	for _, text := range strings.Split("\n"+strings.TrimSuffix(diff, "\n"), "\ndiff --git ")[1:] {
		lines := strings.Split(text, "\n")
		c := Change{File: newName(lines[0]), Text: "diff --git " + text + "\n", Criteria: []string{}, Tests: []string{}, Unrun: []int{}}
		inHunk := false
		for _, line := range lines[1:] {
			inHunk = inHunk || strings.HasPrefix(line, "@@")
			if word, _, _ := strings.Cut(line, " "); !inHunk && (word == "index" || word == "---" || word == "+++") {
				continue
			}
			if c.Lines = append(c.Lines, line); strings.HasPrefix(line, "+") {
				c.Added++
			} else if strings.HasPrefix(line, "-") {
				c.Removed++
			}
		}
		c.attribute(s)
		for _, file := range coverage {
			if file.File == c.File {
				c.Unrun = listed(file.Unrun)
			}
		}
		changes = append(changes, c)
	}
	return changes
}

// newName reads the second path of a file's heading, which git quotes if it is unusual.
func newName(paths string) string {
	if at := strings.LastIndex(paths, ` "b/`); at >= 0 {
		if name, err := strconv.Unquote(paths[at+1:]); err == nil {
			return name[len("b/"):]
		}
	}
	if at := strings.LastIndex(paths, " b/"); at >= 0 {
		return paths[at+len(" b/"):]
	}
	return paths
}

// attribute goes by the plan. Code that no step foresaw may serve any criterion that has a step.
func (c *Change) attribute(s run.State) {
	for _, criterion := range s.Contract.Criteria {
		id := criterion.ID
		switch {
		case slices.ContainsFunc(s.Frozen.Checks, func(k evidence.Check) bool { return k.Criterion == id && k.File == c.File }):
			c.Tests = append(c.Tests, id)
		case slices.Contains(s.Own, c.File), strings.HasSuffix(c.File, ".md") && (s.Plan == nil || !slices.Contains(s.Plan.Files(), c.File)):
		case s.Plan == nil, slices.Contains(s.Plan.FilesOf(id), c.File), len(s.Plan.FilesOf(id)) > 0 && !slices.Contains(s.Plan.Files(), c.File):
			c.Criteria = append(c.Criteria, id)
		}
	}
}

// Purpose says in a few words what a file is for.
func (c Change) Purpose() string {
	ids, lead := c.Criteria, "for "
	if len(c.Tests) > 0 {
		ids, lead = c.Tests, "tests "
	}
	switch {
	case len(ids) == 0:
		return ""
	case len(ids) > 3:
		return fmt.Sprintf("%s%d criteria", lead, len(ids))
	}
	return lead + strings.Join(ids, ", ")
}

// Untested says how many added lines no test ran, or gives "".
func (c Change) Untested() string {
	if len(c.Unrun) == 0 {
		return ""
	}
	return count(len(c.Unrun), "line") + " that no test ran"
}

// Files is a line for each changed file.
func Files(changes []Change) string {
	return Columns(each(changes, func(c Change) []string {
		return []string{c.File, fmt.Sprintf("+%d -%d", c.Added, c.Removed), c.Purpose(), c.Untested()}
	}))
}
