package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/toolchain"
)

// reach marks the parts that a change to the hinted files can affect: those that
// hold one, those that depend on these, and the workspaces that they are members of.
func (all candidates) reach(lead *candidate, hints Hints) {
	lead.Affected, lead.needed = true, true
	all.around(lead.Dir, lead.kind)
	var changed []reference
	for _, file := range slices.Concat(hints.Files, hints.Changed) {
		if !IsDoc(file) {
			changed = all.touch(file, changed)
		}
	}
	for next := 0; next < len(changed); {
		wave := changed[next:]
		next = len(changed)
		for _, c := range all {
			if !slices.Contains(changed, c.reference()) && (!c.loose || c.HasTests) && c.refersTo(wave, all) {
				c.Affected, changed = true, append(changed, c.reference())
			}
		}
	}
	for _, c := range all {
		if hints.Everything && !c.loose {
			all.around(c.Dir, "")
		}
		for _, outer := range all {
			outer.Affected = outer.Affected || c.Affected && !outer.loose && outer.kind == c.kind && encloses(outer.Dir, c.Dir)
		}
	}
}

// touch marks the parts that a file is in, or that take their settings or code from its
// folder, and adds what others may call it.
func (all candidates) touch(file string, changed []reference) []reference {
	kind, home := kindOf(file), "."
	all.around(file, kind)
	if c := all.innermost(file); c != nil {
		home = c.Dir
	}
	below, _ := toolchain.Below(home, file)
	first, _, _ := strings.Cut(below, "/")
	refs := []reference{{folder: path.Join(home, first)}}
	for _, c := range all {
		if c.Dir != home && encloses(home, c.Dir) && c.kind == kind {
			c.Affected = true
		}
		if c.Affected && c.Dir == home {
			refs = append(refs, c.reference())
		}
	}
	if owner := all.owner(file); owner != nil && owner.Affected {
		owner.needed, refs = true, append(refs, owner.reference())
	}
	for _, ref := range refs {
		if !slices.Contains(changed, ref) {
			changed = append(changed, ref)
		}
	}
	return changed
}

// around marks the parts that enclose a file or folder of some kind. In each folder those are
// the chief one, that of the kind, and any with tests. Loose code counts only where nothing else does.
func (all candidates) around(name, kind string) {
	holder := all.innermost(name)
	unclaimed := all.only(func(c *candidate) bool { return c.HasTests || c.kind == kind || c.Dir != "." }).innermost(name) == nil
	for _, c := range all {
		if !encloses(c.Dir, name) {
			continue
		}
		chief := c == all.only(func(other *candidate) bool { return other.Dir == c.Dir }).chief()
		if c.loose {
			c.Affected = c.Affected || c.HasTests && (unclaimed || c.kind == kind) || unclaimed && c.kind == makeKind && (chief || kind == makeKind)
		} else {
			c.Affected = c.Affected || chief || c.HasTests || c.kind == kind
		}
		c.needed = c.needed || c.Affected && chief && (holder == nil || holder.Dir == c.Dir)
	}
}

// reference is how other parts may refer to something that changed: by its path or, with the same tools, by its name.
type reference struct{ folder, kind, name string }

func (c *candidate) reference() reference { return reference{c.Dir, c.kind, c.Name} }

// refersTo reads the part's own code and settings. It errs toward yes, which costs only time.
func (c *candidate) refersTo(refs []reference, all candidates) bool {
	// A folder's bare name is a path only beside something that leads up to it.
	var texts, bare, names []string
	for _, ref := range refs {
		if !encloses(ref.folder, c.Dir) && (!encloses(c.Dir, ref.folder) || all.innermost(ref.folder) != c) {
			for _, folder := range []string{ref.folder, path.Base(ref.folder)} {
				bare = append(bare, quoted(folder)...)
				for _, end := range "/\"'` )<\r\n" {
					texts = append(texts, "../"+folder+string(end))
				}
			}
		}
		if ref.name != "" && ref.kind == c.kind {
			texts = append(append(texts, quoted(ref.name)...), "import "+ref.name, "from "+ref.name)
			names = append(names, regexp.QuoteMeta(ref.name))
		}
	}
	if len(texts) == 0 {
		return false
	}
	named := regexp.MustCompile(`(?i)[^\w-](` + strings.NewReplacer("-", "[-_]", "_", "[-_]").Replace(strings.Join(names, "|")) + `)[^\w-]`)
	kin := all.only(func(other *candidate) bool { return other.kind == c.kind })
	return slices.ContainsFunc(c.survey.Paths, func(file string) bool {
		if inner := kin.innermost(path.Join(c.Dir, file)); inner != nil && inner != c || kindOf(file) != c.kind && !IsRunnerConfig(file) || IsGenerated(file, nil) {
			return false
		}
		text := toolchain.ReadText(c.survey.Tree, file) + "\n"
		isManifest := IsManifest(file) || slices.Contains(kindNamed(c.kind).manifests, path.Base(file))
		holds := func(parts ...string) bool {
			return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
		}
		return holds(texts...) || holds(bare...) && (c.Dir == "." || holds(`.."`, `..'`, ".parent", "dirname(", "Dir(")) ||
			isManifest && len(names) > 0 && named.MatchString(" "+text)
	})
}

// quoted lists the ways in which a string may be a name, or start with it as a folder.
func quoted(name string) []string {
	return []string{`"` + name + `"`, `"` + name + `/`, `'` + name + `'`, `'` + name + `/`}
}
