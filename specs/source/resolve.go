// Package source finds a spec and extracts its text. It only reads: it changes
// nothing in a project, uses no network, and leaves meaning to package specs.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"assay/specs"
)

// Query says which spec the user means.
type Query struct {
	// Root is the project folder or "", and Dir the working folder.
	Root, Dir string
	// Arg is a file, a folder, a name, or "-" for Stdin. Text comes before it.
	Arg, Text string
	Stdin     io.Reader
}

// Found is a spec's text and where it came from.
type Found struct {
	specs.Document
	// Path is absolute, and empty for pasted text and standard input.
	Path string
	// How says which spec was chosen and why.
	How string
	// Editable is set for plain text on disk.
	Editable bool
}

// Resolve tries, in order: pasted text, standard input, a file, a folder, and
// the best match by name. A tie is an error that lists the candidates.
func Resolve(q Query) (Found, error) {
	switch {
	case q.Text != "":
		return fromStream("text", "pasted text", strings.NewReader(q.Text))
	case q.Arg == "-" && q.Stdin != nil:
		return fromStream("stdin", "standard input", q.Stdin)
	case q.Arg == "" || q.Arg == "-":
		return Found{}, errors.New(`no spec was given: name a file, or pass --text "..."`)
	}
	dir, err := filepath.Abs(q.Dir)
	if err != nil {
		return Found{}, fmt.Errorf("find the working folder: %w", err)
	}
	q.Dir, q.Root = dir, cmp.Or(q.Root, dir)
	path := q.Arg
	if !filepath.IsAbs(path) {
		path = filepath.Join(q.Dir, path)
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENAMETOOLONG), errors.Is(err, syscall.ENOTDIR):
		return q.byName()
	case err != nil:
		return Found{}, fmt.Errorf("read the spec: %w", err)
	case info.IsDir():
		return q.inFolder(path)
	case isBareName(q.Arg) && info.Mode()&0o111 != 0:
		// A built program often has its spec's name.
		if found, err := q.byName(); err == nil {
			return found, nil
		}
	}
	return q.open(path, "the file given")
}

func isBareName(arg string) bool { return !strings.ContainsAny(arg, "/.") }

func fromStream(name, how string, stream io.Reader) (Found, error) {
	text, _, err := extract(name, stream)
	if err != nil {
		return Found{}, fmt.Errorf("read the spec from %s: %w", how, err)
	}
	return Found{Document: specs.Document{Name: name, Text: text}, How: how}, nil
}

func (q Query) open(path, why string) (Found, error) {
	name := q.shown(path)
	text, plain, err := Read(path)
	if err != nil {
		return Found{}, fmt.Errorf("read the spec %q: %w", name, err)
	}
	found := Found{Document: specs.Document{Name: name, Text: text}, How: name + ", " + why}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		found.Path, found.Editable = path, plain
	}
	return found, nil
}

// shown is a path relative to the project, or else to the working folder, or as it is.
func (q Query) shown(path string) string {
	for _, base := range []string{q.Root, q.Dir} {
		if relative, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return path
}
