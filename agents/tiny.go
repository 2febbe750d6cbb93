package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/locate"
	"assay/agents/reply"
	"assay/specs"
)

// The cheap forms of the roles, for models that can hold one sentence in mind.
// Each has one try and a short cap.

const mostTinyTask = 600

// tinyPart fills in a role's tiny prompt, and adds what binds every role.
func tinyPart(r role, brief Brief, name, task string) part {
	language := map[string]string{"go": "Go", "python": "Python", "javascript": "JavaScript", "typescript": "TypeScript"}[brief.Language]
	prompt := strings.NewReplacer("{language}", language, "{name}", name, "{task}", task).Replace(r.sections[tinySection])
	return fixed(paragraphs(
		bullets("Assume:", each(brief.Contract.Assumptions, assumptionText)),
		bullets("Do not build:", each(brief.Contract.Exclusions, itemText)),
		prompt))
}

// gist is what a contract says of behaviour, in the spec's own prose.
func gist(c specs.Contract) string {
	texts := each(c.Context, func(s specs.Section) string { return s.Text })
	// Beside other prose, a goal that names a file only says where the code goes.
	if len(texts) == 0 || !slices.ContainsFunc(c.Files, func(file string) bool { return strings.Contains(c.Goal, file) }) {
		texts = slices.Insert(texts, 0, c.Goal)
	}
	for _, k := range buildable(c) {
		if len(k.Examples) == 0 && !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, k.Text) }) {
			texts = append(texts, k.Text)
		}
	}
	return clip(cmp.Or(strings.Join(strings.Fields(strings.Join(texts, " ")), " "), c.Title), mostTinyTask)
}

// planTiny has the model choose a file for each criterion, from a list.
// Criteria that call one function share a choice.
func (t *Team) planTiny(ctx context.Context, seat Seat, brief Brief, accept func(specs.Plan) (specs.Plan, error)) (specs.Plan, error) {
	const mostChoices, mostKeys = 6, 8
	c, planner := brief.Contract, t.roles[Planner]
	files := sources(c.Files)
	if len(files) == 0 && planner.grant.reads(theMap) {
		files = distinct(append(each(brief.Places(), func(p locate.Place) string { return p.File }), sources(brief.Paths)...))
		files = files[:min(len(files), mostChoices)]
	}
	var asked []specs.Criterion
	for _, k := range buildable(c) {
		if !slices.ContainsFunc(asked, func(other specs.Criterion) bool { return subject(other) == subject(k) }) {
			asked = append(asked, k)
		}
	}
	if len(files) == 0 || len(asked) > mostKeys {
		return specs.Plan{}, fmt.Errorf("%w from the planner: a model this small can only match a few criteria to known files; name the files in the spec or use a larger model", ErrUnusable)
	}
	q := question{
		role: planner, replyTokens: 16 + 24*len(asked),
		schema: object(each(asked, func(k specs.Criterion) property { return required(k.ID, enum(files...)) })...).raw(),
		parts: []part{
			fixed(strings.Join(each(asked, func(k specs.Criterion) string { return k.ID + " " + k.Text }), "\n")),
			fixed("Files: " + strings.Join(files, ", ")), tinyPart(planner, brief, c.Title, ""),
		},
	}
	return ask(ctx, seat, q, func(answer llm.Reply) (specs.Plan, error) {
		chosen, err := reply.JSON[map[string]string](answer.Text)
		if err != nil {
			return specs.Plan{}, err
		}
		var steps []specs.Step
		for _, k := range buildable(c) {
			file := chosen[asked[slices.IndexFunc(asked, func(other specs.Criterion) bool { return subject(other) == subject(k) })].ID]
			if !slices.Contains(files, file) {
				return specs.Plan{}, errors.New("it chose no listed file for " + k.ID)
			}
			steps = addToStep(steps, c, k, file)
		}
		return accept(specs.Plan{Steps: settleSteps(steps)})
	})
}

// subject is the function that a criterion's examples call, or else its ID.
func subject(k specs.Criterion) string {
	if len(k.Examples) > 0 {
		return k.Examples[0].Func
	}
	return k.ID
}

// addToStep gives each function a step of its own, as a tiny model writes one
// at a time. A criterion with no example joins the latest step on its file.
func addToStep(steps []specs.Step, c specs.Contract, k specs.Criterion, file string) []specs.Step {
	for i, step := range slices.Backward(steps) {
		called := calledBy(c, step.Criteria)
		if step.Files[0] == file && (len(k.Examples) == 0 || len(called) == 0 || slices.Contains(called, subject(k))) {
			steps[i].Criteria = append(step.Criteria, k.ID)
			return steps
		}
	}
	step := specs.Step{Title: c.Title, Files: []string{file}, Criteria: []string{k.ID}}
	if len(k.Examples) > 0 {
		step.Title = "Write " + subject(k)
	}
	return append(steps, step)
}
