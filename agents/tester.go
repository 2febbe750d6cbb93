package agents

import (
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

// Test is one test, with the imports and helpers that it needs.
type Test struct{ Name, Source string }

// TestReader makes a test of a reply's code, or says why it cannot.
type TestReader func(code string, leastAssertions int) (Test, error)

// TestOrder asks for the test of one criterion.
type TestOrder struct {
	Criterion specs.Criterion
	// Path is the test's file, Header its package and imports, and Opening the test's first lines.
	Path, Header, Opening string
	// Unnamed is Opening with a name for the tester to replace, unless the spec gives the name.
	Unnamed string
	// Places are the code that the criterion is about.
	Places []locate.Place
	// Nearest is the existing test that is most like it, with its imports and fixtures.
	Nearest string
	// Others are the next nearest, the best first.
	Others []locate.Place
	// Shared are the helpers that the tests written before it, for the same file, have declared.
	Shared string
	// Support is the file that the runner loads before each test of the folder.
	Support string
	// Previous is an earlier test, and Problem why it is to be written again.
	Previous, Problem string
	// Whole asks for the whole file, of which Previous is then the text so far.
	Whole bool
	Read  TestReader
}

// UpdateOrder asks for an old test as it must be for the contract's behaviour.
type UpdateOrder struct {
	// Fragment is the test, with its imports and fixtures.
	Path, Name, Fragment string
	Read                 TestReader
}

const (
	mostSignatures    = 2400
	mostDocumentation = 480
	mostNearestTest   = 2000
	mostEarlierTest   = 4000
	mostTestProblem   = 1200
)

// WriteTest has the tester write one test. It is shown signatures and their
// documentation, and never the body of a function.
func (t *Team) WriteTest(ctx context.Context, seat Seat, brief Brief, order TestOrder) (Test, error) {
	if !t.roles[Tester].grant.writes(order.Path) {
		return Test{}, fmt.Errorf("%w from the tester: its grant does not cover %s", ErrUnusable, order.Path)
	}
	if order.Whole {
		return t.writeTestFile(ctx, seat, brief, order)
	}
	return t.formFor(seat.Model).writeTest(ctx, seat, brief, order)
}

func (t *Team) writeTestFile(ctx context.Context, seat Seat, brief Brief, order TestOrder) (Test, error) {
	tester := t.roles[Tester]
	q := question{role: tester, replyTokens: 1500 + llm.EstimateTokens(order.Previous)*3/2, temperature: 0.2, tries: 3, parts: testerParts(seat, brief, nil)}
	if order.Nearest != "" {
		q.parts = append(q.parts, part{needs: theTests, text: "An existing test file:\n" + fence("", clip(order.Nearest, mostNearestTest))})
	}
	if order.Previous != "" {
		q.parts = append(q.parts, part{needs: theTests, text: "The file so far:\n" + fence("", order.Previous)})
	}
	q.parts = append(q.parts, passagesOn(order.Criterion, brief.Contract, seat.Model), fixed("The criterion to test:\n"+criterionText(order.Criterion)),
		fixed("The test goes into "+order.Path+", and is run by "+span(order.Criterion.Command)+"."),
		fixed(titled("The problem of your earlier test:", clip(order.Problem, mostTestProblem))), fixed(tester.sectionsText([]section{promptSection, fileSection})))
	return ask(ctx, seat, q, func(answer llm.Reply) (Test, error) { return readTest(order.Path, answer.Text, order.Read, 1) })
}

func (t fullForm) writeTest(ctx context.Context, seat Seat, brief Brief, order TestOrder) (Test, error) {
	if isLed(seat.Model) {
		return t.writeShortTest(ctx, seat, brief, order)
	}
	tester, language := t.roles[Tester], string(lang.LanguageOf(order.Path))
	shown := func(title, code string, most int) part {
		return part{needs: theTests, most: most, rank: 1, fill: func(room int) string {
			if code == "" {
				return ""
			}
			return title + "\n" + fence(language, clip(code, room))
		}}
	}
	q := question{role: tester, replyTokens: 1500, temperature: 0.2, tries: 3, complete: hasWholeTest(order.Path, order.Read)}
	q.parts = append(testerParts(seat, brief, order.Places),
		shown("The nearest existing test, as a model. Its helpers are there to use if it is in the same file:", order.Nearest, mostNearestTest),
		shown("The runner loads this before the test:", order.Support, mostNearestTest),
		usagePart(seat.Model, brief, order),
		shown("The file has this from your other tests. Agree with it, use its helpers as they are, and do not repeat it:", order.Shared, mostEarlierTest),
		passagesOn(order.Criterion, brief.Contract, seat.Model),
		fixed("The criterion to test:\n"+criterionText(order.Criterion)),
		fixed("The test goes into "+order.Path+", and begins:\n"+fence(language, paragraphs(order.Header, order.Unnamed))),
		shown("Your earlier test, to be written again:", order.Previous, mostEarlierTest),
		fixed(titled("Its problem:", clip(order.Problem, mostTestProblem))), fixed(tester.instruction()))
	if lang.TraitsOf(order.Path).FolderIsPackage {
		q.parts = append(q.parts, fixed(`A top-level helper needs "Test" inside its name, as in newTestServer.`))
	}
	if order.Previous != "" {
		q.sample = 1
	}
	return ask(ctx, seat, q, func(answer llm.Reply) (Test, error) { return readTest(order.Path, answer.Text, order.Read, 1) })
}

// writeShortTest begins a weak model's test for it. Shown a long test, or its own earlier one, it would only copy that.
func (t *Team) writeShortTest(ctx context.Context, seat Seat, brief Brief, order TestOrder) (Test, error) {
	const mostShown, mostTokens = 700, 300
	tester, language := t.roles[Tester], string(lang.LanguageOf(order.Path))
	q := question{role: tester, replyTokens: mostTokens, temperature: 0.2, tries: 2, stop: []string{"\n```"}}
	q.prefill = "```" + language + "\n" + paragraphs(order.Header, order.Opening) + "\n"
	if order.Previous != "" {
		q.sample, q.temperature = 1, 0.7
	}
	example := ""
	if order.Nearest != "" {
		example = "An existing test:\n" + fence(language, clip(order.Nearest, mostShown/2))
	} else if order.Support != "" {
		example = "The runner loads this before the test:\n" + fence(language, clip(order.Support, mostShown))
	}
	q.parts = testerParts(seat, brief, order.Places)
	q.parts[len(q.parts)-1].most = mostShown
	q.parts = append(q.parts,
		part{needs: theTests, text: example}, passagesOn(order.Criterion, brief.Contract, seat.Model),
		fixed(titled("Avoid this mistake:", clipMiddle(order.Problem, mostShown/2))),
		fixed("The criterion to test:\n"+criterionText(order.Criterion)), fixed(tester.sections[promptSection]))
	return ask(ctx, seat, q, func(answer llm.Reply) (Test, error) {
		return readTest(order.Path, q.prefill+answer.Text+"\n```", order.Read, 1)
	})
}

// usagePart shows a strong model more of how the code is used: other tests, and a page of the docs.
func usagePart(m llm.Model, brief Brief, order TestOrder) part {
	const mostOthers = 3
	return part{needs: theTests, most: share(m, 8), rank: 2, fill: func(room int) string {
		if !BudgetFor(m).Strong {
			return ""
		}
		names := each(order.Places, func(p locate.Place) string { return p.Name })
		places := slices.Concat(order.Others[:min(len(order.Others), mostOthers)], brief.Index.Docs(names[:min(len(names), 1)], brief.Contract.Title+"\n"+order.Criterion.Text, 1))
		return titled("Other tests and docs, which may show how to reach this behaviour:", paragraphs(each(places, func(p locate.Place) string {
			return showPlace(brief, p, room/len(places))
		})...))
	}}
}

// UpdateTest has the tester rewrite an old test that was released to it.
func (t *Team) UpdateTest(ctx context.Context, seat Seat, brief Brief, order UpdateOrder) (Test, error) {
	tester := t.roles[Tester]
	if !tester.grant.writes(order.Path) || !tester.grant.reads(theTests) {
		return Test{}, fmt.Errorf("%w from the tester: its grant does not cover %s", ErrUnusable, order.Path)
	}
	q := question{role: tester, replyTokens: 600 + llm.EstimateTokens(order.Fragment)*2, temperature: 0.2, tries: 3, complete: hasWholeTest(order.Path, order.Read)}
	q.parts = append(testerParts(seat, brief, nil),
		fixed("The test "+span(order.Name)+" in "+order.Path+":\n"+fence(string(lang.LanguageOf(order.Path)), order.Fragment)),
		fixed(tester.sections[updateSection]))
	closing := ""
	if isLed(seat.Model) {
		q.prefill, q.stop, closing = "```"+string(lang.LanguageOf(order.Path))+"\n", []string{"\n```"}, "\n```"
	}
	return ask(ctx, seat, q, func(answer llm.Reply) (Test, error) {
		return readTest(order.Path, q.prefill+answer.Text+closing, order.Read, 1)
	})
}

// readTest takes the last block of a reply that makes a test. Its error is that of the longest.
func readTest(path, text string, read TestReader, leastAssertions int) (Test, error) {
	problem, longest := errors.New("it holds no test"), 0
	for _, code := range slices.Backward(reply.Code(text, path)) {
		test, err := read(code, leastAssertions)
		if err == nil {
			return test, nil
		}
		if len(code) > longest {
			problem, longest = err, len(code)
		}
	}
	return Test{}, problem
}

// hasWholeTest ends a reply at the fence that closes a usable test, since what follows is only talk.
// After prose it does not: that may be thinking which no tag opened, and the test a draft.
func hasWholeTest(path string, read TestReader) func(string) bool {
	return func(text string) bool {
		if !strings.HasPrefix(text, "```") || !strings.HasSuffix(text, "\n```\n") || strings.Count(text, "```")%2 == 1 {
			return false
		}
		_, err := readTest(path, text, read, 1)
		return err == nil
	}
}

// testerParts begin with what is the same for every test of a run, so that the server reads that once.
func testerParts(seat Seat, brief Brief, places []locate.Place) []part {
	return []part{
		contractPart(brief.Contract, seat.Model),
		fixed(projectLine(brief)),
		{needs: theSignatures, text: bullets("The code will have these signatures:", signatureLines(planSignatures(brief.Plan)))},
		{needs: theSignatures, most: mostSignatures, fill: func(room int) string {
			return titled("Already declared:", clip(strings.Join(declarationsShown(brief, places), "\n"), room))
		}},
	}
}

// declarationsShown has the signature and documentation of each place, in their order, then the
// signatures of what else the planned files export. It has no function's body.
func declarationsShown(brief Brief, places []locate.Place) []string {
	documented, others := make([]string, len(places)), []string(nil)
	for _, file := range distinct(slices.Concat(each(places, func(p locate.Place) string { return p.File }), brief.Plan.Files())) {
		text := brief.read(file)
		outline, err := lang.Parse(file, []byte(text))
		if err != nil || !lang.IsSource(file) {
			continue
		}
		for _, d := range outline.Decls {
			rank := slices.IndexFunc(places, func(p locate.Place) bool { return p.File == file && p.Name == d.Name })
			switch {
			case d.Name == "":
			case rank >= 0:
				shown := strings.TrimSpace(file+" "+strings.TrimSuffix(strings.TrimSuffix(d.Name, d.ShortName()), ".")) + ": " + signatureOf(file, text, d) + documentationOf(text, d)
				documented[rank] = strings.TrimSpace(documented[rank] + "\n" + shown)
			case d.Exported && slices.Contains(brief.Plan.Files(), file):
				others = append(others, file+": "+signatureOf(file, text, d))
			}
		}
	}
	documented = slices.DeleteFunc(documented, func(shown string) bool { return shown == "" })
	const mostOthers = 12
	if len(others) > mostOthers {
		// A sample of a large file would say little, and the nearest test shows how it is used.
		return documented
	}
	return append(documented, others...)
}

func signatureOf(file, text string, d lang.Decl) string {
	switch {
	case d.Kind == lang.Value:
		return d.Name
	case d.Kind == lang.Type && lang.TraitsOf(file).FolderIsPackage:
		return clip(text[d.Code:d.Span.End], mostDocumentation)
	}
	return clip(strings.Join(strings.Fields(d.Signature), " "), mostDocumentation)
}

func documentationOf(text string, d lang.Decl) string {
	words := strings.Fields(text[d.Span.Start:d.Code] + text[d.Docstring.Start:d.Docstring.End])
	words = slices.DeleteFunc(words, func(word string) bool { return strings.Trim(word, `/*#"`) == "" })
	if len(words) == 0 {
		return ""
	}
	documentation := strings.Trim(strings.Join(words, " "), `"`)
	return "\n  " + strings.ToValidUTF8(documentation[:min(len(documentation), mostDocumentation)], "")
}
