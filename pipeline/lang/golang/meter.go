package golang

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/cover"

	"assay/pipeline/lang/glob"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testrun"
	"assay/pipeline/lang/toolchain"
)

// Meter has the go command instrument the files' packages, in tests and in programs alike.
func (Go) Meter(tree fs.FS, root string, files []string) testrun.Meter {
	// A profile names a file by its import path, or by its whole path if a command named the file.
	named, packages := map[string]string{}, []string{"command-line-arguments"}
	for _, file := range files {
		pkg := importPath(tree, path.Dir(file))
		named[path.Join(pkg, path.Base(file))], named[path.Join(root, file)] = file, file
		packages = append(packages, pkg)
	}
	read := func(dir string, into testrun.Executed) {
		profiles, _ := filepath.Glob(filepath.Join(glob.Quote(dir), "go-profile-*"))
		for _, profile := range profiles {
			complete := readProfile(profile, named, into)
			for _, file := range files {
				into.Lost[file] = into.Lost[file] || !complete
			}
		}
		// A package that no test links is in no profile.
		for _, file := range files {
			if _, seen := into.Lines[file]; !seen && len(profiles) > 0 {
				markStatements(file, toolchain.ReadText(tree, file), into)
			}
		}
	}
	return testrun.Meter{Env: []string{"ASSAY_COVER_GO=" + strings.Join(spell.SortedSet(packages), ",")}, Read: read}
}

// importPath is that of a folder, by the nearest module above it.
func importPath(tree fs.FS, dir string) string {
	if module := modfile.ModulePath([]byte(toolchain.ReadText(tree, path.Join(dir, "go.mod")))); module != "" || dir == "." {
		return module
	}
	return path.Join(importPath(tree, path.Dir(dir)), path.Base(dir))
}

// readProfile reports whether the program lived to write its profile.
func readProfile(name string, named map[string]string, into testrun.Executed) bool {
	text, _ := os.ReadFile(name)
	profiles, err := cover.ParseProfilesFromReader(bytes.NewReader(text))
	for _, profile := range profiles {
		for _, block := range profile.Blocks {
			for line := block.StartLine; line <= block.EndLine && block.NumStmt > 0; line++ {
				into.Mark(named[profile.FileName], line, block.Count > 0)
			}
		}
	}
	return err == nil && len(text) > 0
}

func markStatements(file, text string, into testrun.Executed) {
	positions := token.NewFileSet()
	source, err := parser.ParseFile(positions, "", text, parser.SkipObjectResolution)
	if err != nil {
		return
	}
	for node := range ast.Preorder(source) {
		if block, ok := node.(*ast.BlockStmt); ok {
			for _, statement := range block.List {
				into.Mark(file, positions.Position(statement.Pos()).Line, false)
			}
		}
	}
}
