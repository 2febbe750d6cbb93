package rust_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
)

const library = `#![allow(unused)]
use std::{fmt::{self, Debug}, io as stdio};
/* a /* nested */ } comment */
pub const RAW: &str = r#"a "}" b"#;
#[derive(Debug)]
pub struct Pair<'a>(&'a str, char);
impl<'a> Pair<'a> where Self: Sized {
    pub fn first(&self, mut n: usize) -> &'a str { let _ = ('}', '\'', 0..n, 1.max(2)); self.0 }
}
macro_rules! one { () => { 1 }; }
pub fn half(n: i32) -> Result<i32, String> {
    if n % 2 != 0 { return Err("odd number".into()); }
    Ok(n / 2)
}
pub fn ratio<F: Fn(u8) -> u8>(f: F) -> Option<Vec<f64>> { None }
pub const fn empty() -> Pair<'static> { Pair("", ' ') }
pub const EMPTY: Pair = empty();
pub fn words() -> Vec<String> { Vec::new() }
pub fn pair() -> Pair<'static> { Pair("a", 'b') }
#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn halves() { assert_eq!(half(4), Ok(2)); }
    #[test]
    #[ignore]
    fn slow() {}
}
`

func TestOutline(t *testing.T) {
	file, err := lang.Parse("src/lib.rs", []byte(library))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range file.Decls {
		got = append(got, fmt.Sprintf("%s %s%v", d.Kind, d.Name, d.Params))
	}
	const want = "statement []; value RAW[]; type Pair[]; type impl Pair<'a>[]; method Pair.first[n]; statement []; function half[n]; " +
		"function ratio[f]; function empty[]; value EMPTY[]; function words[]; function pair[]; type mod tests[]; method tests.halves[]; method tests.slow[]"
	if strings.Join(got, "; ") != want || len(file.Tests) != 2 || file.Tests[0].Name != "tests::halves" || file.Imports[0].Names[1] != "stdio" {
		t.Errorf("got %q\n%v\n%v", got, file.Tests, file.Imports)
	}
	for _, broken := range []string{"\nfn f() {", "\nHere is the code", "\nlet x = 1;", "\nconst A: u8 = 1", "\nfn f() { \"a }", "\n#[test]"} {
		_, err := lang.Parse("a.rs", []byte(broken))
		if e, ok := errors.AsType[*lang.Error](err); !ok || e.Line != 2 {
			t.Errorf("%q: got %v, want an error on line 2", broken, err)
		}
	}
}

func TestDamagedCodeIsRefusedOrOutlined(t *testing.T) {
	for from := range len(library) {
		for _, length := range []int{1, 2, 5, 13, len(library)} {
			text := library[:from] + library[min(from+length, len(library)):]
			stubbed, err := lang.Stub("a.rs", []byte(text), []string{"half", "ratio", "Pair"}, true)
			if err == nil && len(stubbed) < len(text) {
				t.Fatalf("the stub lost code: %q", stubbed)
			}
			if merged, err := lang.MergeImports("a.rs", "use a::b;\n", text); err == nil && !strings.Contains(merged, "use a::b;") {
				t.Fatalf("an import was lost: %q", merged)
			}
		}
	}
}

var crates = flag.String("crates", "", "outline every Rust file in this folder")

