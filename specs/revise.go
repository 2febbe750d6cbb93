package specs

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Amend adds a request, word for word, as a new criterion under the next ID.
func (c Contract) Amend(request string, languages Languages) Contract {
	criterion := Criterion{Source: Source{File: "amendment", Line: 1}}.worded(strings.Split(strings.TrimSpace(Clean(request)), "\n")...)
	c.Criteria, c.Warnings = append(slices.Clone(c.Criteria), criterion), slices.Clone(c.Warnings)
	return completed(c, languages)
}

// Reworded gives one criterion a new wording under its ID, or drops it if the wording is empty.
func (c Contract) Reworded(id, wording string, languages Languages) Contract {
	old, _ := c.Criterion(id)
	c.Criteria, c.Warnings = slices.Clone(c.Criteria), slices.Clone(c.Warnings)
	for i, criterion := range c.Criteria {
		c.Warnings = slices.DeleteFunc(c.Warnings, func(w Warning) bool { return strings.HasPrefix(w.Text, excerpt(criterion.Text)) })
		if c.Criteria[i].Blocked = ""; criterion.ID == id {
			c.Criteria[i] = c.Criteria[i].worded(strings.Split(strings.TrimSpace(Clean(wording)), "\n")...)
		}
	}
	c.Criteria = slices.DeleteFunc(c.Criteria, func(k Criterion) bool { return k.Text == "" })
	// What was only there for the old wording goes with it.
	c.Requirements = slices.DeleteFunc(slices.Clone(c.Requirements), func(i Item) bool { return i.Text == old.Text })
	c.Literals = slices.DeleteFunc(slices.Clone(c.Literals), func(l Literal) bool { return l.Source == old.Source && strings.Contains(old.Text, l.Text) })
	return completed(c, languages)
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
		return owned && !need && !c.IsDrafted()
	})
	return c
}

var accent, asciiWord, subtitle = pattern(`\pM`), pattern(`[a-z\d]+`), pattern(`(?:[,:]| [-–—(]).*`)

// Slug is a short name of lower-case ASCII letters, digits and hyphens.
func (c Contract) Slug() string {
	const longest = 32
	title := strings.TrimPrefix(strings.ToLower(c.Title), "feature specification:")
	slug := strings.Join(asciiWord().FindAllString(accent().ReplaceAllString(norm.NFD.String(title), ""), -1), "-")
	if len(slug) > longest {
		slug = slug[:cmp.Or(max(strings.LastIndexByte(slug[:longest+1], '-'), 0), longest)]
	}
	return cmp.Or(slug, "spec")
}

// demands lists the wording that asks for something: the goal, requirements and interfaces.
func (c Contract) demands() []Item {
	return slices.Concat([]Item{{Text: c.Goal, Source: c.GoalSource}}, c.Requirements, c.Interfaces)
}

// asked is the wording of the demands and criteria together.
func (c Contract) asked() string {
	said := slices.Concat(each(c.demands(), Item.identity), each(c.Criteria, Criterion.identity))
	return strings.Join(each(said, func(i identity) string { return i.text }), "\n")
}

// ProjectName is what a new project is called: the title's Slug, without any subtitle.
func (c Contract) ProjectName() string {
	c.Title = subtitle().ReplaceAllString(strings.TrimPrefix(strings.ToLower(c.Title), "feature specification:"), "")
	return c.Slug()
}
