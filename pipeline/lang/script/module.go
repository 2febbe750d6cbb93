package script

import (
	"path"
	"regexp"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
)

// scriptModule is how a JavaScript or TypeScript test file reaches its runner
// and the code under test.
type scriptModule struct {
	testgen.File
	framework, source string
	esm, typed        bool
}

func newScriptModule(p toolchain.Project, file testgen.File) scriptModule {
	m := scriptModule{File: file, framework: p.Framework, source: "\n" + toolchain.ReadText(file.Tree, file.Target)}
	extension := path.Ext(file.Path)
	m.typed = strings.Contains(extension, "ts")
	m.esm = IsESM(file.Tree, file.Target) || p.Framework == vitest
	return m
}

// scriptExtension is the extension for a test of target.
func scriptExtension(target string) string { return strings.TrimSuffix(path.Ext(target), "x") }

// load binds names, such as `x` or `{ x, y }`, to a module.
func (m scriptModule) load(names, module string) string {
	if m.esm {
		return "import " + names + " from " + spell.Quote(module) + ";\n"
	}
	return "const " + strings.TrimPrefix(names, "* as ") + " = require(" + spell.Quote(module) + ");\n"
}

func (m scriptModule) usesExpect() bool { return m.framework == jest || m.framework == vitest }

func (m scriptModule) runnerImports() string {
	switch m.framework {
	case jest:
		return ""
	case vitest:
		return m.load("{ expect, test }", vitest)
	case mocha:
		return m.load("assert", "node:assert/strict")
	default:
		return m.load("assert", "node:assert/strict") + m.load("test", "node:test")
	}
}

// specifier is the target's path as the test file must write it.
func (m scriptModule) specifier() string {
	dir, up := path.Dir(m.Path), ""
	for dir != "." && !strings.HasPrefix(m.Target, dir+"/") {
		dir, up = path.Dir(dir), up+"../"
	}
	if up == "" {
		up = "./"
	}
	file, extension := up+strings.TrimPrefix(m.Target, dir+"/"), path.Ext(m.Target)
	if !strings.Contains(extension, "ts") {
		return file
	}
	config, stem := strings.ToLower(toolchain.ReadText(m.Tree, "tsconfig.json")), strings.TrimSuffix(file, extension)
	switch {
	case config == "" && m.framework != jest, strings.Contains(config, "importingtsextensions"), strings.Contains(config, "rewriterelativeimport"):
		return file
	case strings.Contains(config, `"nodenext"`) || strings.Contains(config, `"node16"`):
		if m.framework != jest || strings.Contains(toolchain.ReadText(m.Tree, "package.json"), `"module"`) {
			return stem + strings.Replace(scriptExtension(m.Target), "ts", "js", 1)
		}
	}
	return stem
}

// isDefault reports whether name is all that the target exports by default.
func (m scriptModule) isDefault(name string) bool {
	return regexp.MustCompile(`\n(export default|module\.exports =) (async )?(function |class )?` + regexp.QuoteMeta(name) + `\b`).MatchString(m.source)
}

// subjectImports loads the whole module and then takes names from it, so that a
// missing one fails only the tests that use it.
func (m scriptModule) subjectImports(names []string) string {
	var bindings []string
	whole := ""
	for _, name := range names {
		switch {
		case !m.isDefault(name):
			bindings = append(bindings, name)
		case m.esm:
			bindings = append(bindings, "default: "+name)
		default:
			whole = m.load(name, m.specifier())
		}
	}
	list := "{ " + strings.Join(bindings, ", ") + " }"
	switch {
	case len(bindings) == 0:
		return whole
	case m.esm:
		return m.load("* as underTest", m.specifier()) + "\nconst " + list + " = underTest;\n"
	default:
		return whole + m.load(list, m.specifier())
	}
}

func (m scriptModule) opening(name, modifier string) string {
	keyword := "test"
	if m.framework == mocha {
		keyword = "it"
	}
	return keyword + "(" + spell.Quote(name) + ", " + modifier + "() => {"
}