func TestInstalledCratesParse(t *testing.T) {
	if *crates == "" {
		t.Skip("-crates is not given")
	}
	count := 0
	err := filepath.WalkDir(*crates, func(name string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(name); strings.HasSuffix(name, ".rs") {
			count++
			if _, err := lang.Parse(name, text); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		return err
	})
	if t.Log(count, "files"); err != nil || count == 0 {
		t.Errorf("read %d files: %v", count, err)
	}
}

func TestMergeImports(t *testing.T) {
	for _, c := range [][3]string{
		{"use a::{b, d};\n", "use a::c;\nuse e::*;", "use a::{b, c, d};\nuse e::*;\n"},
		{"#![no_std]\n\nfn f() {}\n", "pub use a::{b as c, d};", "#![no_std]\n\npub use a::{b as c, d};\n\nfn f() {}\n"},
		{"use a::b;\n", "use a::b;", "use a::b;\n"},
	} {
		if got, err := lang.MergeImports("a.rs", c[0], c[1]); err != nil || got != c[2] {
			t.Errorf("got %q, %v; want %q", got, err, c[2])
		}
	}
}

// crate is a project on disk whose commands really run.
type crate struct {
	lang.Project
	t          *testing.T
	dir, cache string
}

func newCrate(t *testing.T) crate {
	if exec.Command("cargo", "--version").Run() != nil {
		t.Skip("cargo is not installed")
	}
	t.Parallel()
	c := crate{t: t, dir: t.TempDir(), cache: t.TempDir()}
	for _, file := range lang.Scaffold("rust", "Small Sums") {
		c.write(file.Path, file.Text)
	}
	c.write("src/lib.rs", library)
	c.Project = lang.Detect(os.DirFS(c.dir), []string{"Cargo.toml", "src/lib.rs"}, lang.Hints{})
	return c
}

func (c crate) write(name, text string) {
	file := filepath.Join(c.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
		c.t.Fatal(err)
	}
}

func (c crate) run(command string) lang.Report {
	watch := c.Watch(command, c.t.TempDir(), io.Discard)
	cmd := exec.Command("sh", "-c", watch.Command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, slices.Concat(os.Environ(), c.Env(c.dir, c.cache), watch.Env), watch, watch
	if err := cmd.Run(); cmd.ProcessState == nil {
		c.t.Fatal(err)
	}
	return watch.Finish(cmd.ProcessState.ExitCode())
}

func TestResultsAndStubs(t *testing.T) {
	c := newCrate(t)
	report := c.run(c.Gates[0].Command)
	if slow, _ := report.Find(lang.TestRef{Name: "slow"}); report.Outcome != evidence.Passed || slow.Outcome != evidence.Skipped {
		t.Fatalf("the suite gave %+v", report)
	}
	stubbed, err := lang.Stub("src/lib.rs", []byte(library), []string{"half", "ratio", "empty", "words", "pair", "Pair"}, true)
	if err != nil {
		t.Fatal(err)
	}
	c.write("src/lib.rs", string(stubbed))
	ref, _ := c.NamedTest("cargo test --lib halves")
	if test, _ := c.run(c.Select([]lang.TestRef{ref})).Find(ref); test.Outcome != evidence.Failed || !strings.Contains(test.Message, "Ok(113)") {
		t.Errorf("the stub gave %+v", test)
	}
	c.write("src/lib.rs", "pub fn f() -> u8 { missing() }")
	if report := c.run(c.Gates[0].Command); report.Outcome != evidence.NoBuild || !strings.Contains(report.Detail, "missing") {
		t.Errorf("broken code gave %+v", report)
	}
	c.write("src/lib.rs", "pub fn f() { let (a, b, c) = (1, 2, 3); }")
	c.write("tests/late.rs", "#[test]\nfn late() { missing() }")
	if report := c.run(c.Gates[0].Command); !strings.HasPrefix(report.Detail, "error[E0425]") {
		t.Errorf("warnings came before the error in\n%s", report.Detail)
	}
}

func TestExamplesWithPaths(t *testing.T) {
	c := newCrate(t)
	c.write("src/lib.rs", "pub mod sums;\n")
	c.write("src/sums.rs", "pub struct Sum(pub u8);\nimpl Sum {\n    pub fn of(n: u8) -> Option<Sum> { Some(Sum(n)) }\n    pub fn twice(n: u8) -> Option<u8> { n.checked_mul(2) }\n}\npub fn half(n: u8) -> Option<u8> { Some(n / 2) }\n")
	book, _ := specs.NewRulebook("", lang.Known{})
	contract, err := specs.Compile(specs.Document{Name: "sums.md", Text: "# Sums\n\n## Acceptance criteria\n" +
		"- [ ] `Sum::twice(2)` returns `4`\n- [ ] `Sum::twice(200)` fails\n- [ ] `Sum::of(1).unwrap().0` returns `1`\n" +
		"- [ ] `sums::half(4)` returns `2`\n- [ ] `crate::sums::half(4)` returns `2`\n- [ ] `small_sums::sums::half(4)` returns `Some(2)`\n" +
		"- [ ] `String::from(\"a\").len()` returns `1`\n"}, book)
	if err != nil {
		t.Fatal(err)
	}
	var examples []specs.Example
	for _, criterion := range contract.Criteria {
		examples = append(examples, criterion.Examples...)
	}
	ref := lang.TestRef{File: "tests/sums.rs", Name: "paths"}
	test, err := c.TestWriter(os.DirFS(c.dir), nil, "src/sums.rs", ref.File).Examples(ref.Name, examples)
	if err != nil || len(examples) != len(contract.Criteria) {
		t.Fatalf("read %+v: %v", examples, err)
	}
	c.write(ref.File, test)
	if report := c.run(c.Select([]lang.TestRef{ref})); report.Outcome != evidence.Passed {
		t.Errorf("%s gave %+v", test, report)
	}
}

func TestExamples(t *testing.T) {
	c := newCrate(t)
	cases := map[string]specs.Example{
		"holds_unwrapped": {Call: "half(4)", Want: "2"},
		"holds_whole":     {Call: "half(4)", Want: "Ok(2)"},
		"holds_message":   {Call: "half(3)", Fails: true, Raises: `"odd"`},
		"holds_by_hand":   {Call: "half(4).unwrap()", Want: "2"},
		"holds_asked":     {Call: "half(3).is_err()", Want: "true"},
		"holds_panic":     {Call: "half(3).unwrap()", Fails: true},
		"wrong_asked":     {Call: "half(4).is_err()", Want: "true"},
		"wrong_value":     {Call: "half(4)", Want: "3"},
		"wrong_error":     {Call: "half(4)", Fails: true},
		"wrong_message":   {Call: "half(3)", Fails: true, Raises: `"even"`},
	}
	file := c.TestPath("src/lib.rs", "")
	writer := c.TestWriter(os.DirFS(c.dir), nil, "src/lib.rs", file)
	text, refs := "use small_sums::half;\n", []lang.TestRef{}
	for name, example := range cases {
		example.Func = "half"
		test, err := writer.Examples(name, []specs.Example{example})
		body, imported := strings.CutPrefix(test, "use small_sums::half;\n")
		if err != nil || !imported {
			t.Fatalf("%v in\n%s", err, test)
		}
		text, refs = text+body, append(refs, lang.TestRef{File: file, Name: name})
	}
	c.write(file, text)
	report := c.run(c.Select(refs))
	for _, ref := range refs {
		want := map[bool]evidence.Outcome{true: evidence.Passed, false: evidence.Failed}[strings.HasPrefix(ref.Name, "holds")]
		if got, _ := report.Find(ref); got.Outcome != want {
			t.Errorf("%s: got %+v", ref.Name, got)
		}
	}
	if _, err := writer.Examples("a", []specs.Example{{Call: "half(4)); evil(", Want: "2"}}); err == nil {
		t.Error("text that leaves its call was accepted")
	}
}
