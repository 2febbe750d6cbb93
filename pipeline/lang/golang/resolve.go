package golang

import (
	"cmp"
	"embed"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// maxFolders bounds the search for a package, nearest the root first.
const maxFolders = 2000

// resolver finds the package that a qualifier stands for. goimports cannot: it
// reads neighbours from the disk, and searches the module cache for a name that
// it does not know. This reads only the tree and the standard library, when asked.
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

// resolve prefers what a neighbour imports for the same use, then a standard
// package or one of the module that has the members, then any that has the name.
func (r resolver) resolve(name string, members []string) (importSpec, bool) {
	if slices.ContainsFunc(members, func(member string) bool { return !token.IsExported(member) }) {
		return importSpec{}, false
	}
	var named []importSpec
	for _, neighbour := range r.neighbours() {
		for _, spec := range neighbour.Imports {
			if i := specOf(spec); i.name() == name {
				if slices.Contains(qualifiers(neighbour)[name], members[0]) {
					return i, true
				}
				named = append(named, i)
			}
		}
	}
	root, module := r.module()
	own := func(folder string) (importSpec, bool) {
		inner, _ := filepath.Rel(root, folder)
		return importSpec{path: path.Join(module, inner)}, module != ""
	}
	if name+"_test" == r.pkg && offers(r.tree, path.Dir(r.file), name, members[:1]) {
		return own(path.Dir(r.file))
	}
	for _, folder := range standardNamed(name) {
		if named = append(named, importSpec{path: folder}); offers(standardLibrary(), folder, name, members) {
			return importSpec{path: folder}, true
		}
	}
	for _, folder := range folders(r.tree, root, "vendor", "testdata", "node_modules") {
		if (folder == root || PackageName(folder) == name) && folder != path.Dir(r.file) && offers(r.tree, folder, name, members[:1]) {
			return own(folder)
		}
	}
	if len(named) == 0 {
		return importSpec{}, false
	}
	return named[0], true
}

// module is the folder and the path of the module that holds the file.
func (r resolver) module() (root, module string) {
	for root = path.Dir(r.file); ; root = path.Dir(root) {
		if module = modfile.ModulePath([]byte(toolchain.ReadText(r.tree, path.Join(root, "go.mod")))); module != "" || root == path.Dir(root) {
			return root, module
		}
	}
}

// offers reports whether a folder holds package name with all the members. A
// deprecated function does not count, so rand.Read means the secure one.
func offers(tree fs.FS, folder, name string, members []string) bool {
	files := parseFolder(tree, folder, func(file string) bool { return !Go{}.IsTest(file) })
	return !slices.ContainsFunc(members, func(member string) bool {
		return !slices.ContainsFunc(files, func(f *ast.File) bool {
			object := f.Scope.Lookup(member)
			if object == nil || f.Name.Name != name {
				return false
			}
			fn, isFunction := object.Decl.(*ast.FuncDecl)
			return !isFunction || !strings.Contains(fn.Doc.Text(), "Deprecated:")
		})
	})
}

func parseFolder(tree fs.FS, folder string, wanted func(name string) bool) []*ast.File {
	var files []*ast.File
	entries, _ := fs.ReadDir(tree, folder)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && wanted(name) {
			if file, err := parser.ParseFile(token.NewFileSet(), "", toolchain.ReadText(tree, path.Join(folder, name)), parser.ParseComments); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// folders lists root and what is below it, but for hidden folders and those named.
func folders(tree fs.FS, root string, skipped ...string) []string {
	found := []string{root}
	for i := 0; i < min(len(found), maxFolders); i++ {
		entries, _ := fs.ReadDir(tree, found[i])
		for _, entry := range entries {
			if entry.IsDir() && !spell.HasPrefix(entry.Name(), ".", "_") && !slices.Contains(skipped, entry.Name()) {
				found = append(found, path.Join(found[i], entry.Name()))
			}
		}
	}
	return found
}

// standardLibrary is the source that comes with the user's Go. It is empty if there is none.
var standardLibrary = sync.OnceValue(func() fs.FS {
	// Away from any go.mod, go fetches no other toolchain.
	ask := exec.Command("go", "env", "GOROOT")
	ask.Dir, ask.Env = "/", append(os.Environ(), "GOTOOLCHAIN=local")
	root, err := ask.Output()
	if err != nil {
		return embed.FS{}
	}
	return os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
})

// standardPackages has short paths first, and text/template before html/template.
var standardPackages = sync.OnceValue(func() []string {
	return slices.SortedFunc(slices.Values(folders(standardLibrary(), ".", "cmd", "internal", "vendor", "testdata")), func(a, b string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(b, a))
	})
})

func standardNamed(name string) []string {
	return slices.DeleteFunc(slices.Clone(standardPackages()), func(folder string) bool { return PackageName(folder) != name })
}

func isStandard(importPath string) bool { return slices.Contains(standardPackages(), importPath) }
