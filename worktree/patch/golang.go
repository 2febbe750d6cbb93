package patch

import (
	"go/format"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"assay/pipeline/lang"
)

var (
	packageClause = lazy(`(?m)^package[ \t]+([^\s;]+)`)
	buildTag      = lazy(`(?m)^//(?:go:build| ?\+build) .*\n+`)
	platformFile  = lazy(`_(?:linux|darwin|windows|\w+bsd|js|wasm|amd64|arm64)(?:_test)?\.go$`)
	goMain        = lazy(`(?m)^func main\(\)`)
)

// maxSiblings bounds the reads that one edit costs in a very large folder.
const maxSiblings = 200

// formatGo is gofmt, and leaves code that does not parse for the parser to report.
func formatGo(text string) string {
	formatted, err := format.Source([]byte(text))
	if err != nil {
		return text
	}
	return string(formatted)
}

// keepFormatted formats edited only if old was formatted, so that no untouched line changes but for alignment.
func keepFormatted(old, edited string) string {
	if formatGo(old) != toLF(old) {
		return edited
	}
	return splice(old, []change{{0, len(old), formatGo(toLF(edited))}})
}

// siblings reads the other files with this extension in the target's folder.
func (t *target) siblings(ext string) []File {
	return slices.DeleteFunc(readFolder(t.tree, path.Dir(t.path), ext), func(f File) bool { return f.Path == t.path })
}

// readFolder skips what it cannot read, since it only gathers hints.
func readFolder(tree fs.FS, folder, ext string) []File {
	entries, _ := fs.ReadDir(tree, folder)
	var files []File
	for _, entry := range entries {
		if name := path.Join(folder, entry.Name()); path.Ext(name) == ext && len(files) < maxSiblings {
			if content, err := fs.ReadFile(tree, name); err == nil {
				files = append(files, File{Path: name, Text: string(content)})
			}
		}
	}
	return files
}

func packageOf(text string) string {
	if match := packageClause().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// withPackage gives a reply the package clause that the file must have. A new test loses its build tags, which could only hide it.
func (t *target) withPackage(text string, old *code) string {
	name := old.Package
	if name == "" {
		name = t.inferPackage(text)
	}
	if lang.IsTest(t.path) {
		text = buildTag().ReplaceAllString(text, "")
	}
	if at := packageClause().FindStringSubmatchIndex(text); at != nil {
		return text[:at[2]] + name + text[at[3]:]
	}
	return "package " + name + "\n\n" + text
}

func (t *target) inferPackage(reply string) string {
	name := ""
	for _, sibling := range t.siblings(".go") {
		if found := packageOf(sibling.Text); found != "" && !strings.Contains(sibling.Text, "//go:build ignore") {
			if name = strings.TrimSuffix(found, "_test"); !lang.IsTest(sibling.Path) {
				break
			}
		}
	}
	if name == "" {
		name = t.firstPackage(reply)
	}
	qualified := slices.ContainsFunc(strings.Split(reply, name+".")[1:], func(rest string) bool { return rest != "" && token.IsExported(rest[:1]) })
	if strings.HasSuffix(t.path, "_test.go") && name != "main" && qualified && packageOf(reply) != name {
		return name + "_test"
	}
	return name
}

// firstPackage names the package of a folder that has no Go file yet.
func (t *target) firstPackage(reply string) string {
	claimed := strings.TrimSuffix(packageOf(reply), "_test")
	runs := goMain().MatchString(reply) && (commandPath().MatchString(t.path) || len(t.grant.Planned) == 0)
	if runs || path.Base(t.path) == "main.go" && claimed == "main" {
		return "main"
	}
	if goMain().MatchString(reply) && slices.Equal(t.grant.Planned, []string{"main"}) {
		return "main"
	}
	folder := path.Dir(t.path)
	if folder == "." {
		if token.IsIdentifier(claimed) && claimed != "main" {
			return claimed
		}
		_, manifest := t.nearest("go.mod")
		folder = modfile.ModulePath(manifest)
	}
	if name := lang.PackageName(folder); token.IsIdentifier(name) && (!t.planned("main") || !goMain().MatchString(reply)) {
		return name
	}
	return "main"
}

// withoutForeignGo drops a main that nobody asked for, and what another file of the package already declares.
func (t *target) withoutForeignGo(units, old []unit) []unit {
	var siblings []File
	if slices.ContainsFunc(units, func(u unit) bool { return counterpart(old, u) < 0 }) && !isConditional(t.path, t.text) {
		siblings = t.siblings(".go")
	}
	return slices.DeleteFunc(units, func(u unit) bool {
		if at := counterpart(old, u); at >= 0 {
			return u.Name == "main" && len(t.grant.Planned) > 0 && !t.planned("main") && !keepsCalls(old[at], u)
		}
		if u.Name == "main" && u.in.Package != "main" {
			return true
		}
		return u.Name != "init" && u.Name != "_" && (u.Name == "main" || !t.planned(u.Name)) &&
			slices.ContainsFunc(siblings, func(sibling File) bool {
				visible := lang.IsTest(t.path) || !lang.IsTest(sibling.Path)
				return visible && !names(t.grant.removedFrom(sibling.Path), u.Name) && packageOf(sibling.Text) == u.in.Package &&
					!isConditional(sibling.Path, sibling.Text) && declares(sibling, u.Name)
			})
	})
}

func isConditional(file, text string) bool {
	return platformFile().MatchString(file) || strings.Contains(text, "//go:build ")
}

// declares parses a Go file only if it holds the name where a declaration could.
func declares(file File, name string) bool {
	short := name[strings.LastIndexByte(name, '.')+1:]
	if !slices.ContainsFunc([]string{"func ", "type ", "var ", "const ", ") ", "\n\t", ", "}, func(before string) bool { return strings.Contains(file.Text, before+short) }) {
		return false
	}
	outline, err := lang.Parse(file.Path, []byte(file.Text))
	return err == nil && slices.ContainsFunc(outline.Decls, func(d lang.Decl) bool { return d.Name == name })
}
