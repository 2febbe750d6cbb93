package script

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

type packageJSON struct {
	Name            string                `json:"name"`
	Main            string                `json:"main"`
	PackageManager  string                `json:"packageManager"`
	Exports         json.RawMessage       `json:"exports"`
	Workspaces      json.RawMessage       `json:"workspaces"`
	Directories     struct{ Test string } `json:"directories"`
	Type            string                `json:"type"`
	Scripts         map[string]string     `json:"scripts"`
	Dependencies    map[string]string     `json:"dependencies"`
	DevDependencies map[string]string     `json:"devDependencies"`
}

func readPackage(tree fs.FS, dir string) (manifest packageJSON) {
	// A field of an unexpected type leaves the others usable.
	_ = json.Unmarshal([]byte(toolchain.ReadText(tree, path.Join(dir, "package.json"))), &manifest)
	return manifest
}

// all has the dependencies of the code and those for its development.
func (m packageJSON) all() map[string]string {
	all := map[string]string{}
	maps.Copy(all, m.Dependencies)
	maps.Copy(all, m.DevDependencies)
	return all
}

func (m packageJSON) needs(name string) bool {
	return m.Dependencies[name] != "" || m.DevDependencies[name] != ""
}

func (l Script) Detect(s toolchain.Survey) toolchain.Project {
	manifest, tests := readPackage(s.Tree, "."), s.Tests
	root, dir := workspaceOf(s)
	p := toolchain.Project{Language: string(l.traits.Name), Name: manifest.Name, TestDir: toolchain.TestDir(tests), TestMark: testMark(tests)}
	if top := readPackage(root.Tree, "."); dir != "." {
		if framework, _ := top.scriptedRunner(); framework != "" && manifest.testGates() == nil {
			// With no name it is no project, so the root's runner has its tests.
			p.Name = ""
		}
		manifest.DevDependencies = packageJSON{Dependencies: top.DevDependencies, DevDependencies: manifest.DevDependencies}.all()
	}
	install := installerOf(root)
	if root.Has("pnpm-lock.yaml", "pnpm-workspace.yaml") {
		p.Vars = pnpmVars
	}
	framework, runner := manifest.runner()
	if framework == nodeTest && install.tool == "bun" && manifest.testGates() == nil {
		framework, runner = bunTest, "bun test"
	}
	measured := coverageOf(s.Tree, manifest, framework)
	p.Framework, p.Runner, p.Missing = framework, install.launched(runner)+measured.off, s.Missing(engine(framework))
	if len(tests) == 0 && (framework == mocha || manifest.Directories.Test != "") {
		p.TestDir = path.Clean(cmp.Or(manifest.Directories.Test, "test"))
	}
	installs := lacksPackages(root)
	if installs && dir == "." {
		p.Setup, p.Build, p.Missing = install.fetch, install.build, spell.SortedSet(append(p.Missing, s.Missing(install.tool)...))
	}
	for _, command := range builds(s, install.run) {
		p.AddGate(evidence.Build, command)
	}
	scripted := manifest.testGates()
	if len(memberPatterns(s)) > 0 {
		// Each member has gates of its own.
		scripted = slices.DeleteFunc(scripted, func(gate evidence.Gate) bool { return fansOut(gate.Command) })
	}
	usable := func(tool, pkg string) bool {
		return s.Provided("node_modules/.bin/"+tool) || root.Provided("node_modules/.bin/"+tool) || installs && manifest.needs(pkg)
	}
	var suite []string
	for _, gate := range append(configuredGates(s, scripted, usable), scripted...) {
		if gate.Kind == evidence.Suite {
			suite = append(suite, install.launched(measured.spare(gate.Command, framework)))
		} else if gate.Command = install.launched(gate.Command); !slices.Contains(p.Gates, gate) {
			p.Gates = append(p.Gates, gate)
		}
	}
	if len(suite)+len(tests) > 0 || dir == "." && len(memberPatterns(s)) == 0 {
		p.AddGate(evidence.Suite, cmp.Or(cmdline.All(suite), p.Runner))
	}
	return p
}

// configuredGates are the type checker and the linter that a project has settings for, unless its test script starts them.
func configuredGates(s toolchain.Survey, scripted []evidence.Gate, usable func(tool, pkg string) bool) (gates []evidence.Gate) {
	for _, known := range []struct {
		kind         evidence.GateKind
		pkg, command string
		settings     []string
	}{
		{evidence.TypeCheck, "typescript", "tsc --noEmit --pretty false --composite false --incremental false", []string{"tsconfig.json"}},
		{evidence.TypeCheck, "flow-bin", "flow check", []string{".flowconfig"}},
		{evidence.Lint, "eslint", "eslint --quiet .", []string{"eslint.config.*", ".eslintrc*"}},
		{evidence.Lint, "@biomejs/biome", "biome lint --reporter=github .", []string{"biome.json*"}},
	} {
		tool := programOf(known.command)
		if s.Has(known.settings...) && usable(tool, known.pkg) && !slices.ContainsFunc(gates, func(g evidence.Gate) bool { return g.Kind == known.kind }) {
			gates = append(gates, evidence.Gate{Kind: known.kind, Command: known.command})
		}
	}
	return slices.DeleteFunc(gates, func(gate evidence.Gate) bool {
		return slices.ContainsFunc(scripted, func(g evidence.Gate) bool {
			return g.Kind == gate.Kind && programOf(g.Command) == programOf(gate.Command)
		})
	})
}

// engine is the program that a runner's tests run in.
func engine(framework string) string {
	if framework == bunTest {
		return "bun"
	}
	return "node"
}

// testMark is the one that most of the tests have.
func testMark(tests []string) string {
	if names := strings.Join(tests, " "); strings.Count(names, ".spec.") > strings.Count(names, ".test.") {
		return ".spec"
	}
	return ".test"
}

// scriptedRunner finds the framework that the project's scripts start, and how they do.
func (m packageJSON) scriptedRunner() (framework, command string) {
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
	return "", ""
}

// runner goes by the scripts, and then by the dependencies.
func (m packageJSON) runner() (framework, command string) {
	if framework, command = m.scriptedRunner(); framework != "" {
		return framework, command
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
	switch framework {
	case vitest:
		kept = append(kept, "run")
	case bunTest:
		kept = append(kept, "test")
	}
	withValue := []string{"--import", "--require", "-r", "--loader", "--experimental-loader", "--config", "-c", "--env", "--environment", "--ui", "--timeout", "--conditions", "--env-file", "--node-arg", "--preload"}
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
