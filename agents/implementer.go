package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/reply"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
)

// Order asks for one candidate for a step.
type Order struct {
	Step specs.Step
	// Candidate counts from zero, and on across rounds.
	Candidate int
	// Fixes are the faults of the last attempt, and Hint is a person's advice.
	Fixes []string
	Hint  string
}

const (
	mostFixes = 4000
	// largeText is the size from which a file that is not code is better changed in part.
	largeText = 1500
)

// Implement makes one call and returns the files that its reply would change,
// with the step's deletions. The error wraps ErrCannot if the model declines.
func (t *Team) Implement(ctx context.Context, seat Seat, brief Brief, order Order) ([]patch.File, error) {
	for _, file := range slices.Concat(order.Step.Files, order.Step.Delete) {
		if !t.roles[Implementer].grant.writes(file) {
			return nil, fmt.Errorf("%w: its grant in %s does not cover %s", ErrCannot, overridesDir, file)
		}
	}
	var deletions []patch.File
	for _, file := range order.Step.Delete {
		if slices.Contains(brief.Paths, file) {
			deletions = append(deletions, patch.File{Path: file, Delete: true})
		}
	}
	if len(order.Step.Files) == 0 {
		return deletions, nil
	}
	write := t.implementStep
	if _, single := soleFunction(brief, order.Step); single && isTiny(seat.Model) {
		write = t.implementTiny
	}
	files, err := write(ctx, seat, brief, order)
	if err != nil {
		return nil, err
	}
	return append(files, deletions...), nil
}

func (t *Team) implementStep(ctx context.Context, seat Seat, brief Brief, order Order) ([]patch.File, error) {
	targets := targetsOf(brief, order.Step)
	q := t.implementQuestion(seat, brief, order)
	q.complete = func(text string) bool { return reply.Finished(text, targets) }
	return ask(ctx, seat, q, func(answer llm.Reply) ([]patch.File, error) {
		change := reply.ReadChange(answer.Text, targets)
		switch {
		case change.Cannot != "":
			return nil, fmt.Errorf("%w: %s", ErrCannot, change.Cannot)
		case change.Unclosed && answer.Capped:
			return nil, errors.New("the code stops half way")
		case len(change.Edits) == 0 && len(change.Remove) == 0:
			return nil, fmt.Errorf("it holds no new code for %s", strings.Join(order.Step.Files, ", "))
		}
		return applyChange(brief, order.Step, change, isTiny(seat.Model))
	})
}

func targetsOf(brief Brief, step specs.Step) []reply.Target {
	return each(step.Files, func(file string) reply.Target {
		target := reply.Target{Path: file, Current: brief.read(file)}
		for _, s := range step.Signatures {
			if s.File == file {
				target.Names = append(target.Names, s.Name)
			}
		}
		return target
	})
}

func (t *Team) implementQuestion(seat Seat, brief Brief, order Order) question {
	implementer, step := t.roles[Implementer], order.Step
	slice := brief.Contract.Slice(step.Criteria)
	names := slices.Concat(signatureNames(step.Signatures), terms(slice))
	fixes := "An earlier attempt had these faults. Avoid them:"
	if BudgetFor(seat.Model).Repairs {
		fixes = "Fix these faults, and change nothing else:"
	}
	q := question{
		role: implementer, replyTokens: 2048 + 1024*len(step.Files), temperature: 0.7, sample: order.Candidate,
		parts: []part{
			contractPart(slice, seat.Model),
			{needs: theGuidance, most: mostGuidance, rank: 1, fill: func(room int) string { return t.guidance.render(step.Files, room) }},
			{needs: theCode, most: mostCode, fill: func(room int) string { return showFiles(brief, step.Files, names, room) }},
			namedTestsPart(brief, slice.Criteria),
			relatedPart(brief, step.Files),
			fixed(stepText(brief, step)),
			fixed(clip(bullets(fixes, order.Fixes), min(mostFixes, window(seat.Model)/2))),
			fixed(titled("A hint from the user:", order.Hint)),
			fixed(implementer.instruction(editForms(brief, step)...)),
		},
	}
	if order.Candidate == 0 {
		q.temperature = 0.2
	}
	if isTiny(seat.Model) {
		q.replyTokens = 400
	}
	return q
}

func stepText(brief Brief, step specs.Step) string {
	files := each(step.Files, func(file string) string {
		if slices.Contains(brief.Paths, file) {
			return file
		}
		return file + " (new)"
	})
	lines := []string{"Task: " + step.Title, "Write only: " + strings.Join(files, ", ")}
	if len(step.Delete) > 0 {
		lines = append(lines, "Deleted for you: "+strings.Join(step.Delete, ", "))
	}
	if len(sources(brief.Paths)) > 1 || slices.ContainsFunc(step.Files, func(file string) bool { return brief.read(file) == "" }) {
		lines = append(lines, moduleLine(brief))
	}
	if at := slices.IndexFunc(brief.Plan.Steps, func(s specs.Step) bool { return s.ID == step.ID }); at >= 0 {
		lines = append(lines, bullets("Left to later steps:", each(brief.Plan.Steps[at+1:], func(s specs.Step) string { return s.Title })))
	}
	return strings.Join(distinct(append(lines, bullets("Signatures:", signatureLines(step.Signatures)))), "\n")
}

// editForms are the parts of the instruction that this step has a use for.
func editForms(brief Brief, step specs.Step) []section {
	var forms []section
	names := signatureNames(step.Signatures)
	if slices.ContainsFunc(step.Files, func(file string) bool {
		return slices.ContainsFunc(declarations(brief, file), func(d lang.Decl) bool { return !slices.Contains(names, d.Name) })
	}) {
		forms = append(forms, removeSection)
	}
	if slices.ContainsFunc(step.Files, func(file string) bool { return lang.LanguageOf(file) == "" && len(brief.read(file)) > largeText }) {
		forms = append(forms, replaceSection)
	}
	if slices.ContainsFunc(step.Files, lang.IsTest) {
		forms = append(forms, testsSection)
	}
	return forms
}
