package testrun

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/glob"
	"assay/pipeline/lang/toolchain"
)

// maxReport is as much of one XML file as is read.
const maxReport = 64 << 20

// ReadJUnitReports reads the XML files that the command wrote to a path that it
// names, to a usual place under root, or to $ASSAY_JUNIT. Older files, which an
// earlier run left or the repository holds, do not count.
func ReadJUnitReports(root, hookDir, command string) Tally {
	var results Tally
	started, err := os.Stat(filepath.Join(hookDir, "root"))
	if err != nil {
		return results
	}
	patterns := []string{"*.xml", "reports/*.xml", "test-results/*.xml", "test-reports/*.xml", "build/*.xml"}
	for _, module := range modules(root) {
		for _, pattern := range []string{"build/test-results/*/*.xml", "target/surefire-reports/*.xml", "target/failsafe-reports/*.xml"} {
			patterns = append(patterns, filepath.Join(glob.Quote(module), pattern))
		}
	}
	for _, call := range cmdline.Parse(command) {
		for _, word := range call.Words {
			if name := word[strings.LastIndexAny(word, "=:")+1:]; strings.HasSuffix(name, ".xml") {
				patterns = append(patterns, filepath.Clean(name))
			}
		}
	}
	files := []string{filepath.Join(hookDir, "junit.xml")}
	for _, pattern := range patterns {
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(glob.Quote(root), pattern)
		}
		matches, _ := filepath.Glob(pattern)
		files = append(files, matches...)
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() && !info.ModTime().Before(started.ModTime()) {
			results.Merge(readJUnit(file))
		}
	}
	return results
}

// modules lists root, and the folders below it in which Maven or Gradle may have built something.
func modules(root string) []string {
	found := []string{root}
	if manifests, _ := filepath.Glob(filepath.Join(glob.Quote(root), "*.gradle*")); len(manifests) == 0 && !toolchain.Exists(os.DirFS(root), "pom.xml") {
		return found
	}
	for i := 0; i < len(found); i++ {
		entries, _ := os.ReadDir(found[i])
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() && name[0] != '.' && !slices.Contains([]string{"src", "build", "target", "node_modules"}, name) {
				found = append(found, filepath.Join(found[i], name))
			}
		}
	}
	return found
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitCase struct {
	Name     string      `xml:"name,attr"`
	Class    string      `xml:"classname,attr"`
	Status   string      `xml:"status,attr"`
	Failures []junitNote `xml:"failure"`
	Errors   []junitNote `xml:"error"`
	Skips    []junitNote `xml:"skipped"`
}

func (c junitCase) test() evidence.Test {
	test := evidence.Test{Suite: c.Class, Name: c.Name, Outcome: evidence.Passed}
	if problems := slices.Concat(c.Failures, c.Errors); len(problems) > 0 {
		test.Outcome, test.Message = evidence.Failed, cmp.Or(problems[0].Message, problems[0].Text)
	} else if len(c.Skips) > 0 || c.Status == "notrun" || c.Status == "disabled" {
		test.Outcome = evidence.Skipped
	}
	return test
}

// readJUnit takes cases at any depth, since runners nest them differently.
func readJUnit(file string) Tally {
	var results Tally
	report, err := os.Open(file)
	if err != nil {
		return results
	}
	defer report.Close()
	decoder := xml.NewDecoder(io.LimitReader(report, maxReport))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		token, err := decoder.Token()
		if element, ok := token.(xml.StartElement); ok {
			if !results.Ran && !strings.HasPrefix(element.Name.Local, "testsuite") {
				return results
			}
			results.Ran = true
			if element.Name.Local == "testcase" {
				var c junitCase
				if err = decoder.DecodeElement(&c, &element); err == nil {
					results.Add(c.test())
				}
			}
		}
		if err != nil {
			results.Crashed = results.Ran && !errors.Is(err, io.EOF)
			return results
		}
	}
}
