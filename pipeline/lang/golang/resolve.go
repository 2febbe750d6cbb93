package golang

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/imports"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// maxFolders bounds the search for a package, nearest the root first.
const maxFolders = 2000

// resolver finds the package that a qualifier stands for. It reads the project's
// packages from the tree, which is not on the disk, and asks goimports for the rest.
type resolver struct {
	tree       fs.FS
	file, pkg  string
	neighbours func() []*ast.File
}

func newResolver(tree fs.FS, file, pkg string) resolver {
	return resolver{tree, file, pkg, sync.OnceValue(func() []*ast.File {
		return parseFolder(tree, path.Dir(file), func(name string) bool {
			return name != path.Base(file) && (Go{}.IsTest(file) || !Go{}.IsTest(name))
		})
	})}
}

func (r resolver) isGlobal(name string) bool {
	return slices.ContainsFunc(r.neighbours(), func(f *ast.File) bool { return f.Name.Name == r.pkg && f.Scope.Lookup(name) != nil })
}

// resolve prefers what a neighbour imports for the same use, then a package of
// the module or a standard one that has the members, then a neighbour's of that name.
func (r resolver) resolve(name string, members []string) (importSpec, bool) {
	if slices.ContainsFunc(members, func(member string) bool { return !token.IsExported(member) }) {
		return importSpec{}, false
	}
	var named importSpec
	for _, neighbour := range r.neighbours() {
		for _, spec := range neighbour.Imports {
			if i := specOf(spec); i.name() == name {
				if slices.Contains(qualifiers(neighbour)[name], members[0]) {
					return i, true
				}
				named = i
			}
		}
	}
	root, module := r.module()
	for _, folder := range folders(r.tree, root) {
		isOwn := folder == path.Dir(r.file)
		if isOwn == (name+"_test" == r.pkg) && (isOwn || folder == root || PackageName(folder) == name) && offers(r.tree, folder, name, members[0]) {
			inner, _ := filepath.Rel(root, folder)
			return importSpec{path: path.Join(module, inner)}, module != ""
		}
	}
	named = cmp.Or(importSpec{path: standardPackage(name, members...)}, named)
	return named, named.path != ""
}

// module is the folder and the path of the module that holds the file.
func (r resolver) module() (root, module string) {
	for root = path.Dir(r.file); ; root = path.Dir(root) {
		if module = modfile.ModulePath([]byte(toolchain.ReadText(r.tree, path.Join(root, "go.mod")))); module != "" || root == path.Dir(root) {
			return root, module
		}
	}
}

// offers reports whether a folder holds package name with that member.
func offers(tree fs.FS, folder, name, member string) bool {
	files := parseFolder(tree, folder, func(file string) bool { return !Go{}.IsTest(file) })
	return slices.ContainsFunc(files, func(f *ast.File) bool { return f.Name.Name == name && f.Scope.Lookup(member) != nil })
}

func parseFolder(tree fs.FS, folder string, wanted func(name string) bool) []*ast.File {
	var files []*ast.File
	entries, _ := fs.ReadDir(tree, folder)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && wanted(name) {
			if file, err := parser.ParseFile(token.NewFileSet(), "", toolchain.ReadText(tree, path.Join(folder, name)), 0); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// folders lists root and what is below it, but for those that hold no package of the module.
func folders(tree fs.FS, root string) []string {
	found := []string{root}
	for i := 0; i < min(len(found), maxFolders); i++ {
		entries, _ := fs.ReadDir(tree, found[i])
		for _, entry := range entries {
			if entry.IsDir() && !spell.HasPrefix(entry.Name(), ".", "_") && !spell.OneOf(entry.Name(), "vendor", "testdata", "node_modules") {
				found = append(found, path.Join(found[i], entry.Name()))
			}
		}
	}
	return found
}

// standardPackage is the one that goimports finds for a name with those members,
// or "". What it finds in the module cache is no part of the project.
func standardPackage(name string, members ...string) string {
	uses := "package p\nvar _ = []any{" + name + "." + strings.Join(members, ", "+name+".") + "}\n"
	// The folder does not exist, so goimports finds no neighbours in it.
	fixed, _ := imports.Process("/no/neighbours/p.go", []byte(uses), nil)
	file, err := parser.ParseFile(token.NewFileSet(), "", string(fixed), parser.ImportsOnly)
	if err != nil || len(file.Imports) != 1 || !isStandard(specOf(file.Imports[0]).path) {
		return ""
	}
	found := specOf(file.Imports[0]).path
	if member := twins[found]; member != "" {
		return cmp.Or(standardPackage(name, append(slices.Clip(members), member)...), found)
	}
	return found
}

// twins gives, for a package that shares its name, a member that only the likelier one has. Between two that fit, goimports picks at random.
var twins = map[string]string{"html/template": "ExecError", "go/scanner": "ScanIdents", "net/http/pprof": "StartCPUProfile"}

func isStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}
