package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testrun"
	"assay/pipeline/lang/toolchain"
)

// Report is what became of a watched command.
type Report struct {
	Outcome evidence.Outcome
	Tests   []evidence.Test
	// Broken are the files or packages, each as a Suite, that did not build or load.
	Broken []evidence.Test
	// Detail is an excerpt that shows why the command did not pass.
	Detail string
	// Complaints are the lines of a failed build or linter, without positions.
	Complaints []string
	// Crashed is set when the runner stopped early, so that tests may not have run.
	Crashed bool

	project Project
}

// Find gives the outcome of a test. Where ref stands for several, as a
// parametrised test does, it is the worst of them. A test whose file or package
// did not build is found as NoBuild.
func (r Report) Find(ref toolchain.TestRef) (evidence.Test, bool) {
	named := matcher(ref)
	var found []evidence.Test
	for _, test := range r.Tests {
		if name, held := r.nameIn(test, ref); held && named(name) {
			found = append(found, test)
		}
	}
	if len(found) > 0 {
		return slices.MaxFunc(found, func(a, b evidence.Test) int { return testrun.Badness(a.Outcome) - testrun.Badness(b.Outcome) }), true
	}
	for _, broken := range r.Broken {
		if broken.Suite == "" || r.holds(broken.Suite, ref) {
			broken.Name = ref.Name
			return broken, true
		}
	}
	return evidence.Test{}, false
}

// modular is a language whose suites are programs made of several files.
type modular interface {
	// NameIn is the name that a file gives to a suite's test, if it can be one of that file's.
	NameIn(file, suite, name string) (string, bool)
}

// nameIn is a test's name in the place where ref's test is, if it is there.
func (r Report) nameIn(test evidence.Test, ref toolchain.TestRef) (string, bool) {
	language, _ := Of(ref.File)
	if m, ok := language.(modular); ok {
		return m.NameIn(ref.File, test.Suite, test.Name)
	}
	return test.Name, r.holds(test.Suite, ref)
}

// holds reports whether suite is a place where ref's test may be.
func (r Report) holds(suite string, ref toolchain.TestRef) bool {
	dir := ref.Package
	switch {
	case TraitsOf(ref.File).FolderIsPackage:
		dir = path.Dir(ref.File)
	case ref.File != "":
		return suite == ref.File
	case dir == "":
		return true
	}
	dir, below := strings.CutSuffix(dir, "/...")
	wanted := r.project.Parts.suiteOf(dir)
	switch {
	case wanted != "":
		return suite == wanted || below && encloses(wanted, suite)
	case below:
		return dir == "." || strings.Contains(suite+"/", "/"+dir+"/")
	}
	return dir == "." || strings.HasSuffix(suite, "/"+path.Base(dir)) || suite == dir
}

func matcher(ref toolchain.TestRef) func(name string) bool {
	if pattern, err := regexp.Compile(ref.Pattern); err == nil && ref.Pattern != "" {
		return func(name string) bool {
			if top, _, nested := strings.Cut(name, "/"); nested && strings.HasPrefix(top, "Test") && spell.IsIdentifier(top) {
				return false
			}
			return pattern.MatchString(strings.ReplaceAll(name, toolchain.Nesting, " ")) ||
				slices.ContainsFunc(strings.Split(name, toolchain.Nesting), pattern.MatchString)
		}
	}
	// One case of a test stands only for itself.
	declared := evidence.DeclaredName(ref.Name)
	whole := strings.HasSuffix(ref.Name, declared)
	return func(name string) bool {
		return name == ref.Name || whole && len(name) > len(ref.Name) && strings.Contains(name, declared) && evidence.Names([]string{ref.Name}, "", name)
	}
}

// relativeTo words the paths in a report from the repository's top, so that it reads the same
// from every worktree. The command ran in the part's folder dir, whose whole path is root.
func (r *Report) relativeTo(root, dir string) {
	top := strings.TrimSuffix(root, "/"+dir)
	if len(top) <= 1 {
		return
	}
	replacer := strings.NewReplacer("file://"+top+"/", "", top+"/", "")
	r.Detail = replacer.Replace(r.Detail)
	for i := range r.Complaints {
		r.Complaints[i] = replacer.Replace(r.Complaints[i])
	}
	for _, tests := range [][]evidence.Test{r.Tests, r.Broken} {
		for i := range tests {
			suite := tests[i].Suite
			if tests[i].Suite = replacer.Replace(suite); dir != "." && suite != "" && suite == tests[i].Suite && r.project.Parts.folderOf(suite) == "" {
				tests[i].Suite = path.Join(dir, suite)
			}
			tests[i].Name = replacer.Replace(tests[i].Name)
			tests[i].Message = replacer.Replace(tests[i].Message)
		}
	}
}
