package script

import (
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/glob"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// memberPatterns is empty unless the folder is a workspace's root.
func memberPatterns(s toolchain.Survey) []string {
	var listed struct{ Packages []string }
	// Yarn has the list by itself or in a table, and what cannot be read lists nothing.
	if field := readPackage(s.Tree, ".").Workspaces; json.Unmarshal(field, &listed.Packages) != nil {
		_ = json.Unmarshal(field, &listed)
	}
	_ = yaml.Unmarshal([]byte(toolchain.ReadText(s.Tree, "pnpm-workspace.yaml")), &listed)
	return listed.Packages
}

func isMember(patterns []string, dir string) (member bool) {
	for _, pattern := range patterns {
		if bare, excludes := strings.CutPrefix(pattern, "!"); glob.Match(dir, path.Clean(bare)) {
			member = !excludes
		}
	}
	return member
}

// workspaceOf is the root of the workspace that installs a package, which may be the package itself, and the way from there to it.
func workspaceOf(s toolchain.Survey) (root toolchain.Survey, dir string) {
	for outer := s.Outer; outer != nil; outer = outer.Outer {
		if dir, _ := toolchain.Below(outer.Dir, s.Dir); isMember(memberPatterns(*outer), dir) {
			return *outer, dir
		}
	}
	return s, "."
}

// fansOut reports whether a command has the members of a workspace run a script of theirs.
func fansOut(command string) bool {
	return slices.ContainsFunc(cmdline.Parse(command), func(call cmdline.Invocation) bool {
		return slices.ContainsFunc(call.Words, func(word string) bool {
			option, _, _ := strings.Cut(word, "=")
			return spell.OneOf(word, "turbo", "lerna", "nx", "wsrun") || spell.OneOf(call.Words[0], "npm", "pnpm", "yarn", "bun") &&
				spell.OneOf(option, "--workspaces", "--workspace", "-ws", "-w", "workspaces", "workspace", "-r", "--recursive", "--filter", "-F")
		})
	})
}

// builds lists the commands that make what a package's tests load from the code as it is: the output of the
// siblings that it depends on, each after its own, and then its own output. Without them a trial would test an old build.
func builds(s toolchain.Survey, run string) (commands []string) {
	root, own := workspaceOf(s)
	folders, patterns := map[string]string{}, memberPatterns(root)
	for _, file := range root.Paths {
		if dir := path.Dir(file); own != "." && path.Base(file) == "package.json" && isMember(patterns, dir) {
			folders[readPackage(root.Tree, dir).Name] = dir
		}
	}
	seen := map[string]bool{}
	var visit func(dir string)
	visit = func(dir string) {
		seen[dir] = true
		manifest := readPackage(root.Tree, dir)
		for _, name := range slices.Sorted(maps.Keys(manifest.all())) {
			if sibling, found := folders[name]; found && !seen[sibling] {
				visit(sibling)
			}
		}
		if manifest.Scripts["build"] != "" && manifest.isBuilt(root, dir) && (dir != own || manifest.loadsOwnBuild(s)) {
			way, _ := filepath.Rel(own, dir)
			commands = append(commands, cmdline.Within(way, run+" build"))
		}
	}
	visit(own)
	return append(refreshedCopies(readPackage(s.Tree, ".")), commands...)
}

var scriptPath = regexp.MustCompile(`"([^"]+\.[cm]?[jt]sx?)"`)

// isBuilt reports whether others load a file of the package that the repository does not hold.
func (m packageJSON) isBuilt(root toolchain.Survey, dir string) bool {
	entries := []string{m.Main}
	for _, match := range scriptPath.FindAllStringSubmatch(string(m.Exports), -1) {
		entries = append(entries, match[1])
	}
	return slices.ContainsFunc(entries, func(entry string) bool {
		return entry != "" && !root.Has(path.Join(dir, entry), path.Join(dir, entry)+".*")
	})
}

// loadsOwnBuild reports whether tests import the package's output, though its test script does not make that.
func (m packageJSON) loadsOwnBuild(s toolchain.Survey) bool {
	output, _, _ := strings.Cut(path.Clean(m.Main), "/")
	imported := regexp.MustCompile(`(from |require\()["'](` + regexp.QuoteMeta(m.Name) + `["'/]|\.\./?["']|(\.\./)+(dist|build|` + regexp.QuoteMeta(output) + `)\b)`)
	return m.Scripts["pretest"] == "" && !strings.Contains(m.Scripts["test"], "build") &&
		slices.ContainsFunc(s.Tests[:min(len(s.Tests), 20)], func(file string) bool { return imported.MatchString(toolchain.ReadText(s.Tree, file)) })
}

// refreshedCopies brings up to date the folders of the repository that an installer copied and did not link.
func refreshedCopies(m packageJSON) (commands []string) {
	all := m.all()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if dir, local := strings.CutPrefix(all[name], "file:"); local && !spell.HasSuffix(dir, ".tgz", ".gz", ".tar") && !path.IsAbs(dir) {
			from, to := cmdline.Quote(toolchain.AsPath(dir)), cmdline.Quote("node_modules/"+name)
			commands = append(commands, "[ ! -d "+to+" ] || [ "+to+" -ef "+from+" ] || tar -C "+from+" --exclude=node_modules -cf - . | tar -C "+to+" -xf -")
		}
	}
	return commands
}
