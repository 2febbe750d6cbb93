package checks

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"assay/agents"
	"assay/agents/locate"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree/patch"
)

type files map[string]string

func (f files) tree() fstest.MapFS {
	tree := fstest.MapFS{}
	for path, text := range f {
		tree[path] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

// fake is a tester with replies to give in order, and a base on which each test fails as told.
type fake struct {
	replies []string
	orders  []agents.TestOrder
	// errors holds the output of a test whose source has the key.
	errors    map[string]string
	formatter func(string) string
}

func (f *fake) reply(read agents.TestReader) (agents.Test, error) {
	code := f.replies[0]
	f.replies = f.replies[min(1, len(f.replies)-1):]
	test, err := read(code, 1)
	if err != nil {
		return test, fmt.Errorf("%w: %w", agents.ErrUnusable, err)
	}
	return test, nil
}

func (f *fake) WriteTest(order agents.TestOrder) (agents.Test, error) {
	f.orders = append(f.orders, order)
	return f.reply(order.Read)
}

func (f *fake) UpdateTest(order agents.UpdateOrder) (agents.Test, error) { return f.reply(order.Read) }

func (*fake) HasTest(string) bool { return false }

func (f *fake) Try(checks []evidence.Check) (evidence.Results, error) {
	found := evidence.Results{}
	for _, check := range checks {
		found[check.ID] = evidence.Result{Outcome: evidence.Failed, Detail: "got 1, want 2"}
		for key, output := range f.errors {
			if strings.Contains(check.Source, key) {
				found[check.ID] = evidence.Result{Outcome: evidence.Failed, Detail: output}
			}
		}
	}
	return found, nil
}

func (f *fake) Format(file patch.File, _ string) (string, error) {
	if f.formatter == nil {
		return "", nil
	}
	return f.formatter(file.Text), nil
}

// maker plans one step, in target, for a spec of a title and criteria.
func maker(t *testing.T, base files, target, title string, criteria ...string) Maker {
	t.Helper()
	book, _ := specs.NewRulebook("", lang.Known{})
	text := "# " + title + "\n\n## Acceptance criteria\n- " + strings.Join(criteria, "\n- ") + "\n"
	contract, err := specs.Compile(specs.Document{Name: "spec.md", Text: text}, book)
	if err != nil {
		t.Fatal(err)
	}
	step := specs.Step{Files: []string{target}}
	for _, criterion := range contract.Criteria {
		step.Criteria = append(step.Criteria, criterion.ID)
	}
	state := run.State{Plan: &specs.Plan{Steps: []specs.Step{step}}}
	state.Contract = contract
	tree, paths := base.tree(), slices.Sorted(maps.Keys(base))
	layer := Layer{State: state, Project: lang.Detect(tree, paths, lang.Hints{Files: step.Files}), Home: tree, Paths: paths, Base: tree}
	return Maker{Layer: layer, Index: locate.New(tree, paths), Runner: &fake{}}
}

func (m Maker) with(f *fake) Maker {
	m.Tester, m.Runner, m.WritesNamed = f, f, true
	return m
}

// frozen makes the checks, and gives the layer of the state after them.
func (m Maker) frozen(t *testing.T) Layer {
	t.Helper()
	m.Released = m.State.Released()
	event, err := m.Make()
	if err != nil {
		t.Fatal(err)
	}
	m.State = run.Apply(m.State, event)
	return m.Layer
}

// laid is a tree's files with some checks laid over them.
func laid(t *testing.T, l Layer, tree files, checks []evidence.Check) files {
	t.Helper()
	changes, err := l.Lay(tree.tree(), checks)
	if err != nil {
		t.Fatal(err)
	}
	result := maps.Clone(tree)
	for _, file := range changes {
		if result[file.Path] = file.Text; file.Delete {
			delete(result, file.Path)
		}
	}
	return result
}

// expectLaid checks one file with all the checks laid, that laying again changes nothing, and that laying none gives the base.
func expectLaid(t *testing.T, l Layer, base files, path, want string) {
	t.Helper()
	checks := l.State.Frozen.Checks
	once := laid(t, l, base, checks)
	if once[path] != want {
		t.Errorf("%s is\n%s\nwant\n%s\n%+v", path, once[path], want, checks)
	}
	if twice := laid(t, l, once, checks); !maps.Equal(once, twice) {
		t.Errorf("laid twice:\n%s", twice[path])
	}
	if none := laid(t, l, once, nil); !maps.Equal(none, base) && len(l.State.Frozen.Updated) == 0 {
		t.Errorf("without the checks:\n%s", none[path])
	}
}
