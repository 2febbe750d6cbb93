package agents

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// section is a heading of a role file.
type section string

const (
	promptSection   section = "Prompt"
	replySection    section = "Reply"
	tinySection     section = "Tiny"
	optionalSection section = "Optional"
	newSection      section = "New"
	fileSection     section = "File"
	removeSection   section = "Remove"
	replaceSection  section = "Replace"
	askSection      section = "Ask"
	toolsSection    section = "Tools"
	focusSection    section = "Focus"
	addSection      section = "Add"
	chooseSection   section = "Choose"
	editSection     section = "Edit"
	testsSection    section = "Tests"
	updateSection   section = "Update"
	wishSection     section = "Wish"
	classifySection section = "Classify"
)

// role is a parsed role file.
type role struct {
	name     string
	grant    grant
	sections map[section]string
}

func parseRole(name, text string) (role, error) {
	r := role{name: name, sections: map[section]string{}}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	if rest, ok := strings.CutPrefix(text, "---\n"); ok {
		front, body, closed := strings.Cut("\n"+rest, "\n---")
		if !closed {
			return role{}, errors.New("its front matter never ends; close it with ---")
		}
		decoder := yaml.NewDecoder(strings.NewReader(front))
		decoder.KnownFields(true)
		if err := decoder.Decode(&r.grant); err != nil && !errors.Is(err, io.EOF) {
			return role{}, fmt.Errorf("%w; the keys are reads, writes and never, each a list", err)
		}
		text = body
	}
	pieces := strings.Split("\n"+text, "\n## ")
	if lead := strings.TrimSpace(pieces[0]); lead != "" {
		r.sections[promptSection] = lead
	}
	for _, piece := range pieces[1:] {
		heading, body, _ := strings.Cut(piece, "\n")
		r.sections[section(strings.TrimSpace(heading))] = strings.TrimSpace(body)
	}
	return r, nil
}

// override replaces the sections that the text holds, and narrows the grant.
func (r role) override(text string) (role, error) {
	with, err := parseRole(r.name, text)
	if err != nil {
		return role{}, err
	}
	if r.grant, err = r.grant.narrow(with.grant); err != nil {
		return role{}, err
	}
	for _, heading := range slices.Sorted(maps.Keys(with.sections)) {
		if _, known := r.sections[heading]; !known {
			return role{}, fmt.Errorf("the %s has no section %q; use one of %v", r.name, heading, slices.Sorted(maps.Keys(r.sections)))
		}
		r.sections[heading] = with.sections[heading]
	}
	return r, nil
}

// instruction is the role's prompt and reply shape, then any further sections.
func (r role) instruction(more ...section) string {
	return r.sectionsText(append([]section{promptSection, replySection}, more...))
}

func (r role) sectionsText(headings []section) string {
	return strings.Join(each(headings, func(heading section) string { return r.sections[heading] }), "\n")
}
