package agents

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/reply"
	"assay/specs"
	"assay/worktree/patch"
)

// Docs is the documentation of a change.
type Docs struct {
	Files []patch.File
	// Fallback says why code wrote the files, or why there are none.
	Fallback string
}

const mostExamples = 8

// Document writes one section of the README: the model's prose, if code can
// accept it, then the examples of the criteria whose IDs are verified.
func (t *Team) Document(ctx context.Context, seat Seat, brief Brief, diff string, verified []string) (Docs, error) {
	page := findReadme(brief)
	if !t.roles[Documenter].grant.writes(page.path) {
		return Docs{Fallback: "the documenter's grant does not cover " + page.path}, nil
	}
	if info, err := fs.Lstat(brief.Tree, page.path); err == nil && !info.Mode().IsRegular() {
		return Docs{Fallback: page.path + " is not a regular file"}, nil
	}
	proved := slices.DeleteFunc(buildable(brief.Contract), func(k specs.Criterion) bool { return !slices.Contains(verified, k.ID) })
	var docs Docs
	prose, err := t.describe(ctx, seat, brief, newFacts(brief, readDiff(diff), proved), page)
	if errors.Is(err, ErrUnusable) {
		prose, docs.Fallback = brief.Contract.Goal, err.Error()
	} else if err != nil {
		return Docs{}, err
	}
	body := paragraphs(prose, examplesText(proved))
	if text := page.with(brief.Contract.Title, body); body != "" && text != page.text {
		docs.Files = []patch.File{{Path: page.path, Text: text}}
	} else if docs.Fallback == "" {
		docs.Fallback = page.path + " says this already"
	}
	return docs, nil
}

func (t *Team) describe(ctx context.Context, seat Seat, brief Brief, known facts, page readme) (string, error) {
	documenter := t.roles[Documenter]
	q := question{role: documenter, replyTokens: 500, temperature: 0.2, tries: 2, parts: []part{
		contractPart(brief.Contract, seat.Model),
		known.changed.part(mostDiff),
		{needs: theDocs, most: mostOutline, rank: 1, fill: func(room int) string {
			return titled("Your text replaces this section; keep its lines that are still true:", clip(page.section(brief.Contract.Title), room))
		}},
		fixed(bullets("Not delivered, so do not describe:", slices.Concat(brief.Plan.Deferred, brief.Plan.Foundation))),
		fixed(documenter.instruction()),
	}}
	if isTiny(seat.Model) {
		name := append(signatureNames(planSignatures(brief.Plan)), brief.Contract.Title)[0]
		q = question{
			role: documenter, replyTokens: 24, prefill: span(name) + " returns", stop: []string{"\n", ". "},
			parts: []part{fixed(gist(brief.Contract)), tinyPart(documenter, brief, name, "")},
		}
	}
	return ask(ctx, seat, q, func(answer llm.Reply) (string, error) {
		if answer.Capped {
			return "", errors.New("the text stops half way")
		}
		text := reply.Answer(answer.Text)
		if q.prefill != "" && seat.Model.Continues {
			text = q.prefill + strings.TrimRight(text, ". \n") + "."
		}
		text = plainProse(text)
		if isTiny(seat.Model) && strays(text, known.code+" returns "+gist(brief.Contract)) {
			return "", errors.New("it says what the spec does not")
		}
		return text, known.check(text)
	})
}

// strays reports whether a text uses more than a few words that its source
// lacks. A tiny model's own words are as often false as true.
func strays(text, source string) bool {
	const shortWord, allowed = 3, 2
	source = strings.ToLower(source)
	own := slices.DeleteFunc(identifier().FindAllString(strings.ToLower(text), -1), func(word string) bool {
		return len(word) <= shortWord || strings.Contains(source, word)
	})
	return len(own) > allowed
}

// plainProse takes off a wrapping fence and a leading heading, and keeps other headings below the section's own.
func plainProse(text string) string {
	text = strings.TrimSpace(text)
	for _, opener := range []string{"```markdown\n", "```md\n"} {
		if inner, ok := strings.CutPrefix(text, opener); ok {
			text = strings.TrimSpace(strings.TrimSuffix(inner, "```"))
		}
	}
	if strings.HasPrefix(text, "#") {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(strings.NewReplacer("\n# ", "\n### ", "\n## ", "\n### ").Replace(text))
}

func examplesText(proved []specs.Criterion) string {
	var calls []string
	var steps []specs.ConsoleStep
	for _, k := range proved {
		calls = append(calls, each(k.Examples, exampleText)...)
		if len(steps) < mostExamples {
			steps = append(steps, k.Console...)
		}
	}
	calls = distinct(calls)
	text := bullets("Examples:\n", calls[:min(len(calls), mostExamples)])
	if len(steps) > 0 {
		text = paragraphs(text, fence("console", transcript(steps)))
	}
	return text
}
