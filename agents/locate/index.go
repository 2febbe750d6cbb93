// Package locate finds the places in a project that a change is about. It reads
// through an fs.FS, runs nothing, and never lets a secret, generated or binary
// file into an answer.
package locate

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"assay/pipeline/lang"
	"assay/worktree/patch"
)

const (
	// largestFile bounds a file that is read, in bytes.
	largestFile = 2 << 20
	// minifiedLine is a mean line length that no person writes.
	minifiedLine = 400
)

// Place is a declaration, or a passage of a file. Its lines count from 1,
// include End, and take in the comment and decorators above it.
type Place struct {
	File string `json:"file"`
	// Name is Type.method for a method, and empty for code outside any declaration.
	Name string `json:"name"`
	Line int    `json:"line"`
	End  int    `json:"end"`
	Why  string `json:"why"`
}

func (p Place) holds(line int) bool { return p.Line <= line && line <= p.End }

// Match is a line that a search found, and the declaration that it is in.
type Match struct {
	File     string
	Line     int
	Text, In string
}

// Index is a project's files. Each is read and outlined at most once, when an
// answer first needs it. It is safe for concurrent use.
type Index struct {
	files []*file
}

// New indexes the paths of a tree.
func New(tree fs.FS, paths []string) *Index {
	byPath := make(map[string]*file, len(paths))
	for _, name := range paths {
		byPath[name] = newFile(name, func() ([]byte, error) { return fs.ReadFile(tree, name) })
	}
	return indexOf(byPath)
}

// With is the index as it would be with files written and deleted. The two share every other file.
func (x *Index) With(files []patch.File) *Index {
	byPath := make(map[string]*file, len(x.files))
	for _, f := range x.files {
		byPath[f.path] = f
	}
	for _, changed := range files {
		if delete(byPath, changed.Path); !changed.Delete {
			byPath[changed.Path] = newFile(changed.Path, func() ([]byte, error) { return []byte(changed.Text), nil })
		}
	}
	return indexOf(byPath)
}

func indexOf(byPath map[string]*file) *Index {
	x := &Index{}
	for _, name := range slices.Sorted(maps.Keys(byPath)) {
		if !lang.IsSecret(name) && !lang.IsGenerated(name, nil) {
			x.files = append(x.files, byPath[name])
		}
	}
	return x
}

// role is what a file is to its project.
type role int

const (
	otherFile role = iota
	sourceFile
	testFile
	docFile
)

type file struct {
	path string
	role role
	// text is empty for a file that cannot be read or must not be shown.
	text    func() string
	outline func() *outline
}

func newFile(name string, read func() ([]byte, error)) *file {
	f := &file{path: name, role: roleOf(name)}
	f.text = sync.OnceValue(func() string {
		data, err := read()
		if err != nil || len(data) > largestFile || slices.Contains(data[:min(len(data), 8000)], 0) || lang.IsGenerated(name, data) {
			return ""
		}
		text := string(data)
		if f.role != docFile && len(text) > 10*minifiedLine && len(text) > minifiedLine*(strings.Count(text, "\n")+1) {
			return ""
		}
		return text
	})
	f.outline = sync.OnceValue(func() *outline { return outlineOf(f) })
	return f
}

// otherLanguages are the extensions of code that is outlined by its text alone.
var otherLanguages = strings.Fields(`.rs .c .h .cc .cpp .cxx .hpp .cs .java .kt .scala .groovy .swift .m .mm .rb .php .pl .pm
	.lua .r .jl .dart .ex .exs .erl .hs .ml .fs .clj .zig .nim .sh .bash .ps1 .sql .vue .svelte .pyx .proto .tf .css .scss`)

func roleOf(name string) role {
	code := lang.LanguageOf(name) != "" || slices.Contains(otherLanguages, strings.ToLower(path.Ext(name)))
	switch {
	case code && lang.IsTest(name):
		return testFile
	case code:
		return sourceFile
	case lang.IsDoc(name) && !lang.IsTest(name):
		return docFile
	}
	return otherFile
}

// having lists the files with one of the roles.
func (x *Index) having(roles ...role) []*file {
	return filter(x.files, func(f *file) bool {
		if f.role == sourceFile && strings.Contains("/"+f.path, "/testing/") && pythonTest.MatchString(f.text()) {
			return slices.Contains(roles, testFile)
		}
		return slices.Contains(roles, f.role)
	})
}

// pythonTest tells tests from a library for testing, which a folder named testing may equally hold.
var pythonTest = regexp.MustCompile(`(?m)^\s*def test_`)

func (x *Index) file(name string) *file {
	if i, found := slices.BinarySearchFunc(x.files, name, func(f *file, name string) int { return strings.Compare(f.path, name) }); found {
		return x.files[i]
	}
	return nil
}

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// inParallel maps items on every core, and keeps their order.
func inParallel[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
				results[i] = do(items[i])
			}
		})
	}
	workers.Wait()
	return results
}
