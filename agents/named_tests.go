package agents

import (
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/specs"
)

const mostNamedTests = 4000

// namedTestsPart shows the existing tests that criteria name in their commands.
// Where a criterion has no example, they alone say what the code must look like.
func namedTestsPart(brief Brief, criteria []specs.Criterion) part {
	var commands string
	for _, k := range criteria {
		if len(k.Examples) == 0 && k.Command != "" {
			commands += k.Command + "\n"
		}
	}
	var pieces []piece
	for _, file := range brief.Paths {
		if commands != "" && lang.IsTest(file) {
			pieces = append(pieces, namedTests(file, brief.read(file), commands)...)
		}
	}
	return part{needs: theTests, most: mostNamedTests, rank: 2, fill: func(room int) string {
		return titled("Existing tests that must pass:", pack(pieces, room))
	}}
}

func namedTests(file, source, commands string) []piece {
	words := identifier().FindAllString(commands, -1)
	wholeFile := slices.Contains(strings.Fields(commands), file)
	mentioned := func(word string) bool {
		return len(word) > len("tests") && strings.HasPrefix(strings.ToLower(word), "test") && strings.Contains(source, word)
	}
	if !wholeFile && !slices.ContainsFunc(words, mentioned) {
		return nil
	}
	outline, err := lang.Parse(file, []byte(source))
	if err != nil {
		return nil
	}
	var pieces []piece
	for _, test := range outline.Tests {
		if wholeFile || slices.Contains(words, lang.ShortName(test.Name)) {
			pieces = append(pieces, piece{test.Name, file + "\n" + fence(string(outline.Language), source[strings.LastIndexByte(source[:test.Span.Start], '\n')+1:test.Span.End])})
		}
	}
	return pieces
}
