package lang

import (
	"bytes"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/testrun"
)

func TestPrintedResults(t *testing.T) {
	for _, c := range []struct {
		output  string
		outcome evidence.Outcome
		tests   []string
	}{
		{"1..3\nok 1 - a\nnot ok 2 b\nok 3 c # SKIP later", evidence.Failed, []string{"a: passed", "b: failed", "c: skipped"}},
		{"TAP version 13\nok 1 a\n1..2\n", evidence.Unfinished, []string{"a: passed"}},
		{"TAP version 13\nok 1 - /w/a.test.js\n1..1\n", evidence.NoTests, nil},
		{"1..1\n# Subtest: a\n    not ok 1 - x\n      ---\n      source: |\n        ok 2 - y\n      ...\n    1..1\nnot ok 1 - a\n", evidence.Failed, []string{"a: failed"}},
		{"1..1\nok 1 - test/a.js # time=1ms {\n    ok 1 - b # SKIP filter: /c/\n    ok 2 - c\n}\n", evidence.Passed, []string{"test/a.js c: passed"}},
		{"1..1\n# Subtest: test/a.js\n    ok 1 - b\nnot ok 1 - test/a.js\n", evidence.Unfinished, []string{"test/a.js b: passed"}},
		{"1..0 # nothing\n", evidence.NoTests, nil},
		{"ok 200\nnot ok\n", evidence.Passed, nil},
		{`{"Action":"run","Package":"p","Test":"TestA"}`, evidence.Unfinished, []string{"p TestA: unfinished"}},
		{"  Running tests/a.rs (x)\nrunning 1 test\ntest a::b ... ok\ntest result: ok. 1 passed\n", evidence.Passed, []string{"tests/a.rs a::b: passed"}},
		{"  Running tests/a.rs (x)\nrunning 2 tests\ntest a - should panic ... ok\ntest b ... noise\nFAILED\ntest result: FAILED.\n", evidence.Failed, []string{"tests/a.rs a: passed", "tests/a.rs b: failed"}},
		{"  Running tests/a.rs (x)\nrunning 1 test\ntest a ... ok\ntest result: ok.\n  Running tests/own.rs (x)\nerror: test failed, to rerun pass `--test own`\n", evidence.Failed, []string{"tests/a.rs a: passed", "tests/own.rs all tests: failed"}},
		{"running 0 tests\ntest result: ok. 0 passed; 2 filtered out\n", evidence.NoTests, nil},
	} {
		watch := Project{}.Watch("./check", t.TempDir(), io.Discard)
		for _, b := range []byte(c.output) {
			if _, err := watch.Write([]byte{b}); err != nil {
				t.Fatal(err)
			}
		}
		if report := watch.Finish(0); report.Outcome != c.outcome || !slices.Equal(listed(report), c.tests) {
			t.Errorf("%q: got %q %q", c.output, report.Outcome, listed(report))
		}
	}
}

func TestComplaintsNameTheFileAboveThem(t *testing.T) {
	var output excerpt
	for _, line := range []string{"/w/my app/a.js", "  1:7   error  Unused  no-unused-vars", "  12:1  error  Empty  no-empty", "", "/w/b.js", "  3:1  error  Empty  no-empty", "  lib/c.js:4:1", "  ✖  4:1  Empty  no-empty", "4 problems"} {
		output.add(line)
	}
	want := []string{"/w/my app/a.js: error Unused no-unused-vars", "/w/my app/a.js: error Empty no-empty", "/w/b.js: error Empty no-empty", "lib/c.js: Empty no-empty"}
	if got := output.complaints(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCrashedLinterComplainsTheSameEachTime(t *testing.T) {
	watch := Project{}.Watch("lint", t.TempDir(), io.Discard)
	if _, err := io.WriteString(watch, "TypeError: x\nOccurred while linting /w/a.js:2\n    at /w/node_modules/lint/rule.js:1:2\n"); err != nil {
		t.Fatal(err)
	}
	if report := watch.Finish(1); report.Outcome != evidence.Failed || !slices.Equal(report.Complaints, []string{crashComplaint}) {
		t.Errorf("got %+v", report)
	}
}

func TestOnlyFreshJUnitReportsCount(t *testing.T) {
	s := newSample(t, files{"junit.xml": `<testsuites><testcase classname="c" name="a"/><testsuite><testcase name="b"><failure message="wrong sum"/></testcase></testsuite></testsuites>`})
	s.expect("touch -t "+time.Now().AddDate(-1, 0, 0).Format("200601021504")+" junit.xml", evidence.Passed, []string{}...)
	contains(t, s.expect("mkdir out && cp junit.xml out/r.xml", evidence.Failed, "c a: passed", "b: failed").Detail, "wrong sum")
	s.expect(`head -c 50 junit.xml >"$ASSAY_JUNIT"`, evidence.Unfinished, "c a: passed")
	s.dir = filepath.Join(s.dir, "[draft]")
	s.write(files{"kept": `<testsuite><testcase name="a"/></testsuite>`})
	s.expect("cp kept r.xml", evidence.Passed, "a: passed")
}

func flood() []byte {
	return bytes.Repeat([]byte("    a_test.go:12: a line that some test prints without end\n"), 1000)
}

func TestMemoryIsBounded(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	watch, before := Project{}.Watch("./check", t.TempDir(), io.Discard), heap()
	for _, chunk := range [][]byte{flood(), bytes.Repeat([]byte("x"), 60_000)} {
		for range 400 {
			if _, err := watch.Write(chunk); err != nil {
				t.Fatal(err)
			}
		}
	}
	if grown := heap() - before; grown > 5<<20 || len(watch.Finish(1).Detail) > testrun.MaxDetail {
		t.Errorf("the heap grew by %d bytes, or the detail is too long", grown)
	}
}

func BenchmarkWatchWrite(b *testing.B) {
	watch, chunk := Project{}.Watch("./check", b.TempDir(), io.Discard), flood()
	b.SetBytes(int64(len(chunk)))
	for b.Loop() {
		_, _ = watch.Write(chunk)
	}
}

func BenchmarkWatchSetUp(b *testing.B) {
	scratch := b.TempDir()
	for b.Loop() {
		Project{}.Watch("true", scratch, io.Discard).Finish(0)
	}
}
