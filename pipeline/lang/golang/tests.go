package golang

import (
	"cmp"
	"embed"
	"path"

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

func (Go) TestPath(p toolchain.Project, target, name string) string {
	return path.Join(testgen.Folder(p, target), name+"_test.go")
}

func (Go) Examples(p toolchain.Project, file testgen.File) testgen.ExampleWriter {
	return newGoExamples(file, testgen.Foreseen(p, file.Target, "func"))
}

func (Go) Slot(_ toolchain.Project, file testgen.File, criterion specs.Criterion, name string, _ []string) testgen.Slot {
	name = cmp.Or(name, "Test"+spell.PascalCase(file.Stem)+"Meets"+spell.PascalCase(criterion.ID))
	return testgen.Slot{
		TestRef: toolchain.TestRef{Name: name},
		Header:  "package " + goPackageName(file.Tree, file.Target) + "\n\nimport \"testing\"\n",
		Opening: "func " + name + "(t *testing.T) {",
	}
}
