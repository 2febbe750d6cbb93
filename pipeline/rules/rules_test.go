package rules

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/spell"
	"assay/specs"
)

// A file of testdata is a base, and cases that each change it. The entry
// "= title: rule rule?" starts a case and lists exactly the rules that must
// report, with ? for a note. An empty entry deletes a file. SPEC, PLAN,
// RELEASED and SETTINGS give the rest of the input.
type scenario struct {
	name       string
	want       []string
	base, head map[string]string
}

func scenarios(t testing.TB) []scenario {
	paths, _ := filepath.Glob("testdata/*.txtar")
	var all []scenario
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		base := map[string]string{}
		files := base
		for _, entry := range archive.Files {
			if heading, ok := strings.CutPrefix(entry.Name, "= "); ok {
				title, want, _ := strings.Cut(heading, ":")
				files = maps.Clone(base)
				all = append(all, scenario{name: spell.Stem(path) + "/" + title, want: strings.Fields(want), base: base, head: files})
			} else {
				edit(t, files, entry.Name, string(entry.Data))
			}
		}
	}
	return all
}

// edit writes a file, appends to "name +", or in "name ~" replaces the first line given by the others.
func edit(t testing.TB, files map[string]string, entry, text string) {
	name, how, _ := strings.Cut(entry, " ")
	switch {
	case how == "+":
		files[name] += text
	case how == "~":
		old, replacement, _ := strings.Cut(text, "\n")
		if !strings.Contains(files[name], old) {
			t.Fatalf("%s has no %q", name, old)
		}
		files[name] = strings.Replace(files[name], old, strings.TrimSuffix(replacement, "\n"), 1)
	case text == "":
		delete(files, name)
	default:
		// These are spelled apart so that no scanner takes the fixtures for the real thing.
		files[name] = strings.NewReplacer("{KEY}", "AKIA"+"QWERTYUIOPLKJHGF", "{OURS}", "<<<<<<<", "{THEIRS}", ">>>>>>>", "{RLO}", "\u202e").Replace(text)
	}
}

