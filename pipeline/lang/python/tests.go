package python

import (
	"cmp"
	"embed"
	"path"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

// helpers holds the functions that an example file includes when it needs them.
//
//go:embed helpers
var helpers embed.FS

func helper(name string) string { return toolchain.ReadText(helpers, "helpers/"+name+".txt") }

func (Python) TestPath(p toolchain.Project, target, name string) string {
	return path.Join(testgen.Folder(p, target), "test_"+name+".py")
}

func (Python) Examples(p toolchain.Project, file testgen.File) testgen.ExampleWriter {
	return newPythonExamples(p, file)
}

func (Python) Slot(p toolchain.Project, file testgen.File, criterion specs.Criterion, name string, names []string) testgen.Slot {
	name, _, _ = strings.Cut(cmp.Or(name, "test_"+file.Stem+"_meets_"+spell.SnakeCase(criterion.ID)), "[")
	class, function, inClass := strings.Cut(name, "::")
	if !inClass {
		class, function = "", name
	}
	var header []string
	base := ""
	if p.Framework == unittest {
		class, base = cmp.Or(class, "Test"+spell.PascalCase(file.Stem)), "(unittest.TestCase)"
		header = append(header, "import unittest\n")
	}
	if module := pythonModule(p, file.Target); len(names) > 0 && spell.IsQualified(module) {
		header = append(header, "from "+module+" import "+strings.Join(names, ", ")+"\n")
	}
	slot := testgen.Slot{TestRef: toolchain.TestRef{Name: function}, Header: strings.Join(header, "\n"), Opening: "def " + function + "():"}
	if class != "" {
		slot.Name = class + "::" + function
		slot.Opening = "class " + class + base + ":\n    def " + function + "(self):"
	}
	return slot
}
