package patch

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"assay/pipeline/lang"
)

// scenario is one case of a file in testdata. Its sections are "case NAME", which holds the
// grant, "file PATH", "old", "reply PATH", and then "want" or "error".
type scenario struct {
	name, want, problem string
	tree                fstest.MapFS
	edit                Edit
	grant               Grant
}

func scenarios(tb testing.TB) []*scenario {
	paths, _ := filepath.Glob("testdata/*.txtar")
	var list []*scenario
	var s *scenario
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, section := range archive.Files {
			text := string(section.Data)
			switch kind, name, _ := strings.Cut(section.Name, " "); kind {
			case "case":
				s = &scenario{name: name, tree: fstest.MapFS{}, grant: readGrant(text)}
				list = append(list, s)
			case "file":
				s.tree[name] = &fstest.MapFile{Data: section.Data}
			case "old":
				s.edit.Old = text
			case "reply":
				s.edit.Path, s.edit.Text, s.grant.Paths = name, text, []string{name}
				for i := range s.grant.Remove {
					s.grant.Remove[i].Path = name
				}
			case "want":
				s.want = text
			case "error":
				s.problem = strings.TrimSpace(text)
			}
		}
	}
	return list
}

func readGrant(text string) (grant Grant) {
	for word := range strings.FieldsSeq(text) {
		if name, ok := strings.CutPrefix(word, "-"); ok {
			grant.Remove = append(grant.Remove, Removal{Name: name})
		} else if word == "only" {
			grant.OnlyPlanned = true
		} else {
			grant.Planned = append(grant.Planned, word)
		}
	}
	return grant
}

func (s *scenario) check(t *testing.T) {
	files, err := Apply(s.tree, []Edit{s.edit}, s.grant)
	if s.problem != "" {
		if err == nil || !strings.Contains(err.Error(), s.problem) {
			t.Fatalf("got %v and %v, want the error %q", files, err, s.problem)
		}
	} else if err != nil || len(files) != 1 || files[0].Text != s.want {
		t.Fatalf("got %v:\n%v\nwant:\n%s", err, files, s.want)
	}
}

func TestScenarios(t *testing.T) {
	windows := func(text string) string {
		return byteOrderMark + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\r\n")
	}
	for _, s := range scenarios(t) {
		if file := s.tree[s.edit.Path]; t.Run(s.name, s.check) && file != nil {
			file.Data, s.want = []byte(windows(string(file.Data))), windows(s.want)
			t.Run(s.name+" with BOM, CRLF and no final newline", s.check)
		}
	}
}

func TestAllOrNoneWithEveryProblem(t *testing.T) {
	edits := []Edit{{Path: "ok.txt", Text: "a"}, {Path: "../up.txt", Text: "a"}, {Path: "other.txt", Text: "a"}, {Path: "bad.py", Text: "def ("}}
	files, err := Apply(fstest.MapFS{}, edits, Grant{Paths: []string{"ok.txt", "../up.txt", "bad.py"}})
	if files != nil || err == nil || strings.Count(err.Error(), "\n") != 2 {
		t.Fatalf("got %v and %v, want three problems", files, err)
	}
}

func TestOverlay(t *testing.T) {
	tree := Overlay(fstest.MapFS{"a/kept": {}, "a/gone": {}}, []File{{Path: "a/gone", Delete: true}, {Path: "a/b/new", Text: "x"}})
	if got, _ := fs.Glob(tree, "a/*"); strings.Join(got, " ") != "a/b a/kept" {
		t.Errorf("listed %v", got)
	}
	if got, _ := fs.ReadFile(tree, "a/b/new"); string(got) != "x" {
		t.Errorf("read %q", got)
	}
}

func FuzzApply(f *testing.F) {
	list := scenarios(f)
	for i, s := range list {
		f.Add(uint8(i), s.edit.Text)
	}
	f.Fuzz(func(t *testing.T, i uint8, reply string) {
		s := list[int(i)%len(list)]
		files, _ := Apply(s.tree, []Edit{{Path: s.edit.Path, Old: s.edit.Old, Text: reply}}, s.grant)
		for _, file := range files {
			if _, err := lang.Parse(file.Path, []byte(file.Text)); err != nil && lang.LanguageOf(file.Path) != "" {
				t.Fatalf("%v in\n%s", err, file.Text)
			}
		}
	})
}

func BenchmarkApply(b *testing.B) {
	for _, s := range scenarios(b) {
		b.Run(s.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Apply(s.tree, []Edit{s.edit}, s.grant); (err != nil) != (s.problem != "") {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestARemovalTakesOnlyWhatItNames(t *testing.T) {
	const class = "class Config:\n    def parse(self):\n        return 1\n"
	tree := fstest.MapFS{"util.py": {Data: []byte(class + "\n\ndef parse():\n    return 2\n")}, "config.py": {Data: []byte(class)}}
	edits := []Edit{{Path: "util.py"}, {Path: "config.py", Text: "def load():\n    return 3\n"}}
	files, err := Apply(tree, edits, Grant{Paths: []string{"util.py", "config.py"}, Remove: []Removal{{"util.py", "parse"}}})
	if err != nil || len(files) != 2 || files[0].Text != class || !strings.HasPrefix(files[1].Text, class) {
		t.Errorf("got %v, %v", files, err)
	}
}
