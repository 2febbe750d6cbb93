package evidence

import "slices"

// Coverage says which of the lines that a change adds the tests ran. It is no
// part of a verdict. Nothing is known of a file or a line that it leaves out.
type Coverage []FileCoverage

// FileCoverage holds the numbers of one file's added lines of code, in order.
type FileCoverage struct {
	File  string `json:"file"`
	Ran   []int  `json:"ran"`
	Unrun []int  `json:"unrun"`
}

// IsUnrun reports whether a line is known to be added code that no test ran.
func (c Coverage) IsUnrun(file string, line int) bool {
	return slices.ContainsFunc(c, func(f FileCoverage) bool { return f.File == file && slices.Contains(f.Unrun, line) })
}

// Unrun counts the added lines that no test ran.
func (c Coverage) Unrun() int {
	n := 0
	for _, f := range c {
		n += len(f.Unrun)
	}
	return n
}
