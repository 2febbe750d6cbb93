package tiny

import (
	"errors"
	"slices"

	"assay/specs"
)

// subject is the function that a criterion's examples call, or else its ID.
func subject(k specs.Criterion) string {
	if len(k.Examples) > 0 {
		return k.Examples[0].Func
	}
	return k.ID
}

// Asked lists the criteria for which a file is chosen. Those that call one function share a choice.
func Asked(criteria []specs.Criterion) []specs.Criterion {
	var asked []specs.Criterion
	for _, k := range criteria {
		if !slices.ContainsFunc(asked, func(other specs.Criterion) bool { return subject(other) == subject(k) }) {
			asked = append(asked, k)
		}
	}
	return asked
}

// Steps gives each function a step of its own, as a tiny model writes one at a time. A
// criterion with no example joins the latest step on its file. chosen holds one of files for each asked ID.
func Steps(title string, criteria []specs.Criterion, files []string, chosen map[string]string) ([]specs.Step, error) {
	var steps []specs.Step
	var functions []string
	for _, k := range criteria {
		file := chosen[criteria[slices.IndexFunc(criteria, func(other specs.Criterion) bool { return subject(other) == subject(k) })].ID]
		if !slices.Contains(files, file) {
			return nil, errors.New("it chose no listed file for " + k.ID)
		}
		at := len(steps) - 1
		for at >= 0 && (steps[at].Files[0] != file || len(k.Examples) > 0 && functions[at] != "" && functions[at] != subject(k)) {
			at--
		}
		if at < 0 {
			at, steps, functions = len(steps), append(steps, specs.Step{Title: title, Files: []string{file}}), append(functions, "")
		}
		if steps[at].Criteria = append(steps[at].Criteria, k.ID); len(k.Examples) > 0 {
			functions[at], steps[at].Title = subject(k), "Write "+subject(k)
		}
	}
	return steps, nil
}
