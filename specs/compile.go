package specs

import (
	"cmp"
	"encoding/json"
	"strings"
)

// Compile turns a structured spec into a contract, with no model. It returns
// ErrProse for free prose, and a *LintError for a spec that cannot be used.
func Compile(doc Document, book Rulebook) (Contract, error) {
	lines, err := doc.lines()
	if err != nil {
		return Contract{}, err
	}
	r := reader{doc: doc}
	if err := r.read(lines, book.languages); err != nil {
		return Contract{}, err
	}
	if !r.expectsCriteria {
		return Contract{}, ErrProse
	}
	return r.finish(book)
}

func (r *reader) read(lines []string, languages Languages) error {
	if text := joinLines(lines); text[0] == '{' && json.Valid([]byte(text)) && !strings.Contains(text, `"paths"`) {
		return r.doc.refuse(1, "not-a-spec", "this is JSON data, not a spec: give the document that says what to build")
	}
	matter := cutFrontMatter(lines)
	var err error
	if matter.get(normalisedKey) == "1" {
		r.Format = formatNative
		r.readMarkdown(nest(readBlocks(lines)))
	} else if isGherkin(lines) {
		err = r.readFeature(lines)
	} else if root := nest(readBlocks(lines)); isProductSpec(matter, root) {
		err = r.readProductSpec(matter, root)
	} else {
		r.readMarkdown(root)
	}
	matter = matter.top()
	r.Title = cmp.Or(r.Title, oneLine(matter.get("title")))
	r.Refactor = strings.EqualFold(matter.get("kind"), "refactor")
	r.Language = languages.Named(matter.get("language"))
	return err
}

// finish lints what was read, and works out all that follows from it.
func (r *reader) finish(book Rulebook) (Contract, error) {
	r.Title = cmp.Or(r.Title, r.doc.stem(), "Spec")
	if err := r.dropPlaceholders(); err != nil {
		return Contract{}, err
	}
	c := completed(r.Contract, book.languages)
	c.Assumptions = append(c.Assumptions, book.relevantTo(c)...)
	return c, nil
}

// completed numbers and lints a contract, and fills in what its wording implies.
func completed(c Contract, languages Languages) Contract {
	c = numbered(c)
	c.Files, c.Signatures = findDeclarations(c, languages)
	readRefusals(c.Criteria, c.Signatures)
	if len(c.Signatures) == 0 {
		c.Signatures = placed(calledFunctions(c.Criteria), c.Files, languages)
	}
	linter{&c}.criteria()
	c.Literals, c.Settings = findLiterals(c)
	if c.Language == "" || c.LanguageFrom != fromFrontMatter {
		c.Language, c.LanguageFrom = impliedLanguage(c, languages)
	}
	return c.sealed()
}
