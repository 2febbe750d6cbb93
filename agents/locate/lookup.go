package locate

import (
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// longestMatch bounds the text of a Match, in bytes.
const longestMatch = 240

// Outline lists a file's declarations in order, or a document's sections. A class is followed by its methods.
func (x *Index) Outline(file string) []Place {
	f := x.file(file)
	if f == nil {
		return nil
	}
	return mapped(f.outline().declarations, func(u *unit) Place { return u.Place })
}

// Declared lists the declarations of a name, those in source files before those in tests.
// The name may lack its type, or be qualified by its module.
func (x *Index) Declared(name string) []Place {
	found := declaredIn(slices.Concat(x.having(sourceFile), x.having(testFile)), name)
	return mapped(found, func(u *unit) Place { return u.because("declares " + name) })
}

func declaredIn(files []*file, name string) []*unit {
	name = strings.Join(identifiers(name), ".")
	short := lang.ShortName(name)
	all := slices.Concat(inParallel(files, func(f *file) []*unit {
		if !hasName(f.text(), short) {
			return nil
		}
		return filter(f.outline().declarations, func(u *unit) bool { return strings.TrimPrefix(u.short(), "#") == short })
	})...)
	if short == name {
		return all
	}
	qualifier := lang.ShortName(strings.TrimSuffix(name, "."+short))
	if exact := filter(all, func(u *unit) bool { return u.owner() == qualifier }); len(exact) > 0 {
		return exact
	}
	if inModule := filter(all, func(u *unit) bool { return u.owner() == "" && hasName(u.File, qualifier) }); len(inModule) > 0 {
		return inModule
	}
	return filter(all, func(u *unit) bool { return u.owner() == "" && !isUpper(qualifier[0]) })
}

// References lists the lines of code, tests and documents that hold a name, its declaration among them.
// It goes by the text, so a method is found whatever its type.
func (x *Index) References(name string) []Match {
	names := identifiers(name)
	if len(names) == 0 {
		return nil
	}
	files := slices.Concat(x.having(sourceFile), x.having(testFile), x.having(docFile))
	return matches(files, func(text string) bool { return hasName(text, names[len(names)-1]) })
}

// Search lists the lines that hold text, source files first. If none does, text is tried as a regular expression.
func (x *Index) Search(text string) []Match {
	if text == "" {
		return nil
	}
	files := slices.Concat(x.having(sourceFile), x.having(testFile), x.having(docFile, otherFile))
	found := matches(files, func(line string) bool { return strings.Contains(line, text) })
	if pattern, err := regexp.Compile("(?m)" + text); len(found) == 0 && err == nil && regexp.QuoteMeta(text) != text {
		return matches(files, pattern.MatchString)
	}
	return found
}

// matches lists the lines that pass a test, in the files that pass it as a whole.
func matches(files []*file, holds func(string) bool) []Match {
	return slices.Concat(inParallel(files, func(f *file) (found []Match) {
		text := strings.ReplaceAll(f.text(), "\r\n", "\n")
		if text == "" || !holds(text) {
			return nil
		}
		for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
			if !holds(line) {
				continue
			}
			match := Match{File: f.path, Line: i + 1, Text: strings.ToValidUTF8(line[:min(len(line), longestMatch)], "")}
			if u := f.outline().at(match.Line); u != nil {
				match.In = u.Name
			}
			found = append(found, match)
		}
		return found
	})...)
}
