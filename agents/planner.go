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
	"assay/pipeline/lang"
	"assay/specs"
)

const (
	mostSteps = 12
	// mostChosen bounds the places that a weak model picks, since it would fill any list.
	mostChosen, mostOffered = 2, 6
)

// Plan asks for a plan. Code mends what it can, and asks again with what is left.
// frozen says which files no plan may give the implementer.
func (t *Team) Plan(ctx context.Context, seat Seat, brief Brief, frozen func(file string) bool) (specs.Plan, error) {
	return t.formFor(seat.Model).plan(ctx, seat, brief, frozen)
}

func (t fullForm) plan(ctx context.Context, seat Seat, brief Brief, frozen func(string) bool) (specs.Plan, error) {
	places := offeredPlaces(brief, frozen)
	q := t.planQuestion(seat, brief, places)
	chooses := !BudgetFor(seat.Model).Strong && len(places) > 0 && needsNoLayout(brief)
	if chooses {
		places = places[:min(len(places), mostOffered)]
		q = t.choiceQuestion(seat, brief, places)
	}
	return ask(ctx, seat, q, func(answer llm.Reply) (specs.Plan, error) {
		drafted, err := reply.JSON[planReply](answer.Text)
		if err != nil {
			return specs.Plan{}, err
		}
		plan, err := drafted.plan(brief.Contract, places)
		if err != nil {
			return specs.Plan{}, err
		}
		if chooses && len(plan.Steps) == 1 {
			houseSignatures(&plan.Steps[0], brief)
		}
		return completePlan(plan, brief, frozen)
	})
}

// PlanByCode makes a plan of one step with no model: from the files that the spec names, or else the best place.
func PlanByCode(brief Brief, frozen func(file string) bool) (specs.Plan, error) {
	step := specs.Step{Title: brief.Contract.Title, Files: brief.Contract.Files, Criteria: each(buildable(brief.Contract), criterionID)}
	if places := offeredPlaces(brief, frozen); len(step.Files) == 0 && len(places) > 0 {
		addPlaces(&step, places[:1])
	}
	houseSignatures(&step, brief)
	return completePlan(specs.Plan{Steps: settleSteps([]specs.Step{step})}, brief, frozen)
}

// houseSignatures gives the spec's signatures a file, where no model is asked to choose one.
func houseSignatures(step *specs.Step, brief Brief) {
	if files := sources(step.Files); len(files) > 1 {
		for _, s := range brief.Contract.Signatures {
			s.File = cmp.Or(home(brief, *step, s), files[0])
			step.Signatures = append(step.Signatures, s)
		}
	}
}

func offeredPlaces(brief Brief, frozen func(string) bool) []locate.Place {
	return slices.DeleteFunc(brief.Index.Rank(queryOf(brief.Contract), mostPlaces), func(p locate.Place) bool { return frozen(p.File) })
}

// needsNoLayout reports whether the project has every file that the spec gives, and every signature but one at most, so that a plan need only say where to work.
func needsNoLayout(brief Brief) bool {
	c := brief.Contract
	return !slices.ContainsFunc(c.Files, func(file string) bool { return !slices.Contains(brief.Paths, file) }) &&
		!slices.ContainsFunc(buildable(c), func(k specs.Criterion) bool { return len(k.Console) > 0 }) &&
		len(undeclared(brief, signatureNames(c.Signatures))) <= 1
}

func undeclared(brief Brief, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return len(brief.Index.Declared(name)) > 0 || len(brief.Index.Called([]string{name + "()"})) > 0
	})
}

// completePlan drops the files that may not be written, adds those that the examples call into, and lints the rest.
func completePlan(plan specs.Plan, brief Brief, frozen func(string) bool) (specs.Plan, error) {
	if plan.Kind == "" || plan.Kind == specs.Feature {
		plan.Kind = specs.KindOf(brief.Contract)
	}
	plan.Tests = slices.DeleteFunc(plan.Tests, func(file string) bool { return !lang.IsTest(file) || !slices.Contains(brief.Paths, file) })
	for i := range plan.Steps {
		step := &plan.Steps[i]
		called := brief.Index.Called(queryOf(brief.Contract.Slice(plan.Due(i))).Calls)
		addPlaces(step, slices.DeleteFunc(called, func(p locate.Place) bool { return frozen(p.File) || slices.Contains(step.Delete, p.File) }))
		if kept := slices.DeleteFunc(slices.Clone(step.Files), frozen); len(kept) > 0 {
			step.Files = kept
		}
	}
	if problems := slices.Concat(placeSignatures(&plan, brief), specs.LintPlan(brief.Contract, plan, frozen)); len(problems) > 0 {
		return specs.Plan{}, errors.New(strings.Join(problems, "\n"))
	}
	return plan, nil
}

