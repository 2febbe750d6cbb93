package spell

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Under reports whether one of the folders that hold file has one of these names.
func Under(file string, folders ...string) bool {
	for {
		folder, rest, found := strings.Cut(file, "/")
		if !found || slices.Contains(folders, folder) {
			return found
		}
		file = rest
	}
}

func OneOf(s string, choices ...string) bool { return slices.Contains(choices, s) }

func HasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func HasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(p string) bool { return strings.HasSuffix(s, p) })
}

func InWords(list, word string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

func SortedSet(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// InProject reports whether file is a clean, relative path that stays out of git's own folders.
func InProject(file string) bool {
	return fs.ValidPath(file) && file != "." && !Under(strings.ToLower(file)+"/", ".git")
}

// Stem is a file's name without its folder and extension.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
