package rules

import (
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/spell"
)

// audit is one run of the rules over a change.
type audit struct {
	Change
	settings Settings
	spec     spec
	files    []*file
	// texts holds the files of Head that have been read.
	texts    map[string]string
	rule     Rule
	findings []evidence.Finding
}

func newAudit(change Change, settings Settings) *audit {
	a := &audit{Change: change, settings: settings, spec: newSpec(change.Contract, change.Plan), texts: map[string]string{}}
	a.Paths = slices.Clone(change.Paths)
	for _, p := range change.Changed {
		a.files = append(a.files, newFiles(change, p)...)
		if p.Added {
			a.Paths = append(a.Paths, p.Name)
		}
	}
	a.Paths = spell.SortedSet(a.Paths)
	return a
}

// report records a finding of the running rule, and returns it to be added to.
func (a *audit) report(name string, line int, format string, args ...any) *evidence.Finding {
	a.findings = append(a.findings, evidence.Finding{
		Rule: a.rule.Name, Severity: a.rule.Severity, Taints: a.rule.Taints,
		File: name, Line: line, Message: fmt.Sprintf(format, args...),
	})
	return &a.findings[len(a.findings)-1]
}

// suspect is report, but gives a note unless the rule is sure. With no base,
// nothing shows that a change was made in order to pass, so it never is.
func (a *audit) suspect(sure bool, name string, line int, format string, args ...any) *evidence.Finding {
	found := a.report(name, line, format, args...)
	if !sure || a.rule.Taints && a.Base == nil {
		found.Severity, found.Taints = evidence.Note, false
	}
	return found
}

func (a *audit) changed(name string) *file {
	if i := slices.IndexFunc(a.files, func(f *file) bool { return f.Name == name || f.From == name }); i >= 0 {
		return a.files[i]
	}
	return nil
}

// read returns the text of a file of Head, or "" for one that is missing or binary.
func (a *audit) read(name string) string {
	text, ok := a.texts[name]
	if !ok {
		text, _ = readText(a.Head, name)
		a.texts[name] = text
	}
	return text
}

// search yields the files of Head that keep accepts and that hold text.
func (a *audit) search(text string, keep func(name string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range a.Paths {
			if keep(name) && !lang.IsGenerated(name, nil) && strings.Contains(a.read(name), text) && !yield(name) {
				return
			}
		}
	}
}

func (a *audit) anywhere(text string, keep func(name string) bool) bool {
	for range a.search(text, keep) {
		return true
	}
	return false
}

// hadTests reports whether the base had a test in dir or below it.
func (a *audit) hadTests(dir string) bool {
	return slices.ContainsFunc(a.Paths, func(name string) bool {
		return (dir == "." || strings.HasPrefix(name, dir+"/")) && lang.IsTest(name) && a.inBase(name)
	})
}

func (a *audit) inBase(name string) bool {
	if a.Base == nil {
		return false
	}
	_, err := fs.Stat(a.Base, name)
	return err == nil
}

// released reports whether a test of the file may change; with no name, whether all may.
func (a *audit) released(f *file, test string) bool {
	return evidence.Names(a.Released, f.oldName(), test)
}
