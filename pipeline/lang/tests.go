package lang

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

// tested is a language in which assay can write tests.
type tested interface{ Tests() testgen.Tests }

// TestsOf is how tests are written in a file's language, if they can be.
func TestsOf(file string) (testgen.Tests, bool) {
	if language, ok := as[tested](file); ok {
		return language.Tests(), true
	}
	return nil, false
}

// rehomer is the Tests of a language whose test files must agree with the code beside them.
type rehomer interface {
	Rehome(tree fs.FS, file, text string) string
}

// Rehome makes the text of a test file that was written before the code agree with that code, as a tree has it.
func Rehome(tree fs.FS, file, text string) string {
	tests, _ := TestsOf(file)
	if r, ok := tests.(rehomer); ok {
		return r.Rehome(tree, file, text)
	}
	return text
}

// Expecting tells writers of functions that are yet to be written, so that they
// can write a plain comparison where they would otherwise need a general helper.
func (p Project) Expecting(signatures []specs.Signature) Project {
	p.Parts = slices.Clone(p.Parts)
	for i, part := range p.Parts {
		p.Parts[i].Expected = slices.Clone(signatures)
		for j, signature := range signatures {
			p.Parts[i].Expected[j].File = part.inside(signature.File)
		}
	}
	return p
}

// CanTest reports whether the project's runner can test a file.
func (p Project) CanTest(file string) bool {
	_, writes := TestsOf(file)
	return writes && fs.ValidPath(file) && p.Parts.speaks(file) && !OnlyDeclares(file)
}

// TestWriter writes tests of target, which CanTest accepts, for a file. A new
// file takes its style from the nearest test file among paths.
func (p Project) TestWriter(tree fs.FS, paths []string, target, file string) TestWriter {
	part := p.Parts.home(TestRef{File: target})
	site := testgen.Site{Project: part.Project, Tree: toolchain.SubTree(tree, part.Dir), Path: part.inside(file), Target: part.inside(target),
		Code: readSource(tree, target), Host: readSource(tree, file)}
	site.Model = site.Host
	for _, beside := range []bool{true, false} {
		for _, other := range paths {
			if len(site.Model.Tests) == 0 && (path.Dir(other) == path.Dir(file)) == beside && IsTest(other) && TraitsOf(other).Family == TraitsOf(target).Family &&
				encloses(part.Dir, other) && !spell.Under(other, "testdata", "fixtures") {
				site.Model = readSource(tree, other)
			}
		}
	}
	language, _ := Named(part.Language)
	return partWriter{language.(tested).Tests().Writer(site), part.Dir}
}

// partWriter has its formatter run in the part's folder.
type partWriter struct {
	TestWriter
	dir string
}

func (w partWriter) Formatter() string {
	command := w.TestWriter.Formatter()
	if command == "" || w.dir == "." {
		return command
	}
	return "(" + cmdline.Within(w.dir, command) + ")"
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
	part := p.Parts.home(TestRef{File: target})
	language, _ := Named(part.Language)
	return path.Join(part.Dir, language.(tested).Tests().Path(part.Project, part.inside(target), base+suffix))
}
