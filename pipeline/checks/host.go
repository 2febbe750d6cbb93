package checks

import (
	"slices"
	"strconv"
	"strings"

	"assay/agents/locate"
	"assay/pipeline/lang"
)

const mostNearTests = 20

// hostOf chooses the file for a test that needs some names of target: that of
// the nearest test which uses one of the subjects, the target's own test file,
// one that imports the target or, with anyNear, the nearest; or else a new one.
// It gives the file's nearest test too.
func (l Layer) hostOf(target string, needs, subjects []string, near []locate.Place, anyNear bool) (string, locate.Place) {
	home := l.home()
	var files []string
	for _, test := range near {
		if !slices.Contains(files, test.File) && l.Project.CanTest(test.File) && !slices.Contains(l.State.Frozen.Replaced, test.File) && !lang.IsGenerated(test.File, nil) {
			files = append(files, test.File)
		}
	}
	chosen := func(file string) (string, locate.Place) {
		if i := slices.IndexFunc(near, func(test locate.Place) bool { return test.File == file }); i >= 0 {
			return file, near[i]
		}
		return file, locate.Place{}
	}
	fits := func(file string) bool {
		return len(readTests(home, file).Tests) > 0 && l.writer(target, file).Fits(needs)
	}
	for _, file := range files {
		text, _ := read(home, file)
		if slices.ContainsFunc(subjects, func(name string) bool { return calls(text, name) }) && fits(file) {
			return chosen(file)
		}
	}
	own := l.Project.TestPath(target, "")
	if fits(own) {
		return chosen(own)
	}
	for _, file := range files {
		if (anyNear || l.writer(target, file).ImportsTarget()) && fits(file) {
			return chosen(file)
		}
	}
	for n := 2; ; n++ {
		if _, taken := read(home, own); !taken {
			return own, locate.Place{}
		}
		own = l.Project.TestPath(target, "_"+strconv.Itoa(n))
	}
}

// calls reports whether a text calls a name, or builds a value of it.
func calls(text, name string) bool {
	for rest := text; name != ""; {
		before, after, found := strings.Cut(rest, name)
		if !found {
			return false
		}
		if (strings.HasPrefix(after, "(") || strings.HasPrefix(after, "{")) && !endsInName.MatchString(before[max(len(before)-1, 0):]) {
			return true
		}
		rest = after
	}
	return false
}
