package lang

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
)

// testClass matches how Maven and Gradle name a class of tests, and one of its methods.
var testClass = regexp.MustCompile(`^((?:[a-z]\w*\.)*)([A-Z]\w*)(?:[#.]([\w ]+))?$`)

// OtherTest finds the test that a command names for target, a file in a language that assay has no outline of.
// Its Name is empty if the command runs the whole file, which need not be among paths.
func OtherTest(command, target string, paths []string) (TestRef, bool) {
	dir, command := cmdline.Folder(command)
	call, ok := cmdline.Sole(command)
	extension := path.Ext(target)
	if !ok || extension == "" || LanguageOf(target) != "" {
		return TestRef{}, false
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
		if (strings.HasPrefix(own, extension) || spell.OneOf(own, ".sh", ".bats")) && fs.ValidPath(file) && IsTest(file) && !strings.ContainsAny(word, "*?[=") {
			return TestRef{File: file, Name: strings.Trim(name, "/^$")}, true
		}
	}
	return TestRef{}, false
}
