package python

import (
	"embed"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testrun"
	"assay/pipeline/lang/toolchain"
)

const (
	pytest   = "pytest"
	unittest = "unittest"
	django   = "django"
)

//go:embed hooks
var hooks embed.FS

func (Python) Observe(string) testrun.Observer {
	return testrun.Observer{
		Hooks: hooks,
		Shims: map[string]string{"python": "python.sh", "python3": "python.sh", "pytest": "python.sh"},
		Start: `export PYTHONPATH="$ASSAY_WATCH/python${PYTHONPATH:+:$PYTHONPATH}"`,
	}
}

func (Python) Runner(call cmdline.Invocation) (framework string, at int) {
	return call.Program(func(words []string) string {
		if name := path.Base(words[0]); name == pytest || name == unittest {
			return name
		}
		if startsDjangoTests(words) {
			return django
		}
		return ""
	})
}

func (y Python) NamedTest(p toolchain.Project, call cmdline.Invocation) (toolchain.TestRef, bool) {
	switch framework, at := y.Runner(call); framework {
	case pytest:
		return namedPytest(call.Words[at+1:])
	case unittest:
		return namedUnittest(call.Words[at+1:], ".")
	case django:
		return namedUnittest(call.Words[at+2:], importRoot(p))
	}
	return toolchain.TestRef{}, false
}

func (Python) Select(p toolchain.Project, refs []toolchain.TestRef) string {
	if p.Framework == unittest {
		return p.Runner + " " + cmdline.Join(toolchain.Collect(refs, unittestName))
	}
	if p.Framework == django {
		return p.Runner + " " + cmdline.Join(toolchain.Collect(refs, func(ref toolchain.TestRef) string {
			ref.File = strings.TrimPrefix(ref.File, importRoot(p)+"/")
			return unittestName(ref)
		}))
	}
	return selectPytest(p, refs)
}

func namedPytest(args []string) (toolchain.TestRef, bool) {
	keyword, rest := cmdline.TakeOption(args, "-k")
	files := slices.DeleteFunc(rest, func(arg string) bool { return !strings.Contains(arg, ".py") || strings.HasPrefix(arg, "-") })
	if len(files) > 1 {
		return toolchain.TestRef{}, false
	}
	var ref toolchain.TestRef
	if len(files) == 1 {
		ref.File, ref.Name, _ = strings.Cut(files[0], "::")
		ref.File = path.Clean(ref.File)
	}
	if keyword != "" {
		if ref.Name != "" || !strings.HasPrefix(keyword, "test") || !spell.IsIdentifier(keyword) {
			return toolchain.TestRef{}, false
		}
		ref.Name, ref.Pattern = keyword, keyword
	}
	return ref, ref.Name != ""
}

func namedUnittest(args []string, root string) (toolchain.TestRef, bool) {
	names := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if len(names) != 1 {
		return toolchain.TestRef{}, false
	}
	parts := strings.Split(names[0], ".")
	class := len(parts) - 2
	if class < 1 || !strings.HasPrefix(parts[class+1], "test") || !spell.StartsUpper(parts[class]) {
		return toolchain.TestRef{}, false
	}
	return toolchain.TestRef{File: path.Join(root, path.Join(parts[:class]...)) + ".py", Name: strings.Join(parts[class:], "::")}, true
}

// mostKeywords is where filtering, which tries each keyword on each test, costs more than running whole files.
const mostKeywords = 100

// selectPytest names files and filters them when it is given several tests,
// since one node ID that cannot be collected would stop them all.
func selectPytest(p toolchain.Project, refs []toolchain.TestRef) string {
	if len(refs) == 1 && refs[0].File != "" && refs[0].Pattern == "" {
		return p.Runner + " --tb=short " + cmdline.Quote(toolchain.AsPath(refs[0].File)+"::"+refs[0].Name)
	}
	if files := toolchain.FilesOf(refs); len(refs) > mostKeywords && files != nil {
		return p.Runner + " --tb=short " + cmdline.Join(files)
	}
	keywords := toolchain.Collect(refs, func(ref toolchain.TestRef) string {
		name, _, _ := strings.Cut(ref.Name, "[")
		return strings.ReplaceAll(name, "::", " and ")
	})
	return p.Runner + " --tb=short " + cmdline.Join(append(toolchain.FilesOf(refs), "-k", strings.Join(keywords, " or ")))
}

func unittestName(ref toolchain.TestRef) string {
	module := strings.ReplaceAll(strings.TrimSuffix(ref.File, ".py"), "/", ".")
	return strings.TrimLeft(module+"."+strings.ReplaceAll(ref.Name, "::", "."), ".-")
}

// importRoot is the folder that Django's labels start from.
func importRoot(p toolchain.Project) string {
	if len(p.Roots) > 0 && strings.Contains(p.Runner, p.Roots[0]+"/manage.py") {
		return p.Roots[0]
	}
	return "."
}
