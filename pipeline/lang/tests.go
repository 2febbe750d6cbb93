package lang

import (
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

// testSupport writes tests in a language.
type testSupport interface {
	// TestPath is where a new test file of that name, in snake case, goes for the code in target.
	TestPath(p toolchain.Project, target, name string) string
	// Examples starts a file of example tests.
	Examples(p toolchain.Project, file testgen.File) testgen.ExampleWriter
	// Slot begins the test of a criterion, which uses names. An empty name leaves the choice to the language.
	Slot(p toolchain.Project, file testgen.File, criterion specs.Criterion, name string, names []string) Slot
}

// Expecting tells Examples of functions that are yet to be written, so that it
// can write a plain comparison where it would otherwise need a general helper.
func (p Project) Expecting(signatures []specs.Signature) Project {
	p.Expected = signatures
	return p
}

// Examples turns the criteria's examples into one test each, in a new file that
// tests target. The path and the names do not depend on which criteria are
// given. An example that is no single expression is an error naming its criterion.
func (p Project) Examples(tree fs.FS, target string, criteria []specs.Criterion) (NewFile, []TestRef, error) {
	if !p.speaks(target) || !fs.ValidPath(target) {
		return NewFile{}, nil, fmt.Errorf("turn examples into tests: %q is not %s code of this project; name the file in the spec, or give each criterion a check: command", target, Titles())
	}
	language, _ := Named(p.Language)
	file := p.newTestFile(language, tree, target, "examples")
	writer := language.Examples(p.facts(), file)
	var refs []TestRef
	for _, criterion := range criteria {
		if len(criterion.Examples) == 0 {
			return NewFile{}, nil, fmt.Errorf("turn %s into a test: it has no example; add one to the spec", criterion.ID)
		}
		name, err := writer.Add(criterion)
		if err != nil {
			return NewFile{}, nil, fmt.Errorf("turn %s into a test: %w; write the example as %s code in the spec", criterion.ID, err, p.Language)
		}
		refs = append(refs, TestRef{File: file.Path, Name: name})
	}
	text, err := writer.Text()
	if err == nil {
		_, err = Parse(file.Path, []byte(text))
	}
	if err != nil {
		return NewFile{}, nil, fmt.Errorf("turn examples into tests: %w; write them as %s code in the spec", err, p.Language)
	}
	return NewFile{Path: file.Path, Text: text}, refs, nil
}

// Slot places the test of one criterion, which uses names from target. It is
// the zero Slot when the project's runner cannot test target.
func (p Project) Slot(tree fs.FS, target string, criterion specs.Criterion, names []string) Slot {
	if !p.speaks(target) {
		return Slot{}
	}
	named, ok := p.NamedTest(criterion.Command)
	if !ok {
		named.File, _ = p.NamedFile(criterion.Command)
	}
	if dir := strings.TrimSuffix(named.Package, "/..."); dir != "" && !strings.HasPrefix(target, dir+"/") && path.Dir(target) != dir {
		target = path.Join(dir, path.Base(target))
	}
	language, _ := Named(p.Language)
	file := p.newTestFile(language, tree, target, strings.ToLower(spell.PascalCase(criterion.ID)))
	if fs.ValidPath(named.File) && p.speaks(named.File) && IsTest(named.File) {
		file.Path = named.File
	}
	slot := language.Slot(p.facts(), file, criterion, named.Name, testgen.Importable(names))
	if present := toolchain.ReadText(tree, file.Path); present != "" {
		slot.Header = strings.TrimRight(present, "\n") + "\n"
	}
	slot.File = file.Path
	return slot
}

// newTestFile finds a free path for tests of the given purpose.
func (p Project) newTestFile(language Support, tree fs.FS, target, purpose string) testgen.File {
	base := spell.Stem(target)
	if base == "__init__" || base == "index" {
		base = path.Base(path.Dir(target))
	}
	if base = spell.SnakeCase(base); base == "" || spell.IsDigit(rune(base[0])) {
		base = "code" + base
	}
	for n := 1; ; n++ {
		stem := base
		if n > 1 {
			stem += strconv.Itoa(n)
		}
		if file := language.TestPath(p.facts(), target, stem+"_"+purpose); !toolchain.Exists(tree, file) {
			return testgen.File{Tree: tree, Target: target, Path: file, Stem: stem}
		}
	}
}
