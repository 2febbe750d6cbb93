package specs

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Amend adds a request, word for word, as a new criterion under the next ID.
func (c Contract) Amend(request string, languages Languages) Contract {
	criterion := Criterion{Source: Source{File: "amendment", Line: 1}}
	criterion.readText(strings.Split(strings.TrimSpace(Clean(request)), "\n"))
	c.Criteria = append(slices.Clone(c.Criteria), criterion)
	c.renameCriteria(number(criterionPrefix, c.criterionIDs(), nil))
	c.Warnings = slices.Clone(c.Warnings)
	c.lintCriteria()
	c.derive(languages)
	return c.sealed()
}

// Slice keeps the given criteria, their requirements, and all that belongs to
// no criterion in particular. The hash is still that of the whole contract.
func (c Contract) Slice(criteria []string) Contract {
	wanted, needed := setOf(criteria), map[string]bool{}
	for _, criterion := range c.Criteria {
		needed[criterion.Requirement] = needed[criterion.Requirement] || wanted[criterion.ID]
	}
	c.Criteria = slices.DeleteFunc(slices.Clone(c.Criteria), func(criterion Criterion) bool { return !wanted[criterion.ID] })
	c.Requirements = slices.DeleteFunc(slices.Clone(c.Requirements), func(requirement Item) bool {
		need, owned := needed[requirement.ID]
		return owned && !need
	})
	return c
}

// Slug is a short name of lower-case ASCII letters, digits and hyphens.
func (c Contract) Slug() string {
	const longest = 32
	title := strings.TrimPrefix(strings.ToLower(c.Title), "feature specification:")
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsMark(r):
			return -1
		case r > unicode.MaxASCII:
			return ' '
		}
		return r
	}, norm.NFD.String(title))
	slug := strings.Join(words(plain), "-")
	if len(slug) > longest {
		slug = slug[:longest+1]
		if cut := strings.LastIndexByte(slug, '-'); cut > 0 {
			return slug[:cut]
		}
		return slug[:longest]
	}
	if slug == "" {
		return "spec"
	}
	return slug
}

// demands lists the wording that asks for something: the goal, requirements and interfaces.
func (c Contract) demands() []Item {
	return slices.Concat([]Item{{Text: c.Goal, Source: c.GoalSource}}, c.Requirements, c.Interfaces)
}

// asked is the wording of the demands and criteria together.
func (c Contract) asked() string {
	var text strings.Builder
	for _, item := range c.demands() {
		text.WriteString(item.Text + "\n")
	}
	for _, criterion := range c.Criteria {
		text.WriteString(criterion.Text + "\n")
	}
	return text.String()
}
