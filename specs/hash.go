package specs

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// sealed gives the contract its hash, and empty lists in place of nil ones so
// that its JSON has one shape.
func (c Contract) sealed() Contract {
	c.Requirements, c.Metrics = append([]Item{}, c.Requirements...), append([]Item{}, c.Metrics...)
	c.Exclusions, c.Interfaces = append([]Item{}, c.Exclusions...), append([]Item{}, c.Interfaces...)
	c.Context, c.ReplacesTests = append([]Section{}, c.Context...), distinct(c.ReplacesTests)
	c.Assumptions, c.Warnings = append([]Assumption{}, c.Assumptions...), distinctBy(c.Warnings, Warning.String)
	slices.SortStableFunc(c.Warnings, func(a, b Warning) int { return cmp.Compare(a.Source.Line, b.Source.Line) })
	c.Hash = c.contentHash()
	return c
}

// contentHash covers what the spec asks for. It leaves out the title, IDs,
// labels, line numbers and layout.
func (c Contract) contentHash() string {
	sum := sha256.New()
	add := func(parts ...string) {
		for _, part := range parts {
			_, _ = fmt.Fprintf(sum, "%d:%s", len(part), part)
		}
	}
	add(c.Goal, c.Language, fmt.Sprint(c.Refactor))
	position := map[string]int{}
	for i, requirement := range c.Requirements {
		position[requirement.ID] = i + 1
	}
	for _, list := range c.lists() {
		for _, item := range *list.items {
			add(list.prefix, item.Text)
		}
	}
	for _, criterion := range c.Criteria {
		add("criterion", criterion.Text, criterion.Command, fmt.Sprint(position[criterion.Requirement]))
		for _, step := range criterion.Console {
			add("console", step.Command, step.Output)
		}
	}
	for _, setting := range c.Settings {
		add("setting", setting.Name, fmt.Sprint(setting.Required, setting.Secret))
	}
	for _, literal := range c.Literals {
		add("literal", literal.Text)
	}
	for _, test := range c.ReplacesTests {
		add("replaces", test)
	}
	for _, section := range c.Context {
		add("context", phrase(section.Heading))
		for line := range strings.Lines(section.Text) {
			add(strings.Fields(line[len(leadingBullet(line)):])...)
		}
	}
	for _, digest := range slices.Sorted(slices.Values(each(c.Documents, func(r Reference) string { return r.Digest }))) {
		add("document", digest)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// leadingBullet is a line's indentation and bullet, if it has one.
func leadingBullet(line string) string {
	text := strings.TrimLeft(line, " \t")
	return line[:len(line)-len(text)+len(bullet().FindString(text))]
}
