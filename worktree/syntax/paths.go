package syntax

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// InProject reports whether file is a clean, relative path that stays out of git's own folders.
func InProject(file string) bool {
	return fs.ValidPath(file) && file != "." && !under(strings.ToLower(file)+"/", ".git")
}

// LanguageOf tells a file's language by its extension.
func LanguageOf(file string) Language {
	switch path.Ext(file) {
	case ".go":
		return Go
	case ".py", ".pyi":
		return Python
	case ".js", ".mjs", ".cjs", ".jsx":
		return JavaScript
	case ".ts", ".mts", ".cts", ".tsx":
		return TypeScript
	}
	return ""
}

// IsSource reports whether a file is code that can be parsed, and no test.
func IsSource(file string) bool { return LanguageOf(file) != "" && !IsTest(file) }

// IsTest reports whether a file is a test, or a helper or fixture kept with tests.
func IsTest(file string) bool {
	if under(file, "testdata", "__tests__", "__snapshots__", "__mocks__") {
		return true
	}
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	switch LanguageOf(file) {
	case Go:
		return strings.HasSuffix(stem, "_test")
	case Python:
		if strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || oneOf(stem, "test", "tests", "conftest") {
			return true
		}
	case JavaScript, TypeScript:
		if hasSuffix(stem, ".test", ".spec", "_test", "-test") || stem == "test" || strings.HasPrefix(stem, "test-") || under(file, "spec") {
			return true
		}
	}
	return under(file, "test", "tests")
}

// IsManifest reports whether a file lists a project's dependencies.
func IsManifest(file string) bool {
	base := path.Base(file)
	return oneOf(base, "go.mod", "go.sum", "package.json", "package-lock.json", "pyproject.toml", "setup.py", "setup.cfg", "Cargo.toml") ||
		hasPrefix(base, "requirements") && hasSuffix(base, ".txt")
}

// IsRunnerConfig reports whether a file exists to decide which tests and checks
// run. Manifests that also have other jobs, such as package.json, are not included.
func IsRunnerConfig(file string) bool {
	base := strings.ToLower(path.Base(file))
	return oneOf(base, "makefile", "gnumakefile", "justfile", "taskfile.yml", "taskfile.yaml", "conftest.py", "pytest.ini",
		".pytest.ini", "pytest.toml", "tox.ini", "noxfile.py", "sitecustomize.py", "usercustomize.py", ".coveragerc", ".flake8",
		"mypy.ini", "ruff.toml", ".ruff.toml", ".gitlab-ci.yml", ".eslintignore", "go.work") ||
		hasPrefix(base, "jest.config.", "jest.setup.", "vitest.config.", "vitest.workspace.", "vitest.setup.", "ava.config.",
			"playwright.config.", "karma.conf.", ".mocharc", ".golangci.", ".eslintrc", "eslint.config.") ||
		strings.HasPrefix(base, "tsconfig") && strings.HasSuffix(base, ".json") ||
		strings.HasPrefix(file, ".github/workflows/") || under(file, ".ci", ".circleci", ".assay")
}

// IsDoc reports whether a file is documentation.
func IsDoc(file string) bool {
	base := strings.ToLower(path.Base(file))
	ext := path.Ext(base)
	if oneOf(ext, ".md", ".markdown", ".mdx", ".rst", ".adoc") {
		return true
	}
	named := oneOf(strings.TrimSuffix(base, ext), "readme", "changelog", "changes", "news", "contributing")
	return oneOf(ext, "", ".txt") && named ||
		ext == ".txt" && under(file, "docs", "doc") && !hasPrefix(base, "requirements", "cmakelists")
}

// IsSecret reports whether a file's name says that it holds credentials.
func IsSecret(file string) bool {
	file = strings.ToLower(file)
	base := path.Base(file)
	switch {
	case under(file, ".ssh", ".aws", ".gnupg", ".kube", ".secrets"):
		return true
	case hasSuffix(base, ".example", ".sample", ".template", ".dist"):
		return false
	case hasPrefix(base, ".env.", ".env-", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"):
		return true
	case LanguageOf(file) != "" || IsDoc(file):
		return false
	}
	return hasSuffix(base, ".env", ".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", ".kdbx", ".tfvars", ".tfstate", ".secret") ||
		oneOf(base, ".envrc", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", "kubeconfig") ||
		hasPrefix(base, "secrets.", "secret.", "credentials", "client_secret", "service-account", "service_account") ||
		under(file, "secrets")
}

// IsGenerated reports whether a file is a tool's output, vendored or a lock file.
// head is the start of its content; with nil, the path alone decides.
func IsGenerated(file string, head []byte) bool {
	base := path.Base(file)
	if under(file, "node_modules", "vendor", "_vendor", "third_party", "bower_components", "dist", "__pycache__", ".venv",
		"site-packages", ".next", ".yarn", "__generated__") ||
		oneOf(base, "go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml") ||
		hasSuffix(base, ".lock", ".lockb", ".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", "_pb2.py", "_pb2_grpc.py", ".pyc") {
		return true
	}
	for line := range bytes.Lines(head[:min(len(head), 2048)]) {
		if marksGenerated(string(bytes.TrimSpace(line))) {
			return true
		}
	}
	return false
}

func marksGenerated(line string) bool {
	if !hasPrefix(line, "//", "#", "/*", "*", "<!--", `"""`) {
		return false
	}
	line = strings.ToLower(strings.TrimLeft(line, "/#*<!-\" \t"))
	return hasPrefix(line, "@generated", "autogenerated by", "auto-generated by") ||
		strings.Contains(line, "generated") && (strings.Contains(line, "do not edit") || strings.Contains(line, "do not modify"))
}

// under reports whether one of the folders that hold file has one of these names.
func under(file string, folders ...string) bool {
	for {
		folder, rest, found := strings.Cut(file, "/")
		if !found || slices.Contains(folders, folder) {
			return found
		}
		file = rest
	}
}

func oneOf(s string, choices ...string) bool { return slices.Contains(choices, s) }

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(p string) bool { return strings.HasSuffix(s, p) })
}

// Covers reports whether a glob matches a file, its base name, or a folder that holds it.
func Covers(glob, file string) bool {
	glob = path.Clean(strings.TrimSuffix(glob, "/**"))
	if ok, _ := path.Match(glob, path.Base(file)); ok {
		return true
	}
	for ; file != "." && file != "/"; file = path.Dir(file) {
		if ok, _ := path.Match(glob, file); ok {
			return true
		}
	}
	return false
}
