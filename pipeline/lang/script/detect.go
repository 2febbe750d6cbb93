package script

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
)

type packageJSON struct {
	Type            string            `json:"type"`
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
}

func readPackage(tree fs.FS, dir string) (manifest packageJSON) {
	// A field of an unexpected type leaves the others usable.
	_ = json.Unmarshal([]byte(toolchain.ReadText(tree, path.Join(dir, "package.json"))), &manifest)
	return manifest
}

func (m packageJSON) needs(name string) bool {
	return m.Dependencies[name] != "" || m.DevDependencies[name] != ""
}

func (l Script) Detect(s toolchain.Survey) toolchain.Project {
	manifest, tests := readPackage(s.Tree, "."), s.Tests
	p := toolchain.Project{Language: string(l.traits.Name), Missing: s.Missing("node"), TestDir: toolchain.TestDir(tests), TestMark: testMark(tests)}
	framework, runner := manifest.runner()
	measured := coverageOf(s.Tree, manifest, framework)
	p.Framework, p.Runner = framework, runner+measured.off
	if p.Framework == mocha && len(tests) == 0 {
		p.TestDir = "test"
	}
	if lacksPackages(s, manifest) {
		p.Setup = installCommand(s)
		p.Missing = append(p.Missing, s.Missing(strings.Fields(p.Setup)[0])...)
	}
	usable := func(tool, pkg string) bool {
		return s.Provided("node_modules/.bin/"+tool) || p.Setup != "" && manifest.needs(pkg)
	}
	scripted := manifest.testGates()
	unlessScripted := func(kind evidence.GateKind, command string) {
		if !slices.ContainsFunc(scripted, func(gate evidence.Gate) bool {
			return gate.Kind == kind && programOf(gate.Command) == programOf(command)
		}) {
			p.AddGate(kind, command)
		}
	}
	if s.Has("tsconfig.json") && usable("tsc", "typescript") {
		unlessScripted(evidence.TypeCheck, "tsc --noEmit --pretty false --composite false --incremental false")
	}
	if s.Has("eslint.config.*", ".eslintrc*") && usable("eslint", "eslint") {
		unlessScripted(evidence.Lint, "eslint --quiet .")
	} else if s.Has("biome.json*") && usable("biome", "@biomejs/biome") {
		unlessScripted(evidence.Lint, "biome lint --reporter=github .")
	}
	var suite []string
	for _, gate := range scripted {
		if gate.Kind == evidence.Suite {
			suite = append(suite, measured.spare(gate.Command, framework))
		} else if !slices.Contains(p.Gates, gate) {
			p.Gates = append(p.Gates, gate)
		}
	}
	p.AddGate(evidence.Suite, cmp.Or(cmdline.All(suite), p.Runner))
	return p
}

func testMark(tests []string) string {
	if len(tests) > 0 && strings.Contains(path.Base(tests[len(tests)/2]), ".spec.") {
		return ".spec"
	}
	return ".test"
}

func lacksPackages(s toolchain.Survey, manifest packageJSON) bool {
	for _, group := range []map[string]string{manifest.Dependencies, manifest.DevDependencies} {
		for name := range group {
			if s.Worktree == nil || !toolchain.Exists(s.Worktree, path.Join("node_modules", name)) {
				return true
			}
		}
	}
	return false
}

// installCommand never writes a lock file.
func installCommand(s toolchain.Survey) string {
	switch {
	case s.Has("pnpm-lock.yaml") && s.Installed("pnpm"):
		return "pnpm install --frozen-lockfile"
	case s.Has("yarn.lock") && s.Installed("yarn"):
		return "yarn install --frozen-lockfile"
	case s.Has("package-lock.json"):
		return "npm install --no-save --no-audit --no-fund"
	default:
		return "npm install --no-package-lock --no-audit --no-fund"
	}
}

// runner finds the framework, and how the project's scripts start it.
func (m packageJSON) runner() (framework, command string) {
	var commands []string
	for _, gate := range m.testGates() {
		commands = append(commands, gate.Command)
	}
	for _, command := range append(commands, m.Scripts["test"], m.Scripts["test:unit"], m.Scripts["unit"], m.Scripts["tests-only"]) {
		for _, call := range cmdline.Parse(command) {
			if framework, at := call.Program(frameworkOf); framework != "" {
				return framework, bareRunner(call, framework, at)
			}
		}
	}
	if m.needs(vitest) {
		return vitest, "vitest run"
	}
	if i := slices.IndexFunc(packaged, m.needs); i >= 0 {
		return packaged[i], packaged[i]
	}
	if m.needs("tsx") {
		return nodeTest, "node --import tsx --test"
	}
	return nodeTest, "node --test"
}

// bareRunner keeps the settings that decide how tests are loaded, and drops
// those that choose tests or reports.
func bareRunner(c cmdline.Invocation, framework string, at int) string {
	kept := []string{c.Words[at]}
	if at > 0 && (c.Words[0] == "node" || c.Words[0] == "cross-env") {
		kept = slices.Clone(c.Words[:at+1])
	}
	if framework == vitest {
		kept = append(kept, "run")
	}
	withValue := []string{"--import", "--require", "-r", "--loader", "--experimental-loader", "--config", "-c", "--env", "--environment", "--ui", "--timeout", "--conditions", "--env-file", "--node-arg"}
	for i := at + 1; i < len(c.Words); i++ {
		word := c.Words[i]
		name, _, joined := strings.Cut(word, "=")
		switch {
		case framework == tap && word == "-c":
			// To tap it means colour, and takes no value.
		case slices.Contains(withValue, name) && !joined && i+1 < len(c.Words):
			i++
			kept = append(kept, word, c.Words[i])
		case slices.Contains(withValue, name), slices.Contains([]string{"--test", "--globals", "--exit", "--serial", "--ts"}, word),
			strings.HasPrefix(word, "--experimental-") && !strings.Contains(word, "coverage"):
			kept = append(kept, word)
		}
	}
	return strings.Join(append(slices.Clone(c.Settings), cmdline.Join(kept)), " ")
}