func addPlaces(step *specs.Step, places []locate.Place) {
	for _, p := range places {
		if place := (specs.Place{File: p.File, Name: p.Name, Line: p.Line, End: p.End}); !slices.Contains(step.Places, place) {
			step.Places, step.Files = append(step.Places, place), distinct(append(slices.Clip(step.Files), p.File))
		}
	}
}

func (t *Team) planQuestion(seat Seat, brief Brief, places []locate.Place) question {
	planner, m, criteria := t.roles[Planner], seat.Model, buildable(brief.Contract)
	var more []section
	if slices.ContainsFunc(criteria, func(k specs.Criterion) bool { return k.Priority != specs.Must }) {
		more = append(more, optionalSection)
	}
	if len(sources(brief.Paths)) <= 1 && len(places) == 0 {
		more = append(more, newSection)
	}
	return question{
		role: planner, schema: planSchema(criteria, len(places)).raw(), replyTokens: 600 + 60*len(criteria), temperature: 0.1, tries: 3,
		parts: []part{
			contractPart(brief.Contract, m),
			{needs: theMap, most: share(m, 24), rank: 2, fill: func(room int) string {
				return titled("The project:", listFiles(slices.DeleteFunc(slices.Clone(brief.Paths), isTestOrPage), room))
			}},
			{needs: theMap, most: share(m, 24), rank: 2, fill: func(room int) string { return titled("Test files:", listFiles(testFiles(brief, places), room)) }},
			{needs: theCode, most: share(m, 10), rank: 1, fill: func(room int) string {
				text, _, _ := strings.Cut(showPlaces(brief, places, room), notShown)
				return text
			}},
			namedTestsPart(brief, criteria),
			placesPart(places),
			fixed(projectLine(brief)),
			fixed(planner.instruction(more...)),
		},
	}
}

func isTestOrPage(file string) bool {
	return lang.IsTest(file) || lang.IsDoc(file) && strings.Contains(file, "/")
}

// testFiles lists the project's test files or, of many, those that are nearest to the change.
func testFiles(brief Brief, places []locate.Place) []string {
	const most = 40
	files := slices.DeleteFunc(slices.Clone(brief.Paths), func(file string) bool { return !lang.IsTest(file) || lang.LanguageOf(file) == "" })
	if len(files) > most {
		files = distinct(each(brief.Index.Tests(places, wordsOf(brief.Contract), most*most), func(p locate.Place) string { return p.File }))
	}
	return files[:min(len(files), most)]
}

// choiceQuestion has no free text, which a weak model would fill with code.
func (t *Team) choiceQuestion(seat Seat, brief Brief, places []locate.Place) question {
	planner := t.roles[Planner]
	return question{
		role: planner, replyTokens: 48, tries: 2,
		schema: object(required("kind", enum(string(specs.Fix), string(specs.Feature))), required("places", array(ordinal(len(places)), 1, mostChosen))).raw(),
		parts:  []part{contractPart(brief.Contract, seat.Model), placesPart(places), fixed(planner.sections[chooseSection])},
	}
}

func placesPart(places []locate.Place) part {
	lines := make([]string, len(places))
	for i, p := range places {
		lines[i] = fmt.Sprintf("%d. %s: %s", i+1, placeLabel(p), p.Why)
	}
	return part{needs: theMap, text: titled("Places, the likeliest first:", strings.Join(lines, "\n"))}
}

func planSchema(criteria []specs.Criterion, places int) schema {
	const mostFiles, mostSignatures = 20, 30
	signature := object(required("file", anyText), required("name", anyText), required("text", anyText))
	step := object(required("title", anyText), required("places", array(ordinal(max(places, 1)), 0, places)), required("files", array(anyText, 0, mostFiles)),
		optional("delete", array(anyText, 0, mostFiles)), optional("signatures", array(signature, 0, mostSignatures)))
	accounts := each(criteria, func(k specs.Criterion) property {
		if k.Priority == specs.Must {
			return optional(k.ID, ordinal(mostSteps))
		}
		return optional(k.ID, either(ordinal(mostSteps), enum(deferred, foundation)))
	})
	return object(required("kind", enum(string(specs.Fix), string(specs.Feature), string(specs.Refactor))),
		required("steps", array(step, 1, mostSteps)), optional("tests", array(anyText, 0, 3)), optional("criteria", object(accounts...)))
}
