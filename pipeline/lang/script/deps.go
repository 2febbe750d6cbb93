package script

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
)

var (
	dependencyLists = []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}
	lockFiles       = []string{"pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "npm-shrinkwrap.json", "package-lock.json"}

	dependencyName = regexp.MustCompile(`^(@\w[\w.-]*/)?\w[\w.-]*$`)
	// registryRange is a version or tag, perhaps of a package by another name, or of one in the workspace.
	registryRange = regexp.MustCompile(`^(npm:(@\w[\w.-]*/)?\w[\w.-]*@|workspace:|catalog:)?([\w^~<>=*][\w .^~<>=|*+-]*)?$`)
	localRange    = regexp.MustCompile(`^(?:file:|link:|portal:)(.+)|^(\.\.?/.*)`)
	archiveName   = regexp.MustCompile(`(?i)\.(tgz|tar|gz)$`)
)

// Fetch gives the package manager the base's manifests, with only their lists of dependencies from the change.
func (Script) Fetch(c toolchain.Change, f *toolchain.Fetch) {
	// added holds the names to build, by the folder in which they are installed.
	added := map[string][]string{}
	builds, refused := len(f.Builds), len(f.Refused)
	for _, file := range c.Named(append(lockFiles, "package.json")...) {
		root := installRoot(c.Base, path.Dir(file))
		if path.Base(file) != "package.json" {
			f.LayLock(c, file, "https://registry.npmjs.org https://registry.yarnpkg.com")
			added[root] = slices.Clip(added[root])
		} else if names, differs := layManifest(c, f, file); differs {
			added[root] = append(added[root], names...)
		}
	}
	whole := len(f.Builds) == builds && len(f.Refused) == refused
	for _, root := range slices.Sorted(maps.Keys(added)) {
		tree, _ := fs.Sub(c.Head, root) // A path in a tree is valid.
		tool := installerOf(toolchain.Survey{Hints: toolchain.Hints{Installed: c.Installed}, Tree: tree})
		f.Commands = append(f.Commands, cmdline.Within(root, unfrozen.Replace(tool.fetch)))
		if len(added[root]) > 0 {
			// What the user installed may have been downloaded ready built, and must not be built again.
			if rest, all := strings.CutPrefix(tool.build, npmRebuild); all {
				tool.build = npmRebuild + " " + cmdline.Join(added[root]) + rest
			}
			f.Builds = append(f.Builds, cmdline.Within(root, nodeHeaders+tool.build))
		}
		for _, lock := range lockFiles {
			if whole && lock != "bun.lockb" && toolchain.Exists(tree, lock) {
				f.Locks = append(f.Locks, path.Join(root, lock))
			}
		}
	}
}

// nodeHeaders lets a native package be built with no network.
const nodeHeaders = `export npm_config_nodedir="$(node -p 'path.resolve(process.execPath, "../..")')"; `

// unfrozen lets an installer bring its lock file up to date.
var unfrozen = strings.NewReplacer(
	"--ignore-scripts --frozen-lockfile", "--ignore-scripts --no-frozen-lockfile", " --frozen-lockfile", "", " --no-save", "",
	"yarn install --immutable", "YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install",
)

// installRoot is the workspace that holds a package, unless that has a lock file of its own.
func installRoot(tree fs.FS, dir string) string {
	return cmp.Or(toolchain.Upwards(dir, func(above string) bool {
		has := func(name string) bool { return toolchain.Exists(tree, path.Join(above, name)) }
		return above == dir && slices.ContainsFunc(lockFiles, has) || has("pnpm-workspace.yaml") || readFields(tree, path.Join(above, "package.json"))["workspaces"] != nil
	}), dir)
}

// layManifest names the packages that are new from a registry, and reports whether any list differs.
func layManifest(c toolchain.Change, f *toolchain.Fetch, file string) (names []string, differs bool) {
	manifest, changed := readFields(c.Base, file), readFields(c.Head, file)
	if len(changed) == 0 {
		return nil, false
	}
	for _, list := range dependencyLists {
		var before, after map[string]string
		_, _ = json.Unmarshal(manifest[list], &before), json.Unmarshal(changed[list], &after)
		for _, name := range toolchain.Gained(before, after) {
			version, local := after[name], localRange.FindStringSubmatch(after[name])
			switch plain := dependencyName.MatchString(name) && !archiveName.MatchString(version); {
			case plain && registryRange.MatchString(version):
				f.Added, names = append(f.Added, name+" "+version), append(names, name)
				continue
			case plain && local != nil && fs.ValidPath(path.Join(path.Dir(file), local[1]+local[2])):
				at, target := "node_modules/"+name, strings.Repeat("../", 1+strings.Count(name, "/"))+local[1]+local[2]
				f.Added = append(f.Added, name+" "+version)
				f.Builds = append(f.Builds, cmdline.Within(path.Dir(file), "rm -rf "+at+" && mkdir -p "+path.Dir(at)+" && ln -s "+cmdline.Quote(target)+" "+at))
			default:
				f.Refused = append(f.Refused, name+" from "+version)
			}
			delete(after, name)
		}
		differs = differs || !maps.Equal(before, after)
		if delete(manifest, list); len(after) > 0 {
			manifest[list], _ = json.Marshal(after)
		}
	}
	// Other members of a workspace ask for it by these.
	for _, field := range []string{"name", "version"} {
		if changed[field] != nil {
			manifest[field] = changed[field]
		}
	}
	if text, _ := json.MarshalIndent(manifest, "", "  "); differs || !toolchain.Exists(c.Base, file) {
		f.Lay(file, string(text)+"\n")
	}
	return names, differs
}

// readFields is empty for what is not an object.
func readFields(tree fs.FS, file string) map[string]json.RawMessage {
	var read map[string]json.RawMessage
	_ = json.Unmarshal([]byte(toolchain.ReadText(tree, file)), &read)
	fields := map[string]json.RawMessage{}
	maps.Copy(fields, read)
	return fields
}