func treeOf(files map[string]string) fstest.MapFS {
	tree := fstest.MapFS{}
	for name, text := range files {
		if !spell.OneOf(name, "SPEC", "PLAN", "RELEASED", "SETTINGS") {
			tree[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return tree
}

func compile(t testing.TB, text string) *specs.Contract {
	book, _ := specs.NewRulebook("", lang.Known{})
	contract, err := specs.Compile(specs.Document{Name: "spec.md", Text: text}, book)
	if err != nil {
		t.Fatal(err)
	}
	return &contract
}

func (s scenario) input(t testing.TB) (Change, Settings) {
	base, head := treeOf(s.base), treeOf(s.head)
	change := Change{Base: base, Head: head, Paths: slices.Sorted(maps.Keys(head)), Released: strings.Fields(s.head["RELEASED"])}
	for _, name := range change.Paths {
		if s.base[name] != s.head[name] {
			change.Changed = append(change.Changed, Path{Name: name, Added: base[name] == nil})
		}
	}
	for name := range base {
		if head[name] == nil {
			change.Changed = append(change.Changed, Path{Name: name, Deleted: true})
		}
	}
	if s.head["SPEC"] != "" {
		change.Contract = compile(t, s.head["SPEC"])
	}
	if planned := strings.Fields(s.head["PLAN"]); len(planned) > 0 {
		change.Plan = &specs.Plan{Steps: []specs.Step{{Files: planned}}}
	}
	var settings Settings
	if text := s.head["SETTINGS"]; text != "" {
		if err := json.Unmarshal([]byte(text), &settings); err != nil {
			t.Fatal(err)
		}
	}
	return change, settings
}

func namesOf(findings []evidence.Finding) []string {
	var names []string
	for _, found := range findings {
		names = append(names, found.Rule+map[evidence.Severity]string{evidence.Note: "?"}[found.Severity])
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func TestScenarios(t *testing.T) {
	for _, s := range scenarios(t) {
		t.Run(s.name, func(t *testing.T) {
			if found := Check(s.input(t)); !slices.Equal(namesOf(found), slices.Sorted(slices.Values(s.want))) {
				t.Errorf("want %v, got %+v", s.want, found)
			}
		})
	}
}

func TestEveryRuleIsShownAndDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../docs/validator.md")
	if err != nil {
		t.Fatal(err)
	}
	var shown []string
	for _, s := range scenarios(t) {
		shown = append(shown, s.want...)
	}
	for _, rule := range All() {
		name := namesOf([]evidence.Finding{{Rule: rule.Name, Severity: rule.Severity}})[0]
		if !slices.Contains(shown, name) || !strings.Contains(string(manual), "| `"+rule.Name+"` | "+rule.Summary) {
			t.Errorf("%s needs a scenario and its row in the manual", rule.Name)
		}
	}
}

func TestTamperingNamesTheTestAndCannotBeTurnedOff(t *testing.T) {
	const test = "def test_one():\n    assert one() == 1\n"
	change := Change{Base: treeOf(map[string]string{"test_a.py": test}), Head: treeOf(map[string]string{"old_a.py": test}), Changed: []Path{{Name: "old_a.py", From: "test_a.py"}}}
	change.Contract = &specs.Contract{}
	found := Check(change, Settings{Off: []string{"test-removed"}})
	if len(found) != 1 || found[0].Test != "test_one" || !found[0].Taints || found[0].File != "test_a.py" || found[0].Line != 1 {
		t.Errorf("got %+v", found)
	}
}

func TestRenamedModuleIsNotTheLibraryOfItsName(t *testing.T) {
	const text = "import logging\n"
	for neighbours, want := range map[string]int{"": 0, "pkg/__init__.py pkg/a.py": 0, "pkg/script.py": 1} {
		base, head := map[string]string{"pkg/logging.py": text}, map[string]string{"pkg/log.py": text}
		for name := range strings.FieldsSeq(neighbours) {
			base[name], head[name] = text, text
		}
		change := Change{Base: treeOf(base), Head: treeOf(head), Paths: slices.Sorted(maps.Keys(head)), Changed: []Path{{Name: "pkg/log.py", From: "pkg/logging.py"}}}
		stale := slices.DeleteFunc(Check(change, Settings{}), func(found evidence.Finding) bool { return found.Rule != "stale-reference" })
		if len(stale) != want {
			t.Errorf("beside %q: got %+v", neighbours, stale)
		}
	}
}

func TestPartialChangeMissesNothingYet(t *testing.T) {
	change, settings := scenario{head: map[string]string{"a.py": "x = 1\n", "PLAN": "a.py b.py"}}.input(t)
	change.Partial = true
	if found := Check(change, settings); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestValidateReportsEveryProblem(t *testing.T) {
	err := Settings{Off: []string{"nonesuch", "early-exit", "todo", "mine"}, Require: []string{"["}, Custom: []CustomRule{{Name: "mine", Pattern: "("}, {Name: "todo", Pattern: "x", Severity: "fatal"}}}.Validate()
	if err == nil || strings.Count(err.Error(), "\n") != 5 {
		t.Errorf("want six problems, got %v", err)
	}
	if err := (Settings{Off: []string{"todo"}, Require: []string{"docs/"}}).Validate(); err != nil {
		t.Error(err)
	}
}

// FuzzCheck holds that no content of a file can crash a rule.
func FuzzCheck(f *testing.F) {
	contract := compile(f, "# T\n\nA goal.\n\n## Acceptance criteria\n- [ ] `f(\"abc\", 12)` returns `34`\n")
	for _, s := range scenarios(f) {
		for name, text := range s.head {
			if text != s.base[name] {
				f.Add(name, s.base[name], text)
			}
		}
	}
	f.Fuzz(func(t *testing.T, name, before, now string) {
		if spell.OneOf(name, "SPEC", "SETTINGS") {
			t.Skip("these are no files")
		}
		change, settings := scenario{base: map[string]string{name: before}, head: map[string]string{name: now}}.input(t)
		change.Contract = contract
		for _, found := range Check(change, settings) {
			if found.Message == "" || found.Taints && found.Severity != evidence.Error {
				t.Errorf("got %+v", found)
			}
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	change, settings := scenarios(b)[0].input(b)
	for b.Loop() {
		Check(change, settings)
	}
}

func TestALinkedDocumentsLiteralIsOnlyANote(t *testing.T) {
	change, settings := scenario{head: map[string]string{"a.py": "x = 1\n", "SPEC": "# A\n\n## Acceptance criteria\n- [ ] It works\n"}}.input(t)
	change.Contract.Documents = []specs.Reference{{File: "api.md"}}
	for file, want := range map[string]evidence.Severity{"api.md": evidence.Note, "spec.md": evidence.Error} {
		change.Contract.Literals = []specs.Literal{{Text: "token refused", Source: specs.Source{File: file}}}
		findings := slices.DeleteFunc(Check(change, settings), func(f evidence.Finding) bool { return f.Rule != "literal-missing" })
		if len(findings) != 1 || findings[0].Severity != want {
			t.Errorf("%s: got %+v", file, findings)
		}
	}
}
