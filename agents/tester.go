package agents

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"assay/agents/llm"
	"assay/agents/reply"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
)

// TestOrder asks for the test of one criterion.
type TestOrder struct {
	Criterion specs.Criterion
	// Path and Name are the test's. Header is its file's package and imports,
	// and Opening its first line.
	Path, Name, Header, Opening string
	// Previous is an earlier test, and Problem why it is to be written again.
	Previous, Problem string
}

const (
	mostOutline = 6000
	// tinyAssertions makes it unlikely that wrong code agrees with a tiny model's whole test.
	tinyAssertions = 3
)

// WriteTest returns a file with one test. The tester is shown signatures, and
// never the body of a function.
func (t *Team) WriteTest(ctx context.Context, seat Seat, brief Brief, order TestOrder) (patch.File, error) {
	tester := t.roles[Tester]
	if !tester.grant.writes(order.Path) {
		return patch.File{}, fmt.Errorf("%w from the tester: its grant does not cover %s", ErrUnusable, order.Path)
	}
	if isTiny(seat.Model) {
		return t.writeTinyTest(ctx, seat, brief, order)
	}
	language := string(lang.LanguageOf(order.Path))
	q := question{role: tester, replyTokens: 1500, temperature: 0.2, tries: 3}
	q.parts = append(testerParts(seat, brief),
		fixed("The criterion to test:\n"+criterionText(order.Criterion)),
		fixed("FILE: "+order.Path+" begins:\n"+fence(language, paragraphs(order.Header, order.Opening))))
	if order.Previous != "" {
		q.sample = 1
		q.parts = append(q.parts, part{needs: theTests, most: mostOutline, fill: func(room int) string {
			return "An earlier test, to be written again:\n" + fence(language, clip(order.Previous, room))
		}})
	}
	q.parts = append(q.parts, fixed(titled("Its problem:", clip(order.Problem, 1000))), fixed(tester.instruction()))
	q.complete = reply.Rambles
	return ask(ctx, seat, q, func(answer llm.Reply) (patch.File, error) {
		return readTest(brief, order, answer.Text, 1)
	})
}

// testerParts are the same for every test of a run, so that the server reads them once.
func testerParts(seat Seat, brief Brief) []part {
	files := sources(brief.Plan.Files())
	return []part{
		contractPart(brief.Contract, seat.Model),
		{needs: theSignatures, most: mostOutline, fill: func(room int) string {
			return clip(bullets("Already declared:", outlines(brief, files)), room)
		}},
		relatedPart(brief, files),
		{needs: theSignatures, text: bullets("The code will have these signatures:", signatureLines(planSignatures(brief.Plan)))},
		fixed(projectLine(brief) + " " + moduleLine(brief)),
	}
}

// outlines lists what the files export beside the plan's signatures, with no function's body.
func outlines(brief Brief, files []string) []string {
	var lines []string
	for _, file := range files {
		text := brief.read(file)
		for _, decl := range declarations(brief, file) {
			switch {
			case !decl.Exported || planned(brief.Plan, decl.Name):
			case decl.Kind == lang.Value:
				lines = append(lines, file+": "+decl.Name)
			case decl.Kind == lang.Type && lang.LanguageOf(file) == lang.Go:
				lines = append(lines, file+": "+text[decl.Span.Start:decl.Span.End])
			default:
				lines = append(lines, file+": "+strings.TrimSpace(decl.Signature))
			}
		}
	}
	return lines
}

func (t *Team) writeTinyTest(ctx context.Context, seat Seat, brief Brief, order TestOrder) (patch.File, error) {
	tester := t.roles[Tester]
	name := brief.Contract.Title
	if signatures := planSignatures(brief.Plan); len(signatures) > 0 && tester.grant.reads(theSignatures) {
		name = cmp.Or(signatures[0].Text, signatures[0].Name)
	}
	first := strings.TrimRight(order.Opening, "\n")
	begin := continuation{language: lang.LanguageOf(order.Path), begun: first, first: first, continues: seat.Model.Continues}
	q := question{role: tester, replyTokens: 80, temperature: 0.2, parts: []part{tinyPart(tester, brief, name, order.Criterion.Text)}}
	if order.Previous != "" {
		q.sample, q.temperature = 1, 0.7
	}
	return ask(ctx, seat, begin.shape(q), func(answer llm.Reply) (patch.File, error) {
		text, err := begin.text(answer)
		if err != nil {
			return patch.File{}, err
		}
		if begin.language != lang.Go && begin.language != lang.Python {
			text = strings.Replace(text, "\n}\n```", "\n});\n```", 1)
		}
		return readTest(brief, order, text, tinyAssertions)
	})
}
