package python

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

func (Python) AddImport(host, _ *syntax.Source, imported syntax.Import) string {
	first := imported.Bindings[0]
	if listing, found := host.Listing(imported.Path, func(syntax.Import) bool { return first.Listed }); found && !isOneALine(host) {
		return host.Extend(listing, imported.Texts())
	}
	statement := "import " + strings.Join(imported.Texts(), ", ")
	if first.Listed || first.Name == "*" {
		statement = "from " + imported.Path + " " + statement
		if isOneALine(host) {
			statement = strings.ReplaceAll(statement, ", ", "\nfrom "+imported.Path+" import ")
		}
	}
	if after := slices.IndexFunc(host.File.Imports, func(i syntax.Import) bool {
		return i.Top && i.Path == imported.Path && first.Listed && strings.ToLower(host.Cut(i.Span)) > strings.ToLower(statement)
	}); after >= 0 && isOneALine(host) {
		at := host.File.Imports[after].Span.Start
		return host.Text[:at] + statement + "\n" + host.Text[at:]
	}
	if imported.Path == "__future__" {
		return host.WithFirstImport(statement)
	}
	if decls := host.File.Decls; len(host.File.Imports) == 0 && len(decls) > 0 && decls[0].Span.Start == 0 && (decls[0].Kind == syntax.Function || decls[0].Kind == syntax.Type) {
		// Two blank lines stand above a function or a class.
		statement += "\n"
	}
	if text, ok := inSection(host, statement, imported.Path); ok {
		return text
	}
	root := func(module string) string { return strings.SplitN(module, ".", 2)[0] }
	return host.WithImport(statement, func(i syntax.Import) bool {
		return root(i.Path) == root(imported.Path) || strings.HasPrefix(statement, "import ") && strings.HasPrefix(host.Cut(i.Span), "import ")
	})
}

// isOneALine reports whether a file gives each imported name a statement of its own.
func isOneALine(host *syntax.Source) bool {
	repeats := false
	for i, imported := range host.File.Imports {
		if len(imported.Names) > 1 {
			return false
		}
		repeats = repeats || i > 0 && imported.Top && host.File.Imports[i-1].Path == imported.Path
	}
	return repeats
}

const standardModules = "abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar cmath codecs collections concurrent " +
	"configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal difflib doctest email enum errno fnmatch " +
	"fractions functools gc getpass glob gzip hashlib heapq hmac html http importlib inspect io ipaddress itertools json locale logging " +
	"lzma math mimetypes multiprocessing numbers operator os pathlib pickle platform pprint queue random re runpy secrets select shlex " +
	"shutil signal socket socketserver sqlite3 ssl stat statistics string struct subprocess sys sysconfig tarfile tempfile textwrap " +
	"threading time tomllib traceback types typing unicodedata unittest urllib uuid venv warnings weakref wsgiref xml zipfile zlib " +
	"zoneinfo"

// sectionOf is where isort puts a module: the standard library first, then pytest, and then the project's own.
func sectionOf(module string) int {
	switch root, _, _ := strings.Cut(module, "."); {
	case root == "__future__":
		return -1
	case spell.InWords(standardModules, root):
		return 0
	case root == "pytest":
		return 1
	}
	return 2
}

// inSection puts the import of a well-known module before the first leading import that isort would put after it.
func inSection(host *syntax.Source, statement, module string) (string, bool) {
	own, previous := sectionOf(module), -1
	key := func(statement, module string) string {
		return map[bool]string{true: "a", false: "b"}[strings.HasPrefix(statement, "import ")] + module
	}
	for _, other := range host.File.Imports {
		section, at := sectionOf(other.Path), other.Span.Start
		switch {
		case own == 2 || !other.Top || at > 0 && host.Text[at-1] != '\n':
			return "", false
		case section == own && key(statement, module) < key(host.Cut(other.Span), other.Path):
			return host.Text[:at] + statement + "\n" + host.Text[at:], true
		case section > own && previous < own:
			return host.Text[:at] + statement + "\n\n" + host.Text[at:], true
		case section > own:
			end := len(strings.TrimRight(host.Text[:at], "\n"))
			return host.Text[:end] + "\n" + statement + host.Text[end:], true
		}
		previous = section
	}
	return "", false
}

func (Python) ImportAdvice(fs.FS, []string) string { return "" }

func (Python) Module(file string) string {
	if spell.Stem(file) == "__init__" {
		return path.Dir(file)
	}
	return strings.TrimSuffix(file, path.Ext(file))
}

// Imports lets a file outside any package find its neighbours by their bare names.
func (Python) Imports(paths []string, file string, imported syntax.Import, module string) bool {
	dotted := strings.TrimLeft(imported.Path, ".")
	roots := []string{".", "src"}
	if !slices.Contains(paths, path.Join(path.Dir(file), "__init__.py")) {
		roots = append(roots, path.Dir(file))
	}
	if dots := len(imported.Path) - len(dotted); dots > 0 {
		roots = []string{path.Join(file, strings.Repeat("../", dots))}
	}
	return slices.ContainsFunc(roots, func(root string) bool {
		from := path.Join(root, strings.ReplaceAll(dotted, ".", "/"))
		return from == module || from == path.Dir(module) && slices.Contains(imported.Names, path.Base(module))
	})
}
