package checks

import (
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"assay/agents/locate"
	"assay/pipeline/lang"
	"assay/worktree/patch"
)

const mostNearTests = 20

// hostWish describes a test that needs some names of target, and is about some subjects.
type hostWish struct {
	target          string
	needs, subjects []string
	// planned are the test files that the planner named, and near the tests most like this one.
	planned []string
	near    []locate.Place
	// anyNear accepts a near file that does not import the target.
	anyNear bool
}

// hostOf chooses the file for a test: one that the planner named, that of the nearest test
// which uses one of the subjects, the target's own test file, a near one, or else a new one.
func (l Layer) hostOf(w hostWish) string {
	home, own := l.home(), l.Project.PathReaching(l.home(), w.target, w.needs, "")
	near := func(accept func(file string) bool) (files []string) {
		for _, test := range w.near {
			if !slices.Contains(files, test.File) && l.Project.CanTest(test.File) && !lang.IsGenerated(test.File, nil) && accept(test.File) {
				files = append(files, test.File)
			}
		}
		return files
	}
	callsSubject := func(file string) bool {
		text, _ := read(home, file)
		return slices.ContainsFunc(w.subjects, func(name string) bool { return calls(text, name) })
	}
	fits := func(file string) bool {
		text, _ := read(home, file)
		return l.Project.CanTest(file) && utf8.ValidString(text) && patch.CheckWritable(home, file) == nil && len(readTests(home, file).Tests) > 0 && l.writer(w.target, file).Fits(w.needs)
	}
	files := slices.Concat(near(func(file string) bool { return slices.Contains(w.planned, file) }), w.planned, near(callsSubject), []string{own})
	if i := slices.IndexFunc(files, fits); i >= 0 {
		return files[i]
	}
	if files = near(func(file string) bool { return (w.anyNear || l.writer(w.target, file).ImportsTarget()) && fits(file) }); len(files) > 0 {
		return files[0]
	}
	for n := 2; ; n++ {
		if _, free := fs.Lstat(home, own); free != nil {
			return patch.Follow(home, own)
		}
		own = l.Project.PathReaching(l.home(), w.target, w.needs, "_"+strconv.Itoa(n))
	}
}

// calls reports whether a text calls a name, or builds a value of it.
func calls(text, name string) bool {
	return name != "" && strings.Contains(text, name) && regexp.MustCompile(`(^|[^\w$])`+regexp.QuoteMeta(name)+`[({]`).MatchString(text)
}
