package lang

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/spell"
	"assay/specs"
)

type files map[string]string

// sample is a project on disk whose commands really run.
type sample struct {
	Project
	t   *testing.T
	dir string
	// log is what the last command printed.
	log bytes.Buffer
}

func installed(tool string) bool {
	_, err := exec.LookPath(tool)
	return err == nil
}

// newSample skips the test if a tool is missing. Projects that declare npm
// packages run only when ASSAY_TEST_NODE_MODULES names a folder that has them.
func newSample(t *testing.T, content files, tools ...string) *sample {
	t.Helper()
	t.Parallel()
	for _, tool := range tools {
		if !installed(tool) {
			t.Skip(tool + " is not installed")
		}
	}
	s := &sample{t: t, dir: t.TempDir()}
	if strings.Contains(content["package.json"], "devDependencies") {
		modules := os.Getenv("ASSAY_TEST_NODE_MODULES")
		if modules == "" {
			t.Skip("ASSAY_TEST_NODE_MODULES is not set")
		}
		if err := os.Symlink(modules, filepath.Join(s.dir, "node_modules")); err != nil {
			t.Fatal(err)
		}
	}
	s.write(content)
	tree := os.DirFS(s.dir)
	s.Project = Detect(tree, slices.Sorted(maps.Keys(content)), Hints{Installed: installed, Worktree: tree})
	return s
}

func (s *sample) write(content files) {
	s.t.Helper()
	for name, text := range content {
		file := filepath.Join(s.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s *sample) run(command string) Report {
	s.t.Helper()
	s.log.Reset()
	watch := s.Watch(command, filepath.Join(s.t.TempDir(), "a scratch"), &s.log)
	// The user's build cache saves compiling the standard library for each test.
	env := slices.DeleteFunc(s.Env(s.dir, s.t.TempDir()), func(entry string) bool { return strings.HasPrefix(entry, "GOCACHE=") })
	cmd := exec.Command("sh", "-c", watch.Command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.dir, slices.Concat(os.Environ(), env, watch.Env), watch, watch
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.t.Fatal(err)
	}
	return watch.Finish(cmd.ProcessState.ExitCode())
}

// expect runs a command and checks its outcome, and its tests as "key: outcome".
func (s *sample) expect(command string, outcome evidence.Outcome, tests ...string) Report {
	s.t.Helper()
	report := s.run(command)
	if got := listed(report); report.Outcome != outcome || tests != nil && !slices.Equal(got, spell.SortedSet(tests)) {
		s.t.Errorf("%s\ngot %q %q\nwant %q %q\n%s", command, report.Outcome, got, outcome, tests, &s.log)
	}
	return report
}

func listed(report Report) []string {
	var tests []string
	for _, test := range report.Tests {
		tests = append(tests, test.Key()+": "+string(test.Outcome))
	}
	return spell.SortedSet(tests)
}

func (s *sample) suite() string { return s.Gates[len(s.Gates)-1].Command }

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is not in:\n%s", part, text)
	}
}

// exampleCase is one example, and whether the sample's code satisfies it.
type exampleCase struct {
	specs.Example
	holds bool
}

func example(call string) specs.Example {
	function, _, _ := strings.Cut(call, "(")
	return specs.Example{Call: call, Func: function}
}

func returns(call, want string, holds bool) exampleCase {
	e := example(call)
	e.Want = want
	return exampleCase{e, holds}
}

func fails(call, raises string, holds bool) exampleCase {
	e := example(call)
	e.Fails, e.Raises = true, raises
	return exampleCase{e, holds}
}

// expectExamples writes each case as a test in a file of its own, and checks its outcome.
func (s *sample) expectExamples(target string, cases ...exampleCase) {
	s.t.Helper()
	var refs []TestRef
	tree, written := os.DirFS(s.dir), files{}
	for i, c := range cases {
		file := s.TestPath(target, "_"+strconv.Itoa(i+10))
		writer := s.TestWriter(tree, nil, target, file)
		name := writer.Name("case"+strconv.Itoa(i+10), "odd */ text \"\"\" ${x} \\ a > b (c)")
		text, err := writer.Examples(name, []specs.Example{c.Example})
		if err != nil {
			s.t.Fatal(err)
		}
		written[file], refs = Tidy(tree, file, "", text), append(refs, TestRef{File: file, Name: name})
	}
	s.write(written)
	report := s.run(s.Select(refs))
	for i, c := range cases {
		got, found := report.Find(refs[i])
		if !found {
			got, _ = s.run(s.Select(refs[i : i+1])).Find(refs[i])
		}
		if c.holds && got.Outcome != evidence.Passed || !c.holds && !got.Outcome.Broken() {
			s.t.Errorf("%+v: got %q\n%s\n%s", c.Example, got.Outcome, got.Message, written[refs[i].File])
		}
	}
}
