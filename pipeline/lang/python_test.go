package lang

import (
	"os"
	"testing"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/toolchain"
)

func TestPytestResults(t *testing.T) {
	s := newSample(t, files{"pytest.ini": "[pytest]\naddopts = -x\n", "src/pkg/__init__.py": "N = 1\n", "tests/test_broken.py": "import absent\n", "tests/test_a.py": `
import os, subprocess, sys, pytest, pkg
@pytest.mark.parametrize("n", [1, 2])
def test_n(n): assert n == pkg.N
class TestC:
    def test_nested(self):
        assert subprocess.run([sys.executable, "-m", "unittest", "absent"]).returncode == 1
@pytest.mark.skip
def test_skip(): pass
def test_quit():
    if os.environ.get("QUIT"): os._exit(0)
`}, "pytest")
	report := s.expect(s.suite(), evidence.NoBuild, "tests/test_a.py test_n[1]: passed", "tests/test_a.py test_n[2]: failed",
		"tests/test_a.py TestC::test_nested: passed", "tests/test_a.py test_skip: skipped", "tests/test_a.py test_quit: passed")
	contains(t, report.Detail, "No module named 'absent'")
	if test, _ := report.Find(TestRef{File: "tests/test_a.py", Name: "test_n"}); test.Outcome != evidence.Failed {
		t.Errorf("got %+v", test)
	}
	s.expect("cd tests && QUIT=1 PYTHONPATH=../src pytest test_a.py::test_quit", evidence.Unfinished, "tests/test_a.py test_quit: unfinished")
	s.expect("python3 -m pytest tests/test_a.py::test_absent", evidence.NoTests)
	if entries, _ := os.ReadDir(s.dir); len(entries) != 3 || toolchain.Exists(os.DirFS(s.dir), "tests/__pycache__") {
		t.Errorf("left behind: %v", entries)
	}
}

func TestUnittestResults(t *testing.T) {
	s := newSample(t, files{"test_broken.py": "import absent\n", "quit.py": "import os\nos._exit(0)\n", "test_a.py": `
import unittest
class T(unittest.TestCase):
    def test_good(self): print("test_fake ... ok")
    def test_sub(self):
        with self.subTest(1): self.fail("wrong sum")
    @unittest.skip("later")
    def test_skip(self): pass
`}, "python3")
	report := s.expect("python3 -m unittest", evidence.NoBuild, "test_a.py T::test_good: passed", "test_a.py T::test_sub: failed", "test_a.py T::test_skip: skipped")
	contains(t, report.Detail, "wrong sum")
	if len(report.Broken) != 1 || report.Broken[0].Suite != "test_broken.py" {
		t.Errorf("broken: %+v", report.Broken)
	}
	s.expect("python3 -m unittest test_a.T.test_absent", evidence.NoTests)
	s.expect("python3 -m unittest quit", evidence.Unfinished)
	s.expect("python3 -c 'import unittest.mock'", evidence.Passed)
}

func TestPythonExamples(t *testing.T) {
	for framework, runner := range map[string]string{"pytest": "python3 -m pytest -q", "unittest": "python3 -m unittest"} {
		t.Run(framework, func(t *testing.T) {
			s := newSample(t, files{"calc.py": `
class Odd(ValueError): pass
def half(n):
    if n % 2: raise Odd("odd number")
    return n // 2
async def same(x): return x
def later(): raise NotImplementedError
`}, "pytest")
			s.Framework, s.Parts[0].Framework, s.Parts[0].Runner = framework, framework, runner
			s.expectExamples("calc.py",
				returns("half(4)", "2", true), returns("calc.half(n=4)", "2", true), returns("half(2)", "True", false), returns("sum([1])", "1", false), returns("abs(half(-4))", "2", true),
				returns(`same("#'")`, `"#'"`, true), returns("same([[0.1 + 0.2]])", "[[0.3]]", true), returns("same(0.31)", "0.3", false),
				returns("same(None)", "[]", false), returns("same((1, 2))", "1, 2", true), returns("same(true)", "true", true),
				returns("same([x for x in range(2)])", "[0, 1]", true), returns("same(Decimal(1))", "1", true), returns("half(4)", "3 or 4", false),
				fails("half(1)", "ValueError", true), fails("half(1)", "Odd", true), fails("half(1)", "odd number", true), fails("half(1)", "KeyError", false),
				fails("half(2)", "", false), fails("later()", "RuntimeError", false), fails("absent()", "", false), fails("absent()", "TypeError", false))
		})
	}
}
