package toolchain

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
)

// Downloads is the folder, beside a cache, for what set-up fetches. Other commands may only read it.
func Downloads(cache string) string { return filepath.Join(filepath.Dir(cache), "downloads") }

// Change is how a tree that nobody has vouched for differs from the base.
type Change struct {
	Base, Head fs.FS
	// Paths are the files that differ, without the inputs of tests.
	Paths []string
	// Installed reports whether a program is on the PATH. Nil means that all are.
	Installed func(tool string) bool
}

// Named lists the changed files whose names match a pattern.
func (c Change) Named(patterns ...string) []string {
	return slices.DeleteFunc(slices.Clone(c.Paths), func(file string) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { ok, _ := path.Match(pattern, path.Base(file)); return ok })
	})
}

// Fetch is how to get the dependencies that a change adds. Commands run with the
// network on the base and Files, so nothing in either may be, or start, code of the change's.
type Fetch struct {
	// Added are the dependencies as they are shown. Refused are those that no registry serves.
	Added, Refused []string
	Files          []NewFile
	Commands       []string
	// Locks are files that Commands bring up to date, and that belong with the change.
	Locks []string
	// Builds run on the change itself, with no network.
	Builds []string
}

// Lay adds a file to Files.
func (f *Fetch) Lay(file, text string) { f.Files = append(f.Files, NewFile{Path: file, Text: text}) }

// LayLock adds a changed lock file, unless it gets packages from a place that neither the base's nor registries names.
func (f *Fetch) LayLock(c Change, file, registries string) {
	if !slices.Contains(c.Paths, file) || !Exists(c.Head, file) {
		return
	}
	known, text := source.FindAllString(ReadText(c.Base, file)+"\n"+registries, -1), ReadText(c.Head, file)
	if !slices.ContainsFunc(source.FindAllString(link.ReplaceAllString(text, ""), -1), func(s string) bool { return !slices.Contains(known, s) }) {
		f.Lay(file, text)
	}
}

var (
	// source also matches an escape, which could spell one.
	source = regexp.MustCompile(`[\w+]+://[^/\s"']*|\b(exec|file|git|github|gitlab|bitbucket|gist):[^\s"]+|\\[^"]`)
	// link matches the lines that are only for people to read.
	link = regexp.MustCompile(`(?m)^\s*("?(url|funding|deprecated)"?:|#).*`)
)

// Gained lists, in order, the keys whose values are new or other than before.
func Gained(before, after map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(key string) bool {
		was, had := before[key]
		return had && was == after[key]
	})
}

// Upwards is the nearest folder at or above dir that passes a test, or "".
func Upwards(dir string, found func(dir string) bool) string {
	for ; !found(dir); dir = path.Dir(dir) {
		if dir == "." {
			return ""
		}
	}
	return dir
}
