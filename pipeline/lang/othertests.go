package lang

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// testClass matches how Maven and Gradle name a class of tests, and one of its methods.
var testClass = regexp.MustCompile(`^((?:[a-z]\w*\.)*)([A-Z]\w*)(?:[#.]([\w ]+))?$`)

// OtherTest finds the test that a command names for target, a file in a language that assay has no outline of.
// Its Name is empty if the command runs the whole file, which need not be among paths.
func OtherTest(command, target string, base fs.FS, paths []string) (TestRef, bool) {
	dir, command := cmdline.Folder(command)
	// What follows the first command may run what that builds.
	call, ok := cmdline.Sole(append(cmdline.Chain(command), "")[0])
	extension := path.Ext(target)
	if !ok || extension == "" || LanguageOf(target) != "" || spell.OneOf(call.Words[0], "test", "[", "grep", "ls") {
		return TestRef{}, false
	}
	if len(call.Words) == 2 && call.Words[0] == makeKind && base != nil {
		return madeTest(call.Words[1], extension, toolchain.ReadText(base, path.Join(dir, "Makefile")), paths)
	}
	selected, _ := cmdline.TakeOption(call.Words, "-Dtest", "--tests")
	if match := testClass.FindStringSubmatch(selected); match != nil {
		own := strings.ReplaceAll(match[1], ".", "/") + match[2]
		if i := slices.IndexFunc(paths, func(file string) bool {
			return IsTest(file) && strings.HasSuffix(strings.TrimSuffix(file, path.Ext(file)), "/"+own)
		}); i >= 0 {
			return TestRef{File: paths[i], Name: match[3]}, true
		}
		file := strings.Replace(path.Join(path.Dir(target), match[2]+extension), "src/main/", "src/test/", 1)
		return TestRef{File: file, Name: match[3]}, IsTest(file)
	}
	name, words := cmdline.TakeOption(call.Words, "-n", "--name", "-e", "--example", "--filter")
	for _, word := range words {
		// A line number may follow the file, and a script's extension may be one letter longer than the code's.
		word, _, _ = strings.Cut(word, ":")
		file, own := path.Join(dir, word), path.Ext(word)
		if (strings.HasPrefix(own, extension) || spell.OneOf(own, ".sh", ".bats", ".t")) && fs.ValidPath(file) && IsTest(file) && !strings.ContainsAny(word, "*?[=") {
			return TestRef{File: file, Name: strings.Trim(name, "/^$")}, true
		}
	}
	return TestRef{}, false
}

// madeTest is the source of a goal that only a pattern rule can make. It goes beside a test whose name starts or ends the same.
func madeTest(goal, extension, makefile string, paths []string) (TestRef, bool) {
	name := path.Base(goal)
	if !strings.Contains(makefile, "%") || strings.Contains(makefile, name) {
		return TestRef{}, false
	}
	for _, file := range paths {
		other, same := strings.CutSuffix(path.Base(file), extension)
		alike := strings.HasPrefix(name, "test_") && strings.HasPrefix(other, "test_") || strings.HasSuffix(name, "_test") && strings.HasSuffix(other, "_test")
		if same && alike && IsTest(file) && path.Ext(name) == "" {
			return TestRef{File: path.Join(path.Dir(file), name+extension)}, true
		}
	}
	return TestRef{}, false
}
