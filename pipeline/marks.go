package pipeline

import (
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree/patch"
)

// markWriting says that the tester has come to a criterion.
func markWriting(journal record, id string) error {
	state := journal.State()
	others := slices.DeleteFunc(slices.Clone(state.Marks), func(m run.Mark) bool { return m.Criterion == id })
	mark := run.Mark{Criterion: id, Phase: run.Writing, Nth: len(others) + 1}
	for _, c := range state.Contract.Criteria {
		_, written := state.ModelTest(c.ID)
		_, again := state.Redo[c.ID]
		if c.Check == specs.CheckNone && c.Blocked == "" && (!written || again) && !slices.Contains(state.Decided(evidence.Defer), c.ID) {
			mark.Of++
		}
	}
	mark.Of = max(mark.Of, mark.Nth)
	return journal.Record(run.Event{Marks: []run.Mark{mark}})
}

// marking is a workbench that says, after each edit, which rows are red and which green.
type marking struct{ *workbench }

func (m marking) Try(files []patch.File) ([]string, error) {
	if _, err := m.mark(files); err != nil {
		return nil, err
	}
	return m.workbench.Try(files)
}

func (m marking) mark(files []patch.File) (candidate, error) {
	c, err := m.screen(files)
	if err != nil {
		return c, err
	}
	var marks []run.Mark
	for _, criterion := range m.journal.State().Contract.Criteria {
		checks := evidence.Only(c.Checks, func(k evidence.Check) bool { return k.Criterion == criterion.ID })
		ran := evidence.Only(checks, c.Results.Has)
		switch passed := evidence.Only(ran, func(k evidence.Check) bool { return c.Results[k.ID].Outcome == evidence.Passed }); {
		case len(passed) < len(ran):
			marks = append(marks, run.Mark{Criterion: criterion.ID, Phase: run.Red})
		case len(passed) == len(checks) && len(checks) > 0:
			marks = append(marks, run.Mark{Criterion: criterion.ID, Phase: run.Green})
		}
	}
	if slices.ContainsFunc(marks, func(mark run.Mark) bool { return !slices.Contains(m.journal.State().Marks, mark) }) {
		err = m.journal.Record(run.Event{Marks: marks})
	}
	return c, err
}
