package checks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/testfile"
	"assay/pipeline/run"
)

// updateReleased has the tester update each old test that was released to it, one at a time.
// It says which it could not.
func (m Maker) updateReleased() (updated []run.TestFile, problem string, err error) {
	updated, released := slices.Clone(m.State.Frozen.Updated), m.Released
	if m.Tester == nil || len(released) == 0 {
		return updated, "", nil
	}
	for _, path := range m.Paths {
		if !lang.IsTest(path) || lang.LanguageOf(path) == "" {
			continue
		}
		text, _ := read(m.Base, path)
		if !slices.ContainsFunc(released, func(name string) bool {
			return evidence.Names([]string{name}, path, "") || strings.Contains(text, evidence.DeclaredName(name))
		}) {
			continue
		}
		file, _ := testfile.Read(path, text)
		for _, test := range file.Tests {
			done := slices.ContainsFunc(updated, func(f run.TestFile) bool { return f.Path == path && isAmong(file, test, f.Tests) })
			if done || !isAmong(file, test, released) {
				continue
			}
			update, err := m.update(file, file.NameOf(test))
			if errors.Is(err, agents.ErrUnusable) {
				problem = fmt.Sprintf("the tester could not update %s in %s: %v", test.Name, path, err)
				continue
			} else if err != nil {
				return nil, "", err
			}
			updated = append(updated, update)
		}
	}
	return updated, problem, nil
}

// DraftUpdates is what the tester would make of some old tests, if they were released.
func (m Maker) DraftUpdates(tests []string) ([]run.TestFile, error) {
	m.Released, m.State.Frozen.Updated = tests, nil
	drafts, _, err := m.updateReleased()
	return drafts, err
}

func isAmong(file testfile.File, test lang.Test, names []string) bool {
	return evidence.Names(names, file.Path, file.NameOf(test))
}

func (m Maker) update(file testfile.File, name string) (run.TestFile, error) {
	order := agents.UpdateOrder{Path: file.Path, Name: name, Fragment: fragmentText(file, name)}
	order.Read = func(code string, _ int) (agents.Test, error) { return readUpdate(m.Layer, file, name, code) }
	test, err := m.Tester.UpdateTest(order)
	if err == nil && test.Source != order.Fragment && m.Project.CanTest(file.Path) {
		test.Source, err = m.format(file.Path, file.Path, name, test.Source)
	}
	return run.TestFile{Path: file.Path, Text: test.Source, Tests: []string{name}}, err
}

// readUpdate gives the fragment of an old test as a reply has it. One that is unchanged is fine.
func readUpdate(l Layer, file testfile.File, name, code string) (agents.Test, error) {
	reply, err := readReply(file.Path, code)
	if err != nil {
		return agents.Test{}, err
	}
	old, _ := file.Find(name)
	own := lang.ShortName(old.Name)
	i := slices.IndexFunc(reply.Tests, func(t lang.Test) bool {
		return t.Name == old.Name || t.Name == own || strings.HasSuffix(t.Name, "."+own)
	})
	if i < 0 {
		return agents.Test{}, fmt.Errorf("it lacks the test %s", old.Name)
	}
	text := reply.TestText(reply.NameOf(reply.Tests[i]))
	if assertionsIn(text) == 0 && assertionsIn(file.TestText(name)) > 0 {
		return agents.Test{}, fmt.Errorf("%s asserts nothing", old.Name)
	}
	updated, err := file.Replace(name, text, reply)
	if err == nil && updated.Text != file.Text {
		updated, err = testfile.Read(file.Path, lang.Tidy(l.Home, file.Path, file.Text, updated.Text))
	}
	if err != nil {
		return agents.Test{}, fmt.Errorf("the test does not parse: %w", err)
	}
	return agents.Test{Name: name, Source: fragmentText(updated, name)}, nil
}
