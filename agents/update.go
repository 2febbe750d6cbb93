package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/pipeline/lang"
	"assay/worktree/patch"
)

// UpdateTests rewrites the named tests of a file for the contract's behaviour.
// The rest of the file stays as it is, but for imports.
func (t *Team) UpdateTests(ctx context.Context, seat Seat, brief Brief, path string, names []string) (patch.File, error) {
	tester, source := t.roles[Tester], brief.read(path)
	if !tester.grant.writes(path) || !tester.grant.reads(theTests) {
		return patch.File{}, fmt.Errorf("%w from the tester: its grant does not cover %s", ErrUnusable, path)
	}
	outline, err := lang.Parse(path, []byte(source))
	if err != nil {
		return patch.File{}, fmt.Errorf("%w from the tester: read %s: %w; edit its tests by hand", ErrUnusable, path, err)
	}
	old := slices.DeleteFunc(slices.Clone(outline.Tests), func(test lang.Test) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return sameTest(test.Name, name) })
	})
	if len(old) == 0 {
		return patch.File{}, fmt.Errorf("%w from the tester: %s has no test named %s", ErrUnusable, path, strings.Join(names, " or "))
	}
	shown := each(old, func(test lang.Test) string { return testSource(source, test) })
	q := question{role: tester, replyTokens: 600 + llm.EstimateTokens(strings.Join(shown, "\n"))*2, temperature: 0.2, tries: 3}
	q.parts = append(testerParts(seat, brief),
		part{most: mostOutline, rank: 1, fill: func(room int) string { return showFiles(brief, []string{path}, nil, room) }},
		fixed("The tests to rewrite:\n"+fence(string(outline.Language), strings.Join(shown, "\n\n"))),
		fixed(tester.sections[updateSection]))
	return ask(ctx, seat, q, func(answer llm.Reply) (patch.File, error) {
		return replaceTests(brief, path, old, answer.Text)
	})
}

// replaceTests splices a reply's tests over the old ones of the same names.
func replaceTests(brief Brief, file string, old []lang.Test, text string) (patch.File, error) {
	code, err := findTests(file, text)
	if err != nil {
		return patch.File{}, err
	}
	before := brief.read(file)
	source := before
	for _, test := range slices.Backward(old) {
		at := slices.IndexFunc(code.Tests, func(t lang.Test) bool { return sameTest(t.Name, test.Name) })
		if at < 0 {
			return patch.File{}, fmt.Errorf("it lacks the test %s", test.Name)
		}
		written := testSource(code.source, code.Tests[at])
		if !assertion().MatchString(written) && assertion().MatchString(testSource(before, test)) {
			return patch.File{}, fmt.Errorf("%s asserts nothing", test.Name)
		}
		start, indent := margin(source, test.Span.Start)
		written = indent + strings.ReplaceAll(written, "\n", "\n"+indent)
		source = source[:start] + strings.ReplaceAll(written, "\n"+indent+"\n", "\n\n") + source[test.Span.End:]
	}
	if source == before {
		return patch.File{}, errors.New("it changes nothing")
	}
	if source, err = code.addImports(file, source); err != nil {
		return patch.File{}, err
	}
	return settleTest(brief, file, source)
}

// testSource is a test's text, moved to the margin.
func testSource(source string, test lang.Test) string {
	start, _ := margin(source, test.Span.Start)
	return dedent(source[start:test.Span.End])
}

// margin gives the start and the indent of the line on which code begins, if only its indent precedes it.
func margin(source string, at int) (start int, indent string) {
	start = strings.LastIndexByte(source[:at], '\n') + 1
	if strings.TrimSpace(source[start:at]) != "" {
		return at, ""
	}
	line := source[start:]
	return start, line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func dedent(code string) string {
	_, indent := margin(code, 0)
	return strings.ReplaceAll("\n"+code, "\n"+indent, "\n")[1:]
}
