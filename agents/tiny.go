package agents

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/locate"
	"assay/agents/reply"
	"assay/agents/tiny"
	"assay/pipeline/lang"
	"assay/specs"
)

// The cheap forms of the roles, for models that can hold one sentence in mind.
// Each has one try and a short cap.

// tinyPart fills in a role's tiny prompt, and adds what binds every role.
func tinyPart(r role, brief Brief, name, task string) part {
	language := lang.TraitsNamed(brief.Language).Title
	prompt := strings.NewReplacer("{language}", language, "{name}", name, "{task}", task).Replace(r.sections[tinySection])
	return fixed(paragraphs(
		bullets("Assume:", each(brief.Contract.Assumptions, assumptionText)),
		bullets("Do not build:", each(brief.Contract.Exclusions, itemText)),
		prompt))
}

// planTiny has the model choose a file for each criterion, from a list.
func (t *Team) planTiny(ctx context.Context, seat Seat, brief Brief, accept func(specs.Plan) (specs.Plan, error)) (specs.Plan, error) {
	const mostChoices, mostKeys = 6, 8
	c, planner := brief.Contract, t.roles[Planner]
	files := sources(c.Files)
	if len(files) == 0 && planner.grant.reads(theMap) {
		files = distinct(append(each(brief.Places(), func(p locate.Place) string { return p.File }), sources(brief.Paths)...))
		files = files[:min(len(files), mostChoices)]
	}
	asked := tiny.Asked(buildable(c))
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
		steps, err := tiny.Steps(c.Title, buildable(c), files, chosen)
		if err != nil {
			return specs.Plan{}, err
		}
		return accept(specs.Plan{Steps: settleSteps(steps)})
	})
}

// soleFunction is the one plain function that a step is about, if there is just one.
func soleFunction(brief Brief, step specs.Step) (specs.Signature, bool) {
	if len(step.Signatures) != 1 || len(step.Files) != 1 || !lang.IsSource(step.Files[0]) {
		return specs.Signature{}, false
	}
	s := step.Signatures[0]
	s.File = step.Files[0]
	completeText(brief, &s)
	isType := strings.HasPrefix(s.Text, "type ") || strings.Contains(s.Text, "class ")
	return s, !isType && !strings.Contains(s.Name, ".")
}

// begun has a question's reply begin inside a function.
func begun(q question, c tiny.Continuation) question {
	q.prefill, q.stop, q.complete = c.Prefill(), c.Stop(), c.Complete
	return q
}

// implementTiny asks for one function in one sentence, afresh each time.
func (t *Team) implementTiny(ctx context.Context, seat Seat, work *workspace, s specs.Signature) error {
	const functionTokens = 160
	implementer, order := t.roles[Implementer], work.order
	slice := work.Contract.Slice(order.Step.Criteria)
	examples := slices.Concat(each(slice.Criteria, func(k specs.Criterion) []string { return each(k.Examples, exampleText) })...)
	task, begin := tiny.Attempt(s, tiny.Gist(slice), examples, order.Candidate)
	begin.Continues = seat.Model.Continues
	q := question{
		role: implementer, replyTokens: functionTokens, temperature: temperatureOf(order), sample: order.Candidate,
		parts: []part{tinyPart(implementer, work.Brief, s.Text, strings.TrimSpace(task+" "+order.Hint))},
	}
	_, err := ask(ctx, seat, begun(q, begin), func(answer llm.Reply) (bool, error) {
		text, err := begin.Text(answer)
		if err != nil {
			return false, err
		}
		_, exists := declared(work.Brief, s.File, s.Name)
		actions := reply.Actions(text, work.known(), false)
		for i, a := range actions {
			actions[i].Edit.Text = tiny.Completed(work.Tree, s, exists, a.Edit.Text)
		}
		return true, work.take(actions)
	})
	return err
}
