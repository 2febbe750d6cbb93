package script

import (
	"cmp"
	"embed"
	"path"
	"strings"

	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

// helpers holds the functions that an example file includes when it needs them.
//
//go:embed helpers
var helpers embed.FS

func helper(name string) string { return toolchain.ReadText(helpers, "helpers/"+name+".txt") }

func (Script) TestPath(p toolchain.Project, target, name string) string {
	return path.Join(testgen.Folder(p, target), strings.ReplaceAll(name, "_", "-")+p.TestMark+scriptExtension(target))
}

func (Script) Examples(p toolchain.Project, file testgen.File) testgen.ExampleWriter {
	return newScriptExamples(p, file)
}

func (Script) Slot(p toolchain.Project, file testgen.File, criterion specs.Criterion, name string, names []string) testgen.Slot {
	module := newScriptModule(p, file)
	name = cmp.Or(name, scriptTestName(criterion))
	return testgen.Slot{
		TestRef: toolchain.TestRef{Name: name},
		Header:  module.runnerImports() + module.subjectImports(names),
		Opening: module.opening(name, "async "),
	}
}
