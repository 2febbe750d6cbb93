package reply

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// placed is a block with the target that it belongs to.
type placed struct {
	block
	target Target
	// decls is empty for a block that is not source code or does not parse.
	decls []lang.Decl
}

func isTarget(file string, targets []Target) bool {
	return slices.ContainsFunc(targets, func(t Target) bool { return t.Path == strings.TrimPrefix(file, "./") })
}

// place finds a block's target. It refuses usage, output, tests that nobody
// asked for, and a mere copy of the file as it stands.
func place(b block, targets []Target) (placed, bool) {
	var fits []placed
	for _, target := range candidates(b, targets) {
		if p, ok := tryTarget(b, target, len(targets) == 1); ok {
			fits = append(fits, p)
		}
	}
	if len(fits) > 1 || b.path != "" && !slices.ContainsFunc(fits, placed.sameName) {
		fits = slices.DeleteFunc(fits, func(p placed) bool { return !p.declaresKnownName() })
	}
	if len(fits) != 1 || strings.TrimSpace(fits[0].target.Current) == strings.TrimSpace(b.text) {
		return placed{}, false
	}
	return fits[0], true
}

func candidates(b block, targets []Target) []Target {
	for _, matches := range []func(Target) bool{
		func(t Target) bool { return t.Path == strings.TrimPrefix(b.path, "./") },
		func(t Target) bool { return path.Base(t.Path) == path.Base(b.path) },
		func(t Target) bool {
			return b.path == "" || path.Ext(b.path) == path.Ext(t.Path) && lang.IsTest(b.path) == lang.IsTest(t.Path)
		},
	} {
		if found := slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return !matches(t) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

func tryTarget(b block, target Target, only bool) (placed, bool) {
	p := placed{block: b, target: target}
	language := lang.LanguageOf(target.Path)
	if language == "" {
		byTag := b.tag != "" && (path.Ext(target.Path) == "."+b.tag || b.tag == "markdown" && path.Ext(target.Path) == ".md")
		// With no label, a fence may still be the one file wanted; bare prose may not.
		return p, b.path != "" || byTag || only && !b.open && tagLanguage(b.tag) == "" && !isTranscript(b.tag)
	}
	if replacement().MatchString(b.text) {
		return p, true
	}
	if b.tag != "" && !sameFamily(tagLanguage(b.tag), language) && (b.path == "" || isTranscript(b.tag)) {
		return p, false
	}
	outline, _, err := Outline(target.Path, b.text)
	if err != nil {
		// Broken code is passed on if it is plainly the answer, so that its fault is reported.
		return p, b.path != "" || slices.ContainsFunc(target.Names, p.opensDeclaration)
	}
	p.decls = slices.DeleteFunc(outline.Decls, func(d lang.Decl) bool { return d.Kind == lang.Statement })
	if b.path != "" {
		return p, true
	}
	if len(outline.Tests) > 0 && !p.declaresKnownName() {
		return p, lang.IsTest(target.Path)
	}
	return p, p.declaresKnownName() || slices.ContainsFunc(p.decls, func(d lang.Decl) bool {
		return d.Name != "main" && (d.Kind != lang.Value || d.Exported && language != lang.Python)
	})
}

func (p placed) opensDeclaration(name string) bool {
	name = regexp.QuoteMeta(name[strings.LastIndex(name, ".")+1:])
	return regexp.MustCompile(`\b(func|def|function|class|type|const)( \(.*\))? ` + name + `\b`).MatchString(p.text)
}

func (p placed) sameName() bool { return path.Base(p.path) == path.Base(p.target.Path) }

func (p placed) declares(name string) bool {
	return slices.ContainsFunc(p.decls, func(d lang.Decl) bool { return d.Name == name })
}

// declaresKnownName reports whether the block declares something planned for its target or already in it.
func (p placed) declaresKnownName() bool {
	return slices.ContainsFunc(p.target.Names, p.declares) ||
		slices.ContainsFunc(p.target.declared(), func(name string) bool { return name != "main" && p.declares(name) })
}

func (t Target) declared() []string {
	outline, err := lang.Parse(t.Path, []byte(t.Current))
	if err != nil {
		return nil
	}
	var names []string
	for _, decl := range outline.Decls {
		names = append(names, decl.Name)
	}
	return names
}

// illustrates reports whether p is only a snippet after an earlier block that gave
// the file. Where no parser can tell them apart, that is any block with no path.
func (p placed) illustrates(earlier placed) bool {
	return p.path == "" && p.target.Path == earlier.target.Path && lang.LanguageOf(p.target.Path) == "" && !replacement().MatchString(p.text)
}

// supersedes reports whether p is a later version of an earlier block.
func (p placed) supersedes(earlier placed) bool {
	if p.target.Path != earlier.target.Path || replacement().MatchString(p.text) || replacement().MatchString(earlier.text) {
		return false
	}
	if len(earlier.decls) == 0 {
		return slices.ContainsFunc(p.target.Names, earlier.opensDeclaration) || lang.LanguageOf(p.target.Path) == ""
	}
	return !slices.ContainsFunc(earlier.decls, func(d lang.Decl) bool { return !p.declares(d.Name) })
}

// withPlannedName gives the block's code, with a function that the model
// renamed put back under its planned name.
func (p placed) withPlannedName() string {
	text, existing := p.text, p.target.declared()
	fresh := slices.DeleteFunc(slices.Clone(p.decls), func(d lang.Decl) bool {
		return d.Kind != lang.Function || d.Name == "main" || slices.Contains(p.target.Names, d.Name) || slices.Contains(existing, d.Name)
	})
	fold := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	for _, name := range p.target.Names {
		for _, decl := range fresh {
			// A lone function under another name may be a helper, unless nothing else was asked for.
			lone := len(p.decls) == 1 && len(p.target.Names) == 1 && len(existing) <= 1 && decl.Exported
			if !p.declares(name) && !strings.Contains(name, ".") && (lone || fold(decl.Name) == fold(name)) {
				text = Rename(p.target.Path, text, decl.Name, name)
			}
		}
	}
	return text
}

// Rename changes a name wherever code uses it, but not in strings or as a member.
func Rename(file, code, from, to string) string {
	outline, source, err := Outline(file, code)
	if err != nil {
		return code
	}
	shift := len(source) - len(code)
	for _, name := range slices.Backward(outline.Names) {
		if start := name.Span.Start - shift; name.Text == from && start >= 0 && !strings.HasSuffix(code[:start], ".") {
			code = code[:start] + to + code[name.Span.End-shift:]
		}
	}
	return code
}

func tagLanguage(tag string) lang.Language {
	switch tag {
	case "go", "golang":
		return lang.Go
	case "py", "python", "python3":
		return lang.Python
	case "js", "javascript", "jsx", "mjs", "cjs", "node":
		return lang.JavaScript
	case "ts", "typescript", "tsx":
		return lang.TypeScript
	}
	return ""
}

func sameFamily(a, b lang.Language) bool {
	script := func(l lang.Language) bool { return l == lang.JavaScript || l == lang.TypeScript }
	return a == b || script(a) && script(b)
}

func isTranscript(tag string) bool {
	return slices.Contains([]string{"bash", "sh", "shell", "console", "output"}, tag)
}
