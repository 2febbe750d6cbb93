// Package script is what assay knows of JavaScript and TypeScript.
package script

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/toolchain"
)

// The languages' names in specs and journals.
const (
	JavaScriptName syntax.Language = "javascript"
	TypeScriptName syntax.Language = "typescript"
)

// Script is one of the two languages.
type Script struct{ traits *toolchain.Traits }

// JavaScript is the language whose tools the two share.
func JavaScript() Script { return Script{&javascript} }

// TypeScript is JavaScript with types.
func TypeScript() Script { return Script{&typescript} }

var javascript = toolchain.Traits{
	Name: JavaScriptName, Family: JavaScriptName, Title: "JavaScript", Aliases: []string{"js", "node", "npm"}, Comment: "//", Function: "function",
	Extensions:   []string{".js", ".mjs", ".cjs", ".jsx"},
	Manifests:    []string{"package.json"},
	Dependencies: []string{"package.json", "package-lock.json"},
	RunnerConfigs: []string{"jest.config.*", "jest.setup.*", "vitest.config.*", "vitest.workspace.*", "vitest.setup.*", "ava.config.*",
		"playwright.config.*", "karma.conf.*", ".mocharc*", ".eslintrc*", "eslint.config.*", ".eslintignore"},
	Interpreted: true, MethodsInside: true, TestsAreCalls: true, DefaultExports: true,
	Programs:     []string{"node", "npm", "npx"},
	Starts:       []string{"npm(?: run)?", "node", "npx tsx"},
	Constructors: []string{"constructor"},
}

var typescript = toolchain.Traits{
	Name: TypeScriptName, Family: JavaScriptName, Title: "TypeScript", Aliases: []string{"ts", "tsx", "tsc"}, Comment: "//", Function: "function",
	Extensions:    []string{".ts", ".mts", ".cts", ".tsx"},
	Manifests:     []string{"tsconfig.json"},
	RunnerConfigs: []string{"tsconfig*.json"},
	Interpreted:   true, MethodsInside: true, TestsAreCalls: true, DefaultExports: true,
	Constructors: javascript.Constructors,
}

var extensions = slices.Concat(javascript.Extensions, typescript.Extensions)

func (l Script) Traits() toolchain.Traits { return *l.traits }

func (l Script) typed() bool { return l.traits.Name == TypeScriptName }

func (Script) IsTest(file string) bool { return isTest(file) }

func isTest(file string) bool {
	stem := spell.Stem(file)
	return slices.Contains(extensions, path.Ext(file)) && (spell.HasSuffix(stem, ".test", ".spec", "_test", "-test") || stem == "test" ||
		strings.HasPrefix(stem, "test-") || spell.Under(file, "spec", "test", "tests", "__tests__"))
}

// pnpmVars keep pnpm, which has no network in a check, from fetching another version of itself or installing before it runs a script.
var pnpmVars = []string{"npm_config_manage_package_manager_versions=false", "pnpm_config_verify_deps_before_run=false"}

func (Script) Env(p toolchain.Project, dir, cache string) toolchain.Env {
	downloads := toolchain.Downloads(cache)
	vars := []string{
		"npm_config_cache=" + filepath.Join(downloads, "npm"), "npm_config_update_notifier=false",
		"YARN_GLOBAL_FOLDER=" + filepath.Join(downloads, "yarn"), "COREPACK_HOME=" + filepath.Join(downloads, "corepack"),
		"BUN_INSTALL_CACHE_DIR=" + filepath.Join(cache, "bun"),
	}
	if slices.Equal(p.Vars, pnpmVars) {
		// npm warns of these, so only a project of pnpm's has them.
		vars = append(vars, "npm_config_store_dir="+filepath.Join(downloads, "pnpm"), "npm_config_package_import_method=clone-or-copy")
	}
	return toolchain.Env{Path: []string{filepath.Join(dir, "node_modules/.bin")}, Vars: vars}
}
