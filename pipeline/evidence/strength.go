package evidence

import "regexp"

// NotReached is the outcome of a stub that replaces nothing that a test names.
const NotReached Outcome = "not reached"

var (
	missingName = regexp.MustCompile(`(?m)^.*(?:NameError|ImportError|ModuleNotFoundError|ReferenceError|SyntaxError|fixture '\w+' not found|Cannot find (?:module|package)|` +
		`has no attribute|unexpected keyword argument|positional argument|is not a (?:function|constructor)).*$`)
	unfinished = regexp.MustCompile(`(?i)not ?(yet )?implemented|unimplemented`)
)

// MissingNames lists the lines of a test's output which say that it used something that is not there.
func MissingNames(output string) []string { return missingName.FindAllString(output, -1) }

// FailedOnOldCode reports whether a check ran on the base's own code and found
// it wrong. It has then shown that it can fail, and needs no stub for that.
func (c Check) FailedOnOldCode() bool {
	return c.Base != nil && c.Base.Outcome == Failed && c.Base.Detail != "" && len(MissingNames(c.Base.Detail)) == 0 && !unfinished.MatchString(c.Base.Detail)
}

// IsWeak reports whether a passing test has yet to show that it can fail on wrong
// code. A stub that does not build, or that a red test does not reach, says nothing against it.
func (t Trial) IsWeak(check Check) bool {
	switch t.Stubs[check.ID].Outcome {
	case Failed, Unfinished, TimedOut, NoBuild:
		return false
	case NotReached:
		return !check.WasRed()
	}
	return !check.FailedOnOldCode()
}
