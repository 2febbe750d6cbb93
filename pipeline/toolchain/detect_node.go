package toolchain

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
)

type packageJSON struct {
	Type            string            `json:"type"`
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
}

func (m packageJSON) needs(name string) bool {
	return m.Dependencies[name] != "" || m.DevDependencies[name] != ""
}

func (s survey) nodeProject(language string) Project {
	var manifest packageJSON
	// A field of an unexpected type leaves the others usable.
	_ = json.Unmarshal([]byte(readText(s.tree, "package.json")), &manifest)
	tests := s.tests(javascript, typescript)
	p := Project{Language: language, ESM: manifest.Type == "module", Missing: s.missing("node"), TestDir: testDir(tests), TestMark: testMark(tests)}
	p.Framework, p.Runner = manifest.runner()
	if p.Framework == mocha && len(tests) == 0 {
		p.TestDir = "test"
	}
	if s.lacksPackages(manifest) {
		p.Setup = s.installCommand()
		p.Missing = append(p.Missing, s.missing(strings.Fields(p.Setup)[0])...)
	}
	usable := func(tool, pkg string) bool {
		return s.provided("node_modules/.bin/"+tool) || p.Setup != "" && manifest.needs(pkg)
	}
	if s.has("tsconfig.json") && usable("tsc", "typescript") {
		p.addGate(evidence.TypeCheck, "tsc --noEmit --pretty false --composite false --incremental false")
	}
	if s.has("eslint.config.*", ".eslintrc*") && usable("eslint", "eslint") {
		p.addGate(evidence.Lint, "eslint --quiet .")
	} else if s.has("biome.json*") && usable("biome", "@biomejs/biome") {
		p.addGate(evidence.Lint, "biome lint --reporter=github .")
	}
	p.addGate(evidence.Suite, manifest.suiteCommand(p.Runner))
	return p
}

func testMark(tests []string) string {
	if len(tests) > 0 && strings.Contains(path.Base(tests[len(tests)/2]), ".spec.") {
		return ".spec"
	}
	return ".test"
}

func (s survey) lacksPackages(manifest packageJSON) bool {
	for _, group := range []map[string]string{manifest.Dependencies, manifest.DevDependencies} {
		for name := range group {
			if s.Worktree == nil || !exists(s.Worktree, path.Join("node_modules", name)) {
				return true
			}
		}
	}
	return false
}

// installCommand never writes a lock file.
func (s survey) installCommand() string {
	switch {
	case s.has("pnpm-lock.yaml") && s.installed("pnpm"):
		return "pnpm install --frozen-lockfile"
	case s.has("yarn.lock") && s.installed("yarn"):
		return "yarn install --frozen-lockfile"
	case s.has("package-lock.json"):
		return "npm install --no-save --no-audit --no-fund"
	default:
		return "npm install --no-package-lock --no-audit --no-fund"
	}
}

// suiteCommand runs a plain test script directly, which saves starting npm.
func (m packageJSON) suiteCommand(runner string) string {
	script := m.Scripts["test"]
	switch {
	case script == "" || strings.Contains(script, "no test specified") || strings.Contains(script, "--watch"):
		return runner
	case m.Scripts["pretest"]+m.Scripts["posttest"] == "" && !strings.Contains(script, "npm_"):
		return script
	default:
		return "npm test"
	}
}

// runner finds the framework, and how the project's scripts start it.
func (m packageJSON) runner() (framework, command string) {
	for _, name := range []string{"test", "test:unit", "unit", "tests-only"} {
		for _, call := range invocations(m.Scripts[name]) {
			if framework, at := call.runner(); slices.Contains([]string{nodeTest, jest, vitest, mocha}, framework) {
				return framework, call.bareRunner(framework, at)
			}
		}
	}
	switch {
	case m.needs(vitest):
		return vitest, "vitest run"
	case m.needs(jest):
		return jest, jest
	case m.needs(mocha):
		return mocha, mocha
	case m.needs("tsx"):
		return nodeTest, "node --import tsx --test"
	default:
		return nodeTest, "node --test"
	}
}

// bareRunner keeps the settings that decide how tests are loaded, and drops
// those that choose tests or reports.
func (c invocation) bareRunner(framework string, at int) string {
	kept := []string{c.words[at]}
	if at > 0 && (c.words[0] == "node" || c.words[0] == "cross-env") {
		kept = slices.Clone(c.words[:at+1])
	}
	if framework == vitest {
		kept = append(kept, "run")
	}
	withValue := []string{"--import", "--require", "-r", "--loader", "--experimental-loader", "--config", "-c", "--env", "--environment", "--ui", "--timeout", "--conditions", "--env-file"}
	for i := at + 1; i < len(c.words); i++ {
		word := c.words[i]
		name, _, joined := strings.Cut(word, "=")
		switch {
		case slices.Contains(withValue, name) && !joined && i+1 < len(c.words):
			i++
			kept = append(kept, word, c.words[i])
		case slices.Contains(withValue, name), slices.Contains([]string{"--test", "--globals", "--exit"}, word),
			strings.HasPrefix(word, "--experimental-") && !strings.Contains(word, "coverage"):
			kept = append(kept, word)
		}
	}
	return strings.Join(append(slices.Clone(c.settings), shellJoin(kept)), " ")
}
