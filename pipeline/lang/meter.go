package lang

import (
	"io/fs"
	"slices"
	"strings"

	"assay/pipeline/lang/testrun"
)

// metered is a language whose hooks can tell which lines run.
type metered interface {
	Meter(tree fs.FS, root string, files []string) testrun.Meter
}

// Meter gathers which lines of some files the watched commands of a project run.
type Meter struct {
	testrun.Executed
	// Files are those that can be measured.
	Files     []string
	root      string
	languages []testrun.Meter
}

// Metering gives a project whose commands are measured. The files are in tree, which is checked out at root.
func (p Project) Metering(tree fs.FS, root string, files []string) (Project, *Meter) {
	m := &Meter{Executed: testrun.Executed{Lines: map[string]map[int]bool{}, Lost: map[string]bool{}}, root: root}
	for _, language := range toolchains() {
		own := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			return TraitsOf(file).Family != language.Traits().Family || OnlyDeclares(file) || strings.Contains(file, "\n")
		})
		if l, ok := language.(metered); ok && len(own) > 0 {
			m.Files, m.languages = append(m.Files, own...), append(m.languages, l.Meter(tree, root, own))
		}
	}
	p.meter = m
	return p, m
}

// env and read do nothing where there is no Meter.
func (m *Meter) env(dir string) []string {
	if m == nil {
		return nil
	}
	env := []string{"ASSAY_COVER=" + dir, "ASSAY_COVER_ROOT=" + m.root}
	for _, language := range m.languages {
		env = append(env, language.Env...)
	}
	return env
}

func (m *Meter) read(dir string) {
	if m == nil {
		return
	}
	m.Read(dir)
	for _, language := range m.languages {
		if language.Read != nil {
			language.Read(dir, m.Executed)
		}
	}
}
