// Package rust is what assay knows of Rust.
package rust

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/toolchain"
)

// Name is the language's name in specs and journals.
const Name syntax.Language = "rust"

// Rust is the language.
type Rust struct{}

var traits = toolchain.Traits{
	Name: Name, Family: Name, Title: "Rust", Aliases: []string{"rs", "cargo"}, Extensions: []string{".rs"}, Comment: "//", Function: "fn",
	Manifests:     []string{"Cargo.toml"},
	Dependencies:  []string{"Cargo.toml"},
	RunnerConfigs: []string{"clippy.toml", ".clippy.toml"},
	Programs:      []string{"cargo"},
	Starts:        []string{"cargo run(?: --release)?(?: --bin)?", "cargo install --path"},
	Constructors:  []string{"new", "default"},
	MethodsInside: true,
}

const cargoFetch = "cargo fetch"

func (Rust) Traits() toolchain.Traits { return traits }

func (Rust) IsTest(file string) bool {
	return spell.OneOf(spell.Stem(file), "test", "tests") || strings.HasSuffix(file, testsSuffix+".rs") || spell.Under(file, "test", "tests")
}

// Detect has no build gate: cargo test compiles every target that it runs. Each
// member of a workspace is a project, and a root with no package has no gates.
func (Rust) Detect(s toolchain.Survey) toolchain.Project {
	p := toolchain.Project{Language: string(Name), Framework: cargoTest, Runner: cargoTest + " --offline --no-fail-fast", TestDir: "tests", Missing: s.Missing("cargo")}
	own := readManifest(s.Tree)
	if own.Workspace != nil && own.Package.Name == "" {
		return p
	}
	p.Name, p.Setup = own.Package.Name, cargoFetch
	for outer := s.Outer; outer != nil && own.Workspace == nil && p.Workspace == ""; outer = outer.Outer {
		if readManifest(outer.Tree).Workspace != nil {
			p.Workspace, _ = filepath.Rel(s.Dir, outer.Dir)
		}
	}
	p.HasTests = slices.ContainsFunc(s.Paths, func(file string) bool {
		return strings.HasPrefix(file, "src/") && strings.Contains(toolchain.ReadText(s.Tree, file), "#[test]")
	})
	only := ""
	if own.Workspace != nil && own.Workspace.Defaults != nil {
		only = " --package " + cmdline.Quote(p.Name)
	}
	p.Runner += only
	if configuresClippy(&s) && s.Installed("cargo-clippy") {
		p.AddGate(evidence.Lint, "cargo clippy --offline --quiet --no-deps --message-format=short"+only)
	} else if configuresClippy(&s) {
		p.Limits = []string{"The project's linter does not run, since clippy is not installed."}
	}
	p.AddGate(evidence.Suite, p.Runner)
	return p
}

func configuresClippy(s *toolchain.Survey) bool {
	return s != nil && (s.Has(traits.RunnerConfigs...) || strings.Contains(toolchain.ReadText(s.Tree, "Cargo.toml"), "lints.clippy") ||
		strings.Contains(toolchain.ReadText(s.Tree, "src/lib.rs")+toolchain.ReadText(s.Tree, "src/main.rs"), "deny(clippy::") || configuresClippy(s.Outer))
}

// cargoManifest is what assay reads of a Cargo.toml.
type cargoManifest struct {
	Package   struct{ Name string }
	Lib       struct{ Name string }
	Workspace *struct {
		Defaults []string `toml:"default-members"`
	}
}

func readManifest(tree fs.FS) (manifest cargoManifest) {
	// A manifest that cannot be read names no crate.
	_ = toml.Unmarshal([]byte(toolchain.ReadText(tree, "Cargo.toml")), &manifest)
	return manifest
}

func (Rust) Scaffold(name string) []toolchain.NewFile {
	if spell.IsDigit(rune(name[0])) {
		name = "app-" + name
	}
	return []toolchain.NewFile{
		{Path: ".gitignore", Text: "/target\n/Cargo.lock\n"},
		{Path: "Cargo.toml", Text: fmt.Sprintf("[package]\nname = %q\nversion = \"0.1.0\"\nedition = \"2021\"\n", name)},
		{Path: "src/lib.rs", Text: "//! The " + name + " library.\n"},
		toolchain.Readme(name, "cargo build", "cargo test"),
	}
}

// Env gives each checkout its own output, because cargo trusts modification times.
func (Rust) Env(p toolchain.Project, dir, cache string) toolchain.Env {
	return toolchain.Env{Vars: []string{
		"CARGO_TARGET_DIR=" + filepath.Join(cache, "cargo-target", fmt.Sprintf("%.8x", sha256.Sum256([]byte(filepath.Join(dir, p.Workspace))))),
		"CARGO_HOME=" + filepath.Join(toolchain.Downloads(cache), "cargo"),
	}}
}

// crate is the name by which tests use the project's library.
func crate(tree fs.FS) string {
	manifest := readManifest(tree)
	return strings.ReplaceAll(cmp.Or(manifest.Lib.Name, manifest.Package.Name), "-", "_")
}

func (Rust) ImportAdvice(tree fs.FS, _ []string) string {
	return "Rust crate: " + crate(tree) + ". A new file needs a mod line in its parent module."
}

func (Rust) AddImport(host, fragment *syntax.Source, imported syntax.Import) string {
	lead := func(s *syntax.Source, i syntax.Import) string {
		before, _, _ := strings.Cut(s.Cut(i.Span), "use ")
		return before
	}
	items := imported.Texts()
	if listing, found := host.Listing(imported.Path, func(i syntax.Import) bool { return lead(host, i) == lead(fragment, imported) }); found {
		return host.Extend(listing, items)
	}
	used := strings.Join(items, ", ")
	if len(items) > 1 || used == "self" {
		used = "{" + used + "}"
	}
	if imported.Path != "" {
		used = imported.Path + "::" + used
	}
	statement := lead(fragment, imported) + "use " + used + ";"
	if len(host.File.Imports) == 0 {
		// Inner attributes must stay first.
		for _, d := range slices.Backward(host.File.Decls) {
			if strings.HasPrefix(d.Signature, "#!") {
				return host.Text[:d.Span.End] + "\n\n" + statement + host.Text[d.Span.End:]
			}
		}
	}
	root := func(i syntax.Import) string { return strings.SplitN(i.Path, "::", 2)[0] }
	return host.WithImport(statement, func(i syntax.Import) bool { return root(i) == root(imported) })
}
