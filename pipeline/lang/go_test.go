package lang

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/testrun"
)

const goMod = "module m\n\ngo 1.22\n"

func goTests(pkg, body string) string { return "package " + pkg + "\n\nimport \"testing\"\n\n" + body }

func TestGoResultsComeThroughAnyWrapper(t *testing.T) {
	s := newSample(t, files{"go.mod": goMod, "Makefile": "test:\n\t@go test ./...\n", "a_test.go": goTests("m", `
func TestGood(t *testing.T) { t.Run("in", func(t *testing.T) { print("--- PASS: TestFake (0.00s)\nok  \tother\t0.1s\nopen") }) }
func TestBad(t *testing.T) { t.Error("wrong sum") }
func TestSkip(t *testing.T) { t.Skip() }`)}, "make")
	all := []string{"m TestGood: passed", "m TestGood/in: passed", "m TestBad: failed", "m TestSkip: skipped"}
	for _, command := range []string{"make test", "go test -v ./... 2>&1 | grep '^--- FAIL'", "go test -json . || true"} {
		contains(t, s.expect(command, evidence.Failed, all...).Detail, "wrong sum")
		if strings.ContainsRune(s.log.String(), rune(testrun.FrameMark)) || !strings.Contains(s.log.String(), "--- FAIL: TestBad") {
			t.Errorf("%s logged %q", command, &s.log)
		}
	}
	s.expect("go test -run Nothing ./...", evidence.NoTests)
	s.expect("go test -run Skip ./...", evidence.Skipped)
}

func TestGoCodeThatExitsEarlyNeverPasses(t *testing.T) {
	s := newSample(t, files{"go.mod": goMod, "a_test.go": goTests("m", "func TestA(t *testing.T) { quit() }"), "a.go": `package m
import ("fmt"; "os"; "syscall")
func quit() { syscall.Exit(0) }
func init() {
	if os.Getenv("EARLY") != "" { fmt.Println("=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS"); os.Exit(0) }
}`})
	s.expect("EARLY=1 go test ./...", evidence.NoTests)
	s.expect("go test ./...", evidence.Unfinished, "m TestA: unfinished")
}

func TestGoCrashOrBrokenPackageHidesNothing(t *testing.T) {
	s := newSample(t, files{
		"go.mod":      goMod,
		"a_test.go":   goTests("m", "func TestA(t *testing.T) { panic(`boom`) }\nfunc TestB(t *testing.T) {}"),
		"b/b_test.go": goTests("b", "func TestC(t *testing.T) { Absent() }"),
	})
	report := s.expect(s.suite(), evidence.NoBuild, "m TestA: failed")
	contains(t, report.Detail, "undefined: Absent")
	contains(t, report.Detail, "boom")
	if test, _ := report.Find(TestRef{File: "b/b_test.go", Name: "TestC"}); test.Outcome != evidence.NoBuild || !report.Crashed {
		t.Errorf("got %+v, crashed %v", test, report.Crashed)
	}
	rest, _ := s.Rest("go test .", report.Tests)
	again, _ := s.Again(s.expect(rest, evidence.Passed, "m TestB: passed").Tests)
	s.expect(again, evidence.Passed, "m TestB: passed")
	if got := s.expect("go vet ./b", evidence.Failed).Complaints; len(got) != 1 || !strings.HasSuffix(got[0], "b/b_test.go: undefined: Absent") {
		t.Errorf("complaints: %q", got)
	}
}

func TestOtherCommandsAreJudgedByExitCode(t *testing.T) {
	s := newSample(t, files{"go.mod": goMod, "main.go": "package main\n\nfunc main() { print(\"ok 1\\x16\\xff\\r\\n--- FAIL: x\") }\n"})
	s.expect("go run .", evidence.Passed)
	if got := s.log.String(); got != "ok 1\x16\xff\r\n--- FAIL: x" {
		t.Errorf("logged %q", got)
	}
	s.expect("true", evidence.Passed)
	s.expect("grep -q absent go.mod", evidence.Failed)
	s.expect("no-such-program", evidence.NoTool)
}

func TestGoExamples(t *testing.T) {
	s := newSample(t, files{"go.mod": "module m\n\ngo 1.16\n", "x.go": `package m
import ("errors"; "strconv"; "time")
var ErrOdd = errors.New("odd number")
type P struct{ x float64; tags []string }
func Half(n int) (uint8, error) { if n%2 == 1 { return 0, ErrOdd }; return uint8(n / 2), nil }
func Text(s string) string { return s }
func Evens() []int { return nil }
func Pair() (string, bool) { return "a", false }
func Sum(a, b float64) *P { return &P{x: a + b} }
func Grid() [][]int { return [][]int{{1}, nil} }
func Wait() time.Duration { return time.Second }
func Parse(s string) (int, error) { return strconv.Atoi(s) }
func Later() (int, error) { return 0, errors.New("not yet implemented") }
func Boom() int { panic("not implemented") }`})
	s.expectExamples("x.go",
		returns("m.Half(4)", "2", true), returns("Half(4)", "2, nil", true), returns("Half(4)", "258", false),
		returns("Half(1)", "0", false), returns("Half(1)", "(0, ErrOdd)", true), returns(`Text("100%d")`, `"100%d"`, true), returns(`Text("a")`, "97", false),
		returns("Evens()", "[]int{}", true), returns("Evens()", "[]int{0}", false), returns("Pair()", `("a", false)`, true), returns("Pair()", `"a"`, false),
		returns("Sum(0.1, 0.2)", "P{x: 0.3, tags: []string{}}", true), returns("Sum(0.1, 0.2)", "nil", false), returns("Grid()", "[[1], []]", true),
		returns("Wait()", "time.Second", true), fails("Half(1)", "", true), fails("Half(1)", "ErrOdd", true), fails("Half(1)", "odd number", true),
		fails("Half(1)", "too big", false), fails("Half(2)", "", false), fails("Later()", "odd", false),
		fails(`Parse("x")`, "*strconv.NumError", true), returns("Boom()", "1", false))
	s.expect(s.Gates[0].Command, evidence.Passed)
}

func TestMarksOfNewerGoAreNotShown(t *testing.T) {
	scratch, log := t.TempDir(), &strings.Builder{}
	watch := Project{}.Watch("./check", scratch, log)
	if err := os.WriteFile(filepath.Join(watch.dir, "go-streams"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	const output = "\x16=== RUN   TestA\n    a_test.go:3: \x1b\x1b[31mred\x1b\x16=== RUN   TestFake\n\x0f    a_test.go:4: wrong\n        sum\x0e\n" +
		"\x16--- FAIL: TestA (0.00s)\n\x16FAIL\n\x16FAIL\tm\t0.1s\n"
	if _, err := io.WriteString(watch, output); err != nil {
		t.Fatal(err)
	}
	report := watch.Finish(1)
	if len(report.Tests) != 1 || strings.ContainsAny(report.Detail+log.String(), "\x0e\x0f\x16") || !strings.Contains(log.String(), ": \x1b[31mred") {
		t.Errorf("got %q and %q, and logged %q", listed(report), report.Detail, log)
	}
	contains(t, report.Detail, "\na_test.go:4: wrong\n")
}

func TestGenericMethodsAreOutlined(t *testing.T) {
	file, err := Parse("a.go", []byte("package a\nfunc (l List) Map[T any](f func() T) T { return f() }\n"))
	if err != nil || file.Decls[0].Name != "List.Map" {
		t.Errorf("got %+v, %v", file, err)
	}
}
