package python

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
)

var (
	// indexed is a name with extras, versions and markers, and no place of its own.
	indexed     = regexp.MustCompile(`^[A-Za-z0-9][\w.-]* *(\[[\w, .-]*\])? *([<>=!~(][\w <>=!~().*+,]*)?(;[\w <>=!~().,'"-]*)?$`)
	archiveName = regexp.MustCompile(`(?i)^[\w.-]*\.(whl|zip|tar|gz|tgz|bz2|tbz|xz|txz|lz|tlz|lzma)\b`)
	// notRequirement is a comment, or the hashes after a requirement.
	notRequirement = regexp.MustCompile(`(^|\s)#.*|\s*(--hash.*|\\$)`)
)

// Fetch installs wheels, since pip runs the code of any other package even to learn what that needs.
func (Python) Fetch(c toolchain.Change, f *toolchain.Fetch) {
	var dirs []string
	for _, file := range c.Named("pyproject.toml", "hatch.toml", "setup.py", "setup.cfg", "*.txt") {
		if dir := path.Dir(file); path.Ext(file) != ".txt" || strings.Contains(file, "requirements") {
			if name := path.Base(dir); name == "requirements" || name == "tests" {
				dir = path.Dir(dir)
			}
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		var wanted []string
		for _, entry := range toolchain.Gained(declared(c.Base, dir), declared(c.Head, dir)) {
			if isIndexed(entry) {
				wanted = append(wanted, entry)
			} else {
				f.Refused = append(f.Refused, entry)
			}
		}
		if len(wanted) == 0 {
			continue
		}
		workspace := toolchain.Upwards(dir, func(above string) bool { return readPyproject(subtree(c.Base, above)).Tool.UV.Workspace != nil })
		dir = cmp.Or(workspace, dir)
		if !toolchain.Exists(c.Base, dir) {
			f.Lay(path.Join(dir, ".keep"), "")
		}
		f.Added, f.Commands = append(f.Added, wanted...), append(f.Commands, cmdline.Within(dir, installWheels(cmdline.Join(wanted))))
	}
	relock(c, f)
}

func isIndexed(entry string) bool {
	return indexed.MatchString(entry) && !archiveName.MatchString(entry)
}

// installWheels makes an environment if there is none. One of uv's has no pip.
func installWheels(list string) string {
	return `v=.venv; [ -e .venv ] || [ ! -e venv/pyvenv.cfg ] || v=venv; ` +
		`[ -e $v ] || { python3 -m venv --system-site-packages $v && echo '*' >$v/.gitignore; }; ` +
		`if $v/bin/python -m pip --version >/dev/null 2>&1; then set -- $v/bin/python -m pip install; ` +
		`elif uv --version >/dev/null 2>&1; then set -- uv pip install --python $v/bin/python; ` +
		`else $v/bin/python -m ensurepip >/dev/null; set -- $v/bin/python -m pip install; fi; "$@" -q --only-binary :all: ` + list
}

func subtree(tree fs.FS, dir string) fs.FS {
	inner, _ := fs.Sub(tree, dir) // A path in a tree is valid.
	return inner
}

// declared has a key for each requirement of a project but its own code. One that has its own source says so, and is no plain name.
func declared(tree fs.FS, dir string) map[string]string {
	tree = subtree(tree, dir)
	manifest, found := readPyproject(tree), map[string]string{}
	entries := slices.Concat(manifest.packages(), setuptoolsPackages(tree), strings.Split(requirements(toolchain.Survey{Tree: tree}), "\n"))
	for _, entry := range manifest.Project.Dependencies {
		if strings.Contains(entry, "@") {
			entries = append(entries, entry)
		}
	}
	for _, entry := range entries {
		entry = strings.TrimSpace(notRequirement.ReplaceAllString(entry, ""))
		name := entry[:strings.IndexAny(entry+" ", " [<>=!~;(")]
		sources := []any{manifest.Tool.UV.Sources[name], manifest.Tool.Poetry.Dependencies[name]}
		for _, group := range manifest.Tool.Poetry.Group {
			sources = append(sources, group.Dependencies[name])
		}
		local := strings.HasPrefix(strings.TrimPrefix(entry, "-e "), ".") || name == "-r" || name == "-c"
		for _, source := range sources {
			table, _ := source.(map[string]any)
			if local = local || table["path"] != nil || table["workspace"] != nil; textOf(source, "git")+textOf(source, "url") != "" {
				entry += " from " + textOf(source, "git") + textOf(source, "url")
			}
		}
		if entry != "" && !local {
			found[entry] = ""
		}
	}
	return found
}
