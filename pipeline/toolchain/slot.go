package toolchain

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/specs"
	"assay/worktree/syntax"
)

// Slot is the place for a test that the tester writes.
type Slot struct {
	TestRef
	// Header is all that comes before the test: the package and imports, after
	// the present text of the file if a command names one that exists.
	Header string `json:"header"`
	// Opening is the test's first line.
	Opening string `json:"opening"`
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
	file := p.newTestFile(tree, target, strings.ToLower(pascalCase(criterion.ID)))
	if fs.ValidPath(named.File) && p.speaks(named.File) && syntax.IsTest(named.File) {
		file.path = named.File
	}
	var slot Slot
	switch p.Language {
	case golang:
		slot.Name = cmp.Or(named.Name, "Test"+pascalCase(file.stem)+"Meets"+pascalCase(criterion.ID))
		slot.Header = "package " + goPackageName(tree, target) + "\n\nimport \"testing\"\n"
		slot.Opening = "func " + slot.Name + "(t *testing.T) {"
	case python:
		slot = p.pythonSlot(file, cmp.Or(named.Name, "test_"+file.stem+"_meets_"+snakeCase(criterion.ID)), importable(names))
	default:
		module := p.scriptModule(file)
		slot.Name = cmp.Or(named.Name, scriptTestName(criterion))
		slot.Header = module.runnerImports() + module.subjectImports(importable(names))
		slot.Opening = module.opening(slot.Name, "async ")
	}
	if present := readText(tree, file.path); present != "" {
		slot.Header = strings.TrimRight(present, "\n") + "\n"
	}
	slot.File = file.path
	return slot
}

// importable reduces methods to their types, and drops what is no name.
func importable(names []string) []string {
	var roots []string
	for _, name := range names {
		root, _, _ := strings.Cut(name, ".")
		roots = append(roots, root)
	}
	return sortedSet(slices.DeleteFunc(roots, func(root string) bool { return !isIdentifier(root) }))
}

func (p Project) pythonSlot(file testFile, name string, names []string) Slot {
	name, _, _ = strings.Cut(name, "[")
	class, function, inClass := strings.Cut(name, "::")
	if !inClass {
		class, function = "", name
	}
	var header []string
	base := ""
	if p.Framework == unittest {
		class, base = cmp.Or(class, "Test"+pascalCase(file.stem)), "(unittest.TestCase)"
		header = append(header, "import unittest\n")
	}
	if module := p.pythonModule(file.target); len(names) > 0 && isQualified(module) {
		header = append(header, "from "+module+" import "+strings.Join(names, ", ")+"\n")
	}
	slot := Slot{TestRef: TestRef{Name: function}, Header: strings.Join(header, "\n"), Opening: "def " + function + "():"}
	if class != "" {
		slot.Name = class + "::" + function
		slot.Opening = "class " + class + base + ":\n    def " + function + "(self):"
	}
	return slot
}
