package lang

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// projectSupport finds and runs the tools of a language's projects. It sees one project at a time, as if that were the repository.
type projectSupport interface {
	Detect(s toolchain.Survey) toolchain.Project
	// Scaffold is the least that an empty repository needs before code can be tested.
	Scaffold(name string) []NewFile
	// Env is asked for every project, since any command may start this language's tools.
	Env(p toolchain.Project, dir, cache string) toolchain.Env
}

// Project is all the projects of a repository. Its paths and commands are those of the repository's top.
type Project struct {
	// Language and Framework are those of the part that the spec is about. Language is empty for any other project.
	Language, Framework string
	// Setup, Build, Gates and Missing are those of the parts that the change can affect.
	Setup, Build string
	Gates        []evidence.Gate
	Missing      []string
	// Limits say what cannot work here.
	Limits []string
	// Parts starts with the one that the spec is about.
	Parts Parts

	// dir is the folder of the part in which a command runs.
	dir string
	// meter is set while commands are run to find which lines they execute.
	meter *Meter
}

// Part is the project of one toolchain in one folder. Its paths and commands are those of that folder.
type Part struct {
	toolchain.Project
	// Affected is set if the change can affect it.
	Affected bool

	kind string
	// loose is set for code that no manifest accounts for.
	loose   bool
	hasCode bool
}

// Detect finds the projects among a repository's paths, and those that a change to the hinted files can affect.
func Detect(tree fs.FS, paths []string, hints Hints) Project {
	all := survey(toolchain.Survey{Hints: hints, Tree: tree, Paths: paths, Dir: "."})
	all.importSiblings()
	lead := all.leading(hints)
	if lead == nil {
		return Project{Limits: []string{noTests(".")}}
	}
	all.reach(lead, hints)
	p := Project{Language: lead.Language, Framework: lead.Framework, Parts: []Part{lead.Part}, dir: lead.Dir}
	var setups, builds []string
	for _, c := range all {
		if c.Affected && len(c.Missing) > 0 && !c.needed {
			c.Affected = false
			p.Limits = append(p.Limits, "The gates of "+c.Title()+" do not run, since "+strings.Join(c.Missing, " and ")+" is not installed.")
		}
		if c != lead {
			p.Parts = append(p.Parts, c.Part)
		}
		if c.Affected && c.Setup != "" {
			setups = append(setups, c.standalone(c.Setup))
		}
		if c.Affected && c.Build != "" {
			builds = append(builds, c.standalone(c.Build))
		}
	}
	p.Setup, p.Build = cmdline.All(setups), cmdline.All(builds)
	for _, part := range p.Parts {
		p.include(part)
	}
	return p
}

// include adds the gates of a part that is affected. Builds come first, since any gate may need what they make.
func (p *Project) include(part Part) {
	if !part.Affected {
		return
	}
	for _, gate := range part.gates() {
		at := slices.IndexFunc(p.Gates, func(g evidence.Gate) bool { return g.Kind != evidence.Build })
		if gate.Kind != evidence.Build || at < 0 {
			at = len(p.Gates)
		}
		if !slices.Contains(p.Gates, gate) {
			p.Gates = slices.Insert(slices.Clone(p.Gates), at, gate)
		}
	}
	p.Missing, p.Limits = spell.SortedSet(slices.Concat(p.Missing, part.Missing)), spell.SortedSet(slices.Concat(p.Limits, part.Limits))
}

// Including adds the projects that a later commit brings.
func (p Project) Including(later Project) Project {
	for _, part := range later.Parts {
		if part.Affected && !part.loose && !slices.ContainsFunc(p.Parts, func(old Part) bool { return old.Dir == part.Dir && old.kind == part.kind }) {
			p.Parts = append(slices.Clip(p.Parts), part)
			p.include(part)
		}
	}
	return p
}

// HasTests reports whether there are tests for a gate to run.
func (p Project) HasTests(gate evidence.Gate) bool {
	if i := slices.IndexFunc(p.Parts, func(part Part) bool { return slices.Contains(part.gates(), gate) }); i >= 0 {
		return p.Parts[i].HasTests
	}
	return slices.ContainsFunc(p.Parts, func(part Part) bool { return part.Affected && part.HasTests })
}

// IsEmpty reports whether the projects have no code yet, so that their gates have nothing to measure.
func (p Project) IsEmpty() bool {
	return len(p.Parts) > 0 && !slices.ContainsFunc(p.Parts, func(part Part) bool { return part.hasCode || part.Language == "" })
}

// Title names the part in a sentence.
func (part Part) Title() string {
	title := "the " + cmp.Or(TraitsNamed(part.Language).Title, part.kind) + " project"
	if part.Dir != "." {
		title += " in " + part.Dir
	}
	return title
}

func (part Part) gates() []evidence.Gate {
	gates := slices.Clone(part.Gates)
	for i := range gates {
		dir, rest := cmdline.Folder(gates[i].Command)
		if gates[i].Kind != evidence.Build {
			dir, rest = ".", gates[i].Command
		}
		// A sibling's build then reads the same for each part that needs it.
		gates[i].Command = cmdline.Within(path.Join(part.Dir, dir), rest)
	}
	return gates
}

// standalone is a command with the part's folder and variables, to be joined with those of other parts.
func (part Part) standalone(command string) string {
	if len(part.Vars) > 0 {
		command = cmdline.All([]string{"export " + cmdline.Join(part.Vars), command})
	}
	return cmdline.Within(part.Dir, command)
}

// Scaffold is the least that an empty repository needs before code in the
// language can be tested. It is empty for a language that is not known.
func Scaffold(language, name string) []NewFile {
	if support, found := Named(language); found {
		return support.Scaffold(cmp.Or(strings.ToLower(strings.Join(spell.WordsOf(name), "-")), "app"))
	}
	return nil
}
