package lang

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
)

// Parts are the projects of a repository. They say which of them holds a path, a test or a package.
type Parts []Part

// For is the project as a command needs it, whose Env is that of the part in which the command runs.
func (p Project) For(command string) Project {
	p.dir, _ = p.place(command)
	return p
}

// place gives the folder of the part in which a command runs, and what runs there. That is
// the folder that it changes to. One that starts a tool with no project at the top, and
// does not say where its project is, runs in that project.
func (p Project) place(command string) (dir, rest string) {
	if dir, rest := cmdline.Folder(command); dir != "." && slices.ContainsFunc(p.Parts, func(part Part) bool { return part.Dir == dir }) {
		return dir, rest
	}
	call, _ := cmdline.Sole(command)
	name, _ := call.Program(func(words []string) string {
		for _, k := range kinds() {
			if slices.Contains(k.programs, path.Base(words[0])) {
				return k.name
			}
		}
		return ""
	})
	p.dir = "."
	if slices.ContainsFunc(p.Parts, func(part Part) bool { return part.kind == name && part.Dir == "." && (part.Affected || !part.loose) }) || slices.ContainsFunc(call.Written, p.Parts.leadsToPart) {
		return ".", command
	}
	return p.partOf(name).Dir, command
}

// leadsToPart reports whether a word of a command holds a path from the repository's top to a part.
func (all Parts) leadsToPart(word string) bool {
	return slices.ContainsFunc(all, func(part Part) bool {
		first, _, _ := strings.Cut(part.Dir, "/")
		return part.Dir != "." && (strings.Contains(word, first+"/") || strings.HasSuffix(word, "/"+first) || strings.HasSuffix(word, "="+first) || word == first && word != part.kind)
	})
}

// partOf is the part whose tools of some kind a command would use: the innermost
// around its folder, or else the first that is affected. It is empty if there is none.
func (p Project) partOf(kind string) Part {
	if part, found := p.Parts.innermost(p.dir, func(part Part) bool { return part.kind == kind && part.Affected }); found {
		return part
	}
	if i := slices.IndexFunc(p.Parts, func(part Part) bool { return part.kind == kind && part.Affected }); i >= 0 {
		return p.Parts[i]
	}
	return Part{Project: toolchain.Project{Dir: "."}}
}

func (all Parts) innermost(name string, accept func(Part) bool) (best Part, found bool) {
	for _, part := range all {
		if accept(part) && encloses(part.Dir, name) && (!found || depth(part.Dir) > depth(best.Dir)) {
			best, found = part, true
		}
	}
	return best, found
}

// owner is the part whose runner can test a file.
func (all Parts) owner(file string) (Part, bool) {
	family := string(TraitsOf(file).Family)
	return all.innermost(file, func(part Part) bool { return part.kind == family && (part.Affected || part.HasTests || !part.loose) })
}

// home is the part that holds a test.
func (all Parts) home(ref TestRef) Part {
	part, found := all.owner(ref.File)
	if !found && ref.Package != "" {
		part, found = all.innermost(ref.Package, func(part Part) bool { return part.Module != "" })
	}
	if !found && len(all) > 0 {
		return all[0]
	}
	return part
}

// ByPart sorts things by the part that holds each one's test, since one command runs in one part.
func ByPart[T any](p Project, things []T, test func(T) TestRef) (groups [][]T) {
	index := map[[2]string]int{}
	for _, thing := range things {
		part := p.Parts.home(test(thing))
		key := [2]string{part.Dir, part.kind}
		if _, seen := index[key]; !seen {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], thing)
	}
	return groups
}

// inside is a path of the repository as the part sees it.
func (part Part) inside(name string) string {
	if below, ok := toolchain.Below(part.Dir, name); ok && name != "" {
		return below
	}
	return name
}

// suiteOf is the import path of the package in a folder, or "".
func (all Parts) suiteOf(dir string) string {
	part, found := all.innermost(dir, func(part Part) bool { return part.Module != "" })
	if !found {
		return ""
	}
	return path.Join(part.Module, part.inside(dir))
}

// folderOf is the folder of the package with an import path, or "".
func (all Parts) folderOf(suite string) (dir string) {
	longest := 0
	for _, part := range all {
		if below, ok := toolchain.Below(part.Module, suite); ok && len(part.Module) > longest {
			dir, longest = path.Join(part.Dir, below), len(part.Module)
		}
	}
	return dir
}

// speaks reports whether some part's runner can test the file.
func (all Parts) speaks(file string) bool {
	_, found := all.owner(file)
	return found
}
