package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"assay/agents/llm"
	"assay/agents/reply"
	"assay/agents/repomap"
	"assay/specs"
)

const (
	mostSteps = 12
	// likelyFiles is how many files the planner reads when the spec names none.
	likelyFiles  = 3
	mostPlanCode = 9000
	deferred     = "deferred"
	foundation   = "foundation"
)

type planReply struct {
	Steps []specs.Step `json:"steps"`
	// Criteria holds a step's number, deferred or foundation for each ID.
	Criteria map[string]json.RawMessage `json:"criteria"`
}

// Plan asks for a plan, and again with the problems while lint finds any.
func (t *Team) Plan(ctx context.Context, seat Seat, brief Brief, lint func(specs.Plan) []string) (specs.Plan, error) {
	accept := func(plan specs.Plan) (specs.Plan, error) {
		problems := slices.Concat(placeSignatures(&plan, brief), lint(plan))
		if len(problems) > 0 {
			return specs.Plan{}, errors.New(strings.Join(problems, "\n"))
		}
		return plan, nil
	}
	if isTiny(seat.Model) {
		return t.planTiny(ctx, seat, brief, accept)
	}
	return ask(ctx, seat, t.planQuestion(seat, brief), func(answer llm.Reply) (specs.Plan, error) {
		drafted, err := reply.JSON[planReply](answer.Text)
		if err != nil {
			return specs.Plan{}, err
		}
		plan, err := drafted.plan(buildable(brief.Contract))
		if err != nil {
			return specs.Plan{}, err
		}
		return accept(plan)
	})
}

func (t *Team) planQuestion(seat Seat, brief Brief) question {
	planner, c := t.roles[Planner], brief.Contract
	criteria, wanted := buildable(c), terms(c)
	var more []section
	if slices.ContainsFunc(criteria, func(k specs.Criterion) bool { return k.Priority != specs.Must }) {
		more = append(more, optionalSection)
	}
	files := c.Files
	if len(files) == 0 {
		ranked := sources(repomap.Map(brief.Tree, brief.Paths, wanted, mostMap).Files)
		files = ranked[:min(len(ranked), likelyFiles)]
	}
	return question{
		role: planner, schema: planSchema(criteria).raw(), replyTokens: 1500 + 12*len(criteria), temperature: 0.1, tries: 3,
		parts: []part{
			contractPart(c, seat.Model),
			{needs: theCode, most: mostPlanCode, rank: 1, fill: func(room int) string { return showFiles(brief, files, wanted, room) }},
			namedTestsPart(brief, criteria),
			{needs: theMap, most: mostMap, fill: func(room int) string {
				return titled("The project:", repomap.Map(brief.Tree, brief.Paths, wanted, max(room, 1)).Text)
			}},
			fixed(projectLine(brief)),
			fixed(planner.instruction(more...)),
		},
	}
}

func planSchema(criteria []specs.Criterion) schema {
	signature := object(required("file", anyText), required("name", anyText), required("text", anyText))
	step := object(required("title", anyText), required("files", array(anyText, 0, 20)),
		required("delete", array(anyText, 0, 20)), required("signatures", array(signature, 0, 30)))
	places := each(criteria, func(k specs.Criterion) property {
		if k.Priority == specs.Must {
			return required(k.ID, integer(1, mostSteps))
		}
		return required(k.ID, either(integer(1, mostSteps), enum(deferred, foundation)))
	})
	return object(required("steps", array(step, 1, mostSteps)), required("criteria", object(places...)))
}

func (r planReply) plan(criteria []specs.Criterion) (specs.Plan, error) {
	plan := specs.Plan{Steps: each(r.Steps, tidyStep)}
	var problems []error
	for _, k := range criteria {
		place := strings.Trim(string(r.Criteria[k.ID]), `"`)
		switch number, _ := strconv.Atoi(place); {
		case place == deferred:
			plan.Deferred = append(plan.Deferred, k.ID)
		case place == foundation:
			plan.Foundation = append(plan.Foundation, k.ID)
		case number >= 1 && number <= len(plan.Steps):
			plan.Steps[number-1].Criteria = append(plan.Steps[number-1].Criteria, k.ID)
		default:
			problems = append(problems, fmt.Errorf(`"criteria" must give %s a step number from 1 to %d`, k.ID, len(plan.Steps)))
		}
	}
	plan.Steps = settleSteps(plan.Steps)
	return plan, errors.Join(problems...)
}

// tidyStep keeps of a model's step only what it was asked for, in the form that code uses.
func tidyStep(s specs.Step) specs.Step {
	step := specs.Step{Title: strings.Join(strings.Fields(s.Title), " "), Files: each(s.Files, cleanPath), Delete: distinct(each(s.Delete, cleanPath))}
	for _, signature := range s.Signatures {
		name := strings.NewReplacer("(", "", ")", "", "*", "").Replace(strings.TrimSpace(signature.Name))
		if name != "" {
			step.Signatures = append(step.Signatures, specs.Signature{File: cleanPath(signature.File), Name: name, Text: strings.TrimSpace(signature.Text)})
		}
	}
	step.Files = slices.DeleteFunc(distinct(step.Files), func(file string) bool { return slices.Contains(step.Delete, file) })
	return step
}

func cleanPath(file string) string {
	if file = strings.TrimSpace(file); file == "" {
		return ""
	}
	return path.Clean(file)
}

// settleSteps numbers the steps and ties each to a criterion. Groundwork takes
// the criteria of the step that it prepares, and closing steps with none join
// the one before.
func settleSteps(steps []specs.Step) []specs.Step {
	for last := len(steps) - 1; last > 0 && len(steps[last].Criteria) == 0; last-- {
		into, from := &steps[last-1], steps[last]
		into.Title += "; " + from.Title
		into.Files = distinct(slices.Concat(into.Files, from.Files))
		into.Delete = distinct(slices.Concat(into.Delete, from.Delete))
		into.Signatures = slices.Concat(into.Signatures, from.Signatures)
		steps = steps[:last]
	}
	for i := len(steps) - 1; i >= 0; i-- {
		steps[i].ID = fmt.Sprintf("S%d", i+1)
		steps[i].Title = cmp.Or(steps[i].Title, "Change "+strings.Join(steps[i].Files, ", "))
		if len(steps[i].Criteria) == 0 && i+1 < len(steps) {
			steps[i].Criteria = slices.Clone(steps[i+1].Criteria)
		}
	}
	return steps
}
