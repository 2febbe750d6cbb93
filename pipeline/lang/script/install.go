package script

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"assay/pipeline/lang/toolchain"
)

// installer is the tool that gives a package, or a workspace, its dependencies.
type installer struct {
	// tool must be installed. fetch runs no script and writes no lock file, and build runs the scripts that it left out.
	tool, fetch, build string
	// run starts one of a package's scripts.
	run string
	// launcher stands before a dependency's program where there is no node_modules to find it in.
	launcher string
}

var (
	pinnedPnpm = regexp.MustCompile(`^pnpm@[\d.]+`)
	oldLock    = regexp.MustCompile(`^lockfileVersion: '?[56]\.`)
)

// installerOf falls back on npm wherever that can read the manifests.
func installerOf(s toolchain.Survey) installer {
	manifest := readPackage(s.Tree, ".")
	lifecycle := func(run string) (commands string) {
		for _, name := range []string{"postinstall", "prepare"} {
			if manifest.Scripts[name] != "" {
				// These often install git hooks too, which no trial may do.
				commands += " && { " + run + " " + name + " || true; }"
			}
		}
		return commands
	}
	const npmRun = "npm run"
	switch settings := toolchain.ReadText(s.Tree, ".yarnrc.yml"); {
	case s.Has("pnpm-lock.yaml", "pnpm-workspace.yaml"):
		i := installer{tool: "pnpm", run: "pnpm run", fetch: " install --ignore-scripts --no-lockfile"}
		if s.Has("pnpm-lock.yaml") {
			i.fetch = " install --ignore-scripts --frozen-lockfile"
		}
		program := "pnpm"
		if oldLock.MatchString(toolchain.ReadText(s.Tree, "pnpm-lock.yaml")) {
			// Only the version that the project names can read it.
			program = "npm_config_manage_package_manager_versions=true pnpm"
		}
		if i.build = "pnpm --recursive rebuild"; !s.Installed("pnpm") {
			program = "npx --yes " + cmp.Or(pinnedPnpm.FindString(manifest.PackageManager), "pnpm@10")
			i.tool, i.run, i.build = "npm", npmRun, "npx --offline"+strings.TrimPrefix(program, "npx")+" --recursive rebuild"
		}
		i.fetch, i.build = program+i.fetch, i.build+lifecycle(i.run)
		return i
	case settings != "" || strings.Contains(toolchain.ReadText(s.Tree, "yarn.lock"), "\n__metadata:"):
		i := installer{tool: "yarn", run: "yarn run", fetch: "yarn install --immutable --mode=skip-build", build: "yarn rebuild"}
		if !regexp.MustCompile(`nodeLinker: *["']?(node-modules|pnpm)`).MatchString(settings) {
			i.launcher = "yarn exec "
		}
		return i
	case s.Has("yarn.lock") && s.Installed("yarn"):
		return installer{tool: "yarn", run: "yarn run", fetch: "yarn install --frozen-lockfile --ignore-scripts", build: npmRebuild + lifecycle("yarn run")}
	case s.Has("bun.lock", "bun.lockb") && (s.Installed("bun") || manifest.Workspaces != nil):
		return installer{tool: "bun", run: "bun run", fetch: "bun install --frozen-lockfile --ignore-scripts", build: "{ bun pm trust --all || true; }" + lifecycle("bun run")}
	}
	i := installer{tool: "npm", run: npmRun, fetch: "npm install --no-package-lock", build: npmRebuild + lifecycle(npmRun)}
	if s.Has("package-lock.json") {
		i.fetch = "npm install --no-save"
	}
	i.fetch += " --ignore-scripts --no-audit --no-fund"
	return i
}

const npmRebuild = "npm rebuild"

// lacksPackages looks in the folder of each member of a workspace too.
func lacksPackages(s toolchain.Survey) bool {
	dirs, patterns := []string{"."}, memberPatterns(s)
	for _, file := range s.Paths {
		if path.Base(file) == "package.json" && isMember(patterns, path.Dir(file)) {
			dirs = append(dirs, path.Dir(file))
		}
	}
	for _, dir := range dirs {
		for name := range readPackage(s.Tree, dir).all() {
			if s.Worktree == nil || !toolchain.Exists(s.Worktree, path.Join("node_modules", name)) && !toolchain.Exists(s.Worktree, path.Join(dir, "node_modules", name)) {
				return true
			}
		}
	}
	return false
}

// launched is a command with the launcher before its program, and after its variables.
func (i installer) launched(command string) string {
	if tool, _, _ := strings.Cut(command, " "); i.launcher == "" || tool == "yarn" {
		return command
	}
	if rest, ok := strings.CutPrefix(command, "npm "); ok {
		return "yarn " + rest
	}
	at := len(variables.FindString(command))
	return command[:at] + i.launcher + command[at:]
}

var variables = regexp.MustCompile(`^(\w+=("[^"]*"|'[^']*'|\S*) +)*`)
