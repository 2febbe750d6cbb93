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
	"assay/agents/tiny"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
)

// tinyForm puts the roles to a model that can hold one sentence in mind. Each has one try and a short cap.
type tinyForm struct{ *Team }

// tinyPart fills in a role's tiny prompt, and adds what binds every role.
func tinyPart(r role, brief Brief, name, task string) part {
	language := lang.TraitsNamed(brief.Language).Title
	prompt := strings.NewReplacer("{language}", language, "{name}", name, "{task}", task).Replace(r.sections[tinySection])
	return fixed(paragraphs(
		bullets("Assume:", each(brief.Contract.Assumptions, assumptionText)),
		bullets("Do not build:", each(brief.Contract.Exclusions, itemText)),
		prompt))
}

// plan has the model choose a file for each criterion, from a list.
func (t tinyForm) plan(ctx context.Context, seat Seat, brief Brief, frozen func(string) bool) (specs.Plan, error) {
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
		return completePlan(specs.Plan{Steps: settleSteps(steps)}, brief, frozen)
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

// implement asks for one function in one sentence, afresh each time.
func (t tinyForm) implement(ctx context.Context, seat Seat, work *workspace) (lacked string, err error) {
	const functionTokens = 160
	implementer, order := t.roles[Implementer], work.order
	s, single := soleFunction(work.Brief, order.Step)
	if !single {
		return t.talk(ctx, seat, work)
	}
	slice := work.Contract.Slice(order.Step.Criteria)
	examples := slices.Concat(each(slice.Criteria, func(k specs.Criterion) []string { return each(k.Examples, exampleText) })...)
	task, begin := tiny.Attempt(s, tiny.Gist(slice), examples, order.Candidate)
	begin.Continues = seat.Model.Continues
	q := question{
		role: implementer, replyTokens: functionTokens, temperature: temperatureOf(order), sample: order.Candidate,
		parts: []part{tinyPart(implementer, work.Brief, s.Text, strings.TrimSpace(task+" "+order.Hint))},
	}
	_, err = ask(ctx, seat, begun(q, begin), func(answer llm.Reply) (bool, error) {
		text, err := begin.Text(answer)
		if err != nil {
			return false, err
		}
		_, exists := declared(work.Brief, s.File, s.Name)
		actions := reply.Actions(text, work.known(), false)
		for i, a := range actions {
			actions[i].Edit.Text = lang.CoachOf(s.File).Complete(work.Tree, lang.Written{File: s.File, Name: s.Name, Signature: s.Text, Code: a.Edit.Text, Exists: exists})
		}
		return true, work.take(actions)
	})
	return "", err
}

func (tinyForm) mostDrafted() int { return 1200 }

// draft has the model choose among the text's own sentences, so that it can invent nothing.
func (t tinyForm) draft(ctx context.Context, seat Seat, order draftOrder) (specs.Draft, error) {
	analyst := t.roles[Analyst]
	sentences := tiny.Sentences(order.text)
	if len(sentences) == 0 {
		return specs.Draft{}, nil
	}
	var numbered []string
	for i, sentence := range sentences {
		numbered = append(numbered, fmt.Sprintf("%d. %s", i+1, sentence))
	}
	q := question{
		role: analyst, replyTokens: 96,
		schema: object(required("sentences", array(ordinal(len(sentences)), 1, 4))).raw(),
		parts:  []part{fixed(strings.Join(numbered, "\n")), fixed(analyst.sections[tinySection])},
	}
	return ask(ctx, seat, q, func(answer llm.Reply) (specs.Draft, error) {
		chosen, err := reply.JSON[struct{ Sentences []int }](answer.Text)
		if err != nil {
			return specs.Draft{}, err
		}
		draft := specs.Draft{Title: sentences[0]}
		for i, sentence := range sentences {
			if slices.Contains(chosen.Sentences, i+1) {
				draft.Lines = append(draft.Lines, specs.DraftLine{Kind: specs.DraftCriterion, Text: sentence, Quote: sentence})
			}
		}
		if len(draft.Lines) == 0 {
			return specs.Draft{}, errors.New("it chose no sentence")
		}
		return draft, nil
	})
}

// classify asks nothing, since a tiny model's answer would leave the same doubt.
func (tinyForm) classify(context.Context, Seat, specs.Contract, string) (bool, error) {
	return true, nil
}

func (t tinyForm) writeTest(ctx context.Context, seat Seat, brief Brief, order TestOrder) (Test, error) {
	// With this many, wrong code is unlikely to agree with the whole test.
	const assertions = 3
	tester := t.roles[Tester]
	name := brief.Contract.Title
	if signatures := planSignatures(brief.Plan); len(signatures) > 0 && tester.grant.reads(theSignatures) {
		name = cmp.Or(signatures[0].Text, signatures[0].Name)
	}
	first := strings.TrimRight(order.Opening, "\n")
	begin := tiny.Continuation{File: order.Path, First: first, Continues: seat.Model.Continues}
	q := question{role: tester, replyTokens: 80, temperature: 0.2, parts: []part{tinyPart(tester, brief, name, order.Criterion.Text)}}
	if order.Previous != "" {
		q.sample, q.temperature = 1, 0.7
	}
	return ask(ctx, seat, begun(q, begin), func(answer llm.Reply) (Test, error) {
		text, err := begin.Text(answer)
		if err != nil {
			return Test{}, err
		}
		if strings.Count(first, "(") > strings.Count(first, ")") {
			text = strings.Replace(text, "\n}\n```", "\n});\n```", 1)
		}
		return readTest(order.Path, text, order.Read, assertions)
	})
}

// review asks once for all the criteria. A tiny model cannot quote, so its "no" is unusable.
func (t tinyForm) review(ctx context.Context, seat Seat, brief Brief, ids []string, changed change) ([]evidence.Opinion, error) {
	const mostShown = 600
	reviewer := t.roles[Reviewer]
	q := question{
		role: reviewer, replyTokens: 16, schema: object(required(met, boolean)).raw(),
		parts: []part{fixed(tiny.Gist(brief.Contract.Slice(ids))), changed.part(mostShown), tinyPart(reviewer, brief, brief.Contract.Title, "")},
	}
	return ask(ctx, seat, q, func(answer llm.Reply) ([]evidence.Opinion, error) {
		verdict, err := reply.JSON[struct{ Met bool }](answer.Text)
		if err != nil {
			return nil, err
		}
		if !verdict.Met {
			return nil, errors.New("it objects without quoting a line")
		}
		return each(ids, func(id string) evidence.Opinion { return evidence.Opinion{Criterion: id, Met: true} }), nil
	})
}

// document has one sentence finished, in the spec's words.
func (t tinyForm) document(ctx context.Context, seat Seat, job docsJob) ([]patch.File, error) {
	documenter, gist := t.roles[Documenter], tiny.Gist(job.brief.Contract)
	name := append(signatureNames(planSignatures(job.brief.Plan)), job.brief.Contract.Title)[0]
	q := question{
		role: documenter, replyTokens: 24, prefill: span(name) + " returns", stop: []string{"\n", ". "},
		parts: []part{fixed(gist), tinyPart(documenter, job.brief, name, "")},
	}
	return ask(ctx, seat, q, func(answer llm.Reply) ([]patch.File, error) {
		text := answer.Text
		if answer.Capped {
			return nil, errHalfWay
		} else if seat.Model.Continues {
			text = q.prefill + strings.TrimRight(text, ". \n") + "."
		}
		if text = plainProse(text); tiny.Strays(text, job.known.code+" returns "+gist) {
			return nil, errors.New("it says what the spec does not")
		}
		return job.section(text), job.known.check(text)
	})
}
