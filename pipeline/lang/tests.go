package lang

import (
	"io/fs"
	"path"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

// TestSupport writes tests in a language. One that lacks it is checked by the spec's commands alone.
type TestSupport interface {
	// TestPath is where a new test file of that name, in snake case, goes for the code in target.
	TestPath(p toolchain.Project, target, name string) string
	// TestName is what the runner calls a test of a file.
	TestName(file *File, test Test) string
	// TestHead is what a file has before its first declaration, without comments.
	TestHead(source testgen.Source) string
	// TestGap stands between two declarations at the top level.
	TestGap() string
	// TestWriter writes the tests of a site.
	TestWriter(site testgen.Site) TestWriter
}

// Expecting tells writers of functions that are yet to be written, so that they
// can write a plain comparison where they would otherwise need a general helper.
func (p Project) Expecting(signatures []specs.Signature) Project {
	p.Expected = signatures
	return p
}

// CanTest reports whether the project's runner can test a file.
func (p Project) CanTest(file string) bool {
	language, _ := Named(p.Language)
	_, writes := language.(TestSupport)
	return writes && fs.ValidPath(file) && p.speaks(file) && !OnlyDeclares(file)
}

// TestWriter writes tests of target, which CanTest accepts, for a file. A new
// file takes its style from the nearest test file among paths.
func (p Project) TestWriter(tree fs.FS, paths []string, target, file string) TestWriter {
	site := testgen.Site{Project: p.facts(), Tree: tree, Path: file, Target: target, Code: readSource(tree, target), Host: readSource(tree, file)}
	site.Model = site.Host
	for _, beside := range []bool{true, false} {
		for _, other := range paths {
			if len(site.Model.Tests) == 0 && (path.Dir(other) == path.Dir(file)) == beside && p.speaks(other) && IsTest(other) && !spell.Under(other, "testdata", "fixtures") {
				site.Model = readSource(tree, other)
			}
		}
	}
	language, _ := Named(p.Language)
	return language.(TestSupport).TestWriter(site)
}

func readSource(tree fs.FS, file string) testgen.Source {
	text := strings.ReplaceAll(toolchain.ReadText(tree, file), "\r\n", "\n")
	if outline, err := Parse(file, []byte(text)); err == nil {
		return testgen.Source{Text: text, File: outline}
	}
	return testgen.Source{File: &File{}}
}

// TestPath is the usual name for the file that tests target. A suffix gives another beside it.
func (p Project) TestPath(target, suffix string) string {
	base := spell.Stem(target)
	if dir := path.Dir(target); (base == "__init__" || base == "index") && dir != "." {
		base = path.Base(dir)
	}
	if base = spell.SnakeCase(base); base == "" || spell.IsDigit(rune(base[0])) {
		base = "code" + base
	}
	language, _ := Named(p.Language)
	return language.(TestSupport).TestPath(p.facts(), target, base+suffix)
}
