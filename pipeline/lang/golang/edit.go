package golang

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"

	"assay/pipeline/lang/toolchain"
)

var packageClause = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^package (\w+)`) })

func (Go) InPackage(text, name string) string {
	at := packageClause().FindStringIndex(text)
	if at == nil {
		return "package " + name + "\n\n" + text
	}
	return text[:at[0]] + "package " + name + text[at[1]:]
}

// PackageOfNew is that of the files beside it. A test, and a file that is never built, may have their own.
func (g Go) PackageOfNew(tree fs.FS, file, text string) (string, error) {
	const unbuilt = "//go:build ignore"
	named := packageClause().MatchString(text)
	if named && (g.IsTest(file) || strings.Contains(text, unbuilt)) {
		return "", nil
	}
	entries, _ := fs.ReadDir(tree, path.Dir(file))
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !g.IsTest(name) {
			other := toolchain.ReadText(tree, path.Join(path.Dir(file), name))
			if clause := packageClause().FindStringSubmatch(other); clause != nil && !strings.Contains(other, unbuilt) {
				return clause[1], nil
			}
		}
	}
	if !named {
		return "", errors.New("a new Go file needs its package clause")
	}
	return "", nil
}
