package lang

import (
	"io/fs"
	"path"

	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
)

// insider is a language in which a test sees private code only if that code's own file declares it.
type insider interface {
	// InsidePath is the file for a test that needs names of the site's target, or "" if the usual one will do.
	InsidePath(site testgen.Site, names []string, suffix string) string
	// Anchor is the function of that name.
	Anchor(tree fs.FS, file string) (source, text string)
}

// PathReaching is TestPath for a test that must be able to call these names of target.
func (p Project) PathReaching(tree fs.FS, target string, names []string, suffix string) string {
	language, _ := Of(target)
	if i, ok := language.(insider); ok {
		part := p.Parts.home(TestRef{File: target})
		site := testgen.Site{Project: part.Project, Tree: toolchain.SubTree(tree, part.Dir), Target: part.inside(target), Code: readSource(tree, target)}
		if file := i.InsidePath(site, names, suffix); file != "" {
			return path.Join(part.Dir, file)
		}
	}
	return p.TestPath(target, suffix)
}

// Anchor is the text that a source file must hold for a new test file to run. Most need none.
func Anchor(tree fs.FS, file string) (source, text string) {
	language, _ := Of(file)
	if i, ok := language.(insider); ok {
		return i.Anchor(tree, file)
	}
	return "", ""
}
