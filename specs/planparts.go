package specs

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// PartKind is what a line of a plan stands for.
type PartKind string

// The kinds of part.
const (
	PartStep    PartKind = "step"
	PartChange  PartKind = "change"
	PartDeclare PartKind = "declare"
	PartDelete  PartKind = "delete"
)

// Part is a line of a plan that a person can reword or drop. Step 2 has the ID "2", and its parts "2.1" and on.
type Part struct {
	ID   string   `json:"id"`
	Kind PartKind `json:"kind"`
	// Text is a step's title, a declaration, a file, or a place as FILE:NAME or FILE:FROM-TO.
	Text string `json:"text"`
	// File is that of any part but a step.
	File string `json:"file,omitempty"`
}

func (p Place) label() string {
	if p.Name != "" {
		return p.File + ":" + p.Name
	}
	return fmt.Sprintf("%s:%d-%d", p.File, p.Line, p.End)
}

// Parts lists each step, followed by what it changes, declares and deletes.
func (p Plan) Parts() (parts []Part) {
	for i, step := range p.Steps {
		first := len(parts)
		parts = append(parts, Part{ID: strconv.Itoa(i + 1), Kind: PartStep, Text: step.Title})
		add := func(kind PartKind, text, file string) {
			parts = append(parts, Part{fmt.Sprintf("%d.%d", i+1, len(parts)-first), kind, text, file})
		}
		for _, place := range step.Places {
			add(PartChange, place.label(), place.File)
		}
		for _, file := range step.Files {
			if !step.hasPlaceIn(file) {
				add(PartChange, file, file)
			}
		}
		for _, signature := range step.Signatures {
			add(PartDeclare, signature.Text, signature.File)
		}
		for _, file := range step.Delete {
			add(PartDelete, file, file)
		}
	}
	return parts
}

func (s Step) hasPlaceIn(file string) bool {
	return slices.ContainsFunc(s.Places, func(p Place) bool { return p.File == file })
}

// Edit gives a plan in which a part has a new text or, with none, is dropped. The text
// for a place may list several, with commas. find looks each up, and gives no lines for a whole file.
func (p Plan) Edit(id, text string, find func(text string) (Place, error)) (Plan, error) {
	parts := p.Parts()
	at := slices.IndexFunc(parts, func(part Part) bool { return part.ID == id })
	if at < 0 {
		return p, fmt.Errorf("the plan has no part %s", id)
	}
	number, _, _ := strings.Cut(id, ".")
	index, _ := strconv.Atoi(number)
	p.Steps = slices.Clone(p.Steps)
	step, part := &p.Steps[index-1], parts[at]
	switch {
	case part.Kind == PartStep && text != "":
		step.Title = text
		return p, nil
	case part.Kind == PartStep:
		return p.without(index - 1)
	case part.Kind == PartDeclare:
		step.redeclare(part, text)
	case part.Kind == PartDelete:
		step.Delete = slices.DeleteFunc(append(slices.Clone(step.Delete), text), func(f string) bool { return f == "" || f == part.File && f != text })
		step.Delete = distinct(step.Delete)
	default:
		if err := step.move(part, text, find); err != nil {
			return p, err
		}
	}
	if len(step.paths()) == 0 {
		return p.without(index - 1)
	}
	return p, nil
}

// without drops a step. Criteria that only it covered fall to the last.
func (p Plan) without(index int) (Plan, error) {
	criteria := p.Steps[index].Criteria
	if p.Steps = slices.Delete(p.Steps, index, index+1); len(p.Steps) == 0 {
		return p, errors.New("nothing would be left of the plan. Name another place, or discard the run")
	}
	last := &p.Steps[len(p.Steps)-1]
	for _, id := range criteria {
		if len(p.FilesOf(id)) == 0 {
			last.Criteria = append(slices.Clip(last.Criteria), id)
		}
	}
	return p, nil
}

var declaredWord = pattern(`([\pL_$][\pL\pN_$]*)\s*[(\[<]`)

func (s *Step) redeclare(part Part, text string) {
	s.Signatures = slices.Clone(s.Signatures)
	at := slices.IndexFunc(s.Signatures, func(g Signature) bool { return g.Text == part.Text && g.File == part.File })
	if text == "" {
		s.Signatures = slices.Delete(s.Signatures, at, at+1)
		return
	}
	// A new name stands where the old one stood.
	signature := &s.Signatures[at]
	owner, name := "", signature.Name
	if dot := strings.LastIndex(name, "."); dot >= 0 {
		owner, name = name[:dot+1], name[dot+1:]
	}
	was, now := declaredWord().FindAllStringSubmatch(part.Text+"(", -1), declaredWord().FindAllStringSubmatch(text+"(", -1)
	if i := slices.IndexFunc(was, func(m []string) bool { return m[1] == name }); i >= 0 && i < len(now) {
		signature.Name = owner + now[i][1]
	}
	signature.Text = text
}

// move takes a place or a file out of a step, and puts in those that text lists.
func (s *Step) move(part Part, text string, find func(string) (Place, error)) error {
	s.Places = slices.DeleteFunc(slices.Clone(s.Places), func(p Place) bool { return p.label() == part.Text })
	s.Files = slices.DeleteFunc(slices.Clone(s.Files), func(f string) bool { return f == part.File && !s.hasPlaceIn(f) })
	heir := ""
	for _, name := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' }) {
		place, err := find(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		if place.Line > 0 && !slices.Contains(s.Places, place) {
			s.Places = append(s.Places, place)
		}
		if s.Files = distinct(append(s.Files, place.File)); heir == "" {
			heir = place.File
		}
	}
	// What was to be declared in a file that has gone goes to the one that took its place.
	var signatures []Signature
	for _, signature := range s.Signatures {
		gone := signature.File == part.File && !slices.Contains(s.Files, part.File)
		if gone {
			signature.File = heir
		}
		if !gone || heir != "" {
			signatures = append(signatures, signature)
		}
	}
	s.Signatures = signatures
	return nil
}
