package python

import (
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
)

// relock brings uv's lock files up to date, from the base's manifests with the change's lists. Poetry
// and PDM cannot be kept from building a package while they lock, so theirs are left to the user.
func relock(c toolchain.Change, f *toolchain.Fetch) {
	if c.Installed != nil && !c.Installed("uv") {
		return
	}
	var roots []string
	for _, file := range c.Named("pyproject.toml") {
		root := toolchain.Upwards(path.Dir(file), func(dir string) bool { return toolchain.Exists(c.Base, path.Join(dir, "uv.lock")) })
		if text, ok := withLists(c, file); ok && root != "" {
			f.Lay(file, text)
			roots = append(roots, root)
		}
	}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		lock, laid := path.Join(root, "uv.lock"), len(f.Files)
		if f.LayLock(c, lock, "https://pypi.org https://files.pythonhosted.org"); len(f.Files) == laid && slices.Contains(c.Paths, lock) {
			continue
		}
		// A project that cannot be locked without building a package can still be tested.
		f.Commands, f.Locks = append(f.Commands, cmdline.Within(root, "uv lock -q --no-build || true")), append(f.Locks, lock)
	}
}

// lockedKeys are what a lock file records of a manifest, but for where packages come from.
var lockedKeys = []string{
	"project.version", "project.requires-python", "project.dependencies", "project.optional-dependencies",
	"dependency-groups", "tool.uv.dev-dependencies",
}

// withLists is the base's manifest with the change's lockedKeys. It fails if they
// are the same, or if a package is new and the index does not serve it.
func withLists(c toolchain.Change, file string) (text string, ok bool) {
	base, head := readTables(c.Base, file), readTables(c.Head, file)
	if head["project"] == nil && head["dependency-groups"] == nil ||
		!reflect.DeepEqual(readPyproject(subtree(c.Base, path.Dir(file))).Tool.UV.Sources, readPyproject(subtree(c.Head, path.Dir(file))).Tool.UV.Sources) {
		return "", false
	}
	for _, key := range lockedKeys {
		names := strings.Split(key, ".")
		from, to, name := tableAt(head, names[:len(names)-1]), tableAt(base, names[:len(names)-1]), names[len(names)-1]
		if to == nil || reflect.DeepEqual(from[name], to[name]) {
			continue
		}
		known := textsIn(to[name])
		if name != "requires-python" && slices.ContainsFunc(textsIn(from[name]), func(entry string) bool { return !isIndexed(entry) && !slices.Contains(known, entry) }) {
			return "", false
		}
		if delete(to, name); from[name] != nil {
			to[name] = from[name]
		}
		ok = true
	}
	written, err := toml.Marshal(base)
	return string(written), ok && err == nil
}

// readTables is nil for what cannot be read.
func readTables(tree fs.FS, file string) (tables map[string]any) {
	if !toolchain.Exists(tree, file) || toml.Unmarshal([]byte(toolchain.ReadText(tree, file)), &tables) != nil {
		return nil
	}
	return tables
}

func tableAt(table map[string]any, names []string) map[string]any {
	for _, name := range names {
		table, _ = table[name].(map[string]any)
	}
	return table
}

// textsIn lists the texts in a value, at any depth.
func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, inner := range value {
			texts = append(texts, textsIn(inner)...)
		}
	case map[string]any:
		for _, inner := range value {
			texts = append(texts, textsIn(inner)...)
		}
	}
	return texts
}
