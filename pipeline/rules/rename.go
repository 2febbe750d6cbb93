package rules

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"assay/pipeline/lang"
	"assay/pipeline/lang/spell"
	"assay/worktree/patch"
)

var (
	wordOrMark = regexp.MustCompile(`[\pL\d_$]+|\S`)
	plainName  = regexp.MustCompile(`^[\pL_$][\pL\d_$]*$`)
)

// Renames maps old names to the new ones that a spec asks for.
type Renames map[string]string

// In gives a text with every old name replaced.
func (r Renames) In(text string) string {
	return wordOrMark.ReplaceAllStringFunc(text, func(word string) string { return cmp.Or(r[word], word) })
}

// CarryRenames gives a change whose base has, in its tests, the renames that the
// change made there, if the spec asks for them and the code has them too. Such a
// rename then changes no old test.
func CarryRenames(change Change) (Change, Renames) {
	if change.Base == nil || change.Contract == nil {
		return change, nil
	}
	var r *renamer
	var carried []patch.File
	for _, p := range change.Changed {
		if p.Added || p.Deleted || p.From != "" || !lang.IsTest(p.Name) {
			continue
		}
		if r == nil {
			r = newRenamer(change)
		}
		before, _ := readText(change.Base, p.Name)
		now, _ := readText(change.Head, p.Name)
		if text := r.carry(before, now); text != before {
			carried = append(carried, patch.File{Path: p.Name, Text: text})
		}
	}
	if len(carried) == 0 {
		return change, nil
	}
	change.Base = patch.Overlay(change.Base, carried)
	return change, r.found
}

// vocabulary is the names in some source files.
type vocabulary struct {
	used map[string]int
	// modules holds the names of the files and their folders.
	declared, modules map[string]bool
}

func (v vocabulary) add(name string, source version) {
	if source.outline == nil {
		return
	}
	v.modules[spell.Stem(name)], v.modules[path.Base(path.Dir(name))] = true, true
	for _, d := range source.outline.Decls {
		v.declared[d.ShortName()] = true
	}
	for _, word := range wordOrMark.FindAllString(source.bare, -1) {
		v.used[word]++
	}
}

type renamer struct {
	spec        []string
	before, now vocabulary
	found       Renames
}

func newRenamer(change Change) *renamer {
	r := &renamer{
		spec:   wordOrMark.FindAllString(change.Contract.Markdown(), -1),
		before: vocabulary{map[string]int{}, map[string]bool{}, map[string]bool{}},
		now:    vocabulary{map[string]int{}, map[string]bool{}, map[string]bool{}},
		found:  Renames{},
	}
	for _, p := range change.Changed {
		if lang.IsSource(p.Name) {
			r.before.add(cmp.Or(p.From, p.Name), load(change.Base, cmp.Or(p.From, p.Name)))
			r.now.add(p.Name, load(change.Head, p.Name))
		}
	}
	return r
}

// asked reports whether a name became another at the spec's wish. A declaration
// that gives way to a new one shows that. For a field, a parameter or a name
// that stays as an alias, the spec must speak of renaming, and write both.
func (r *renamer) asked(old, name string) bool {
	if !plainName.MatchString(old) || !plainName.MatchString(name) || !slices.Contains(r.spec, name) || cmp.Or(r.found[old], name) != name {
		return false
	}
	gaveWay := func(before, now map[string]bool) bool { return before[old] && !now[old] && now[name] && !before[name] }
	if gaveWay(r.before.declared, r.now.declared) || gaveWay(r.before.modules, r.now.modules) {
		return true
	}
	renames := slices.ContainsFunc(r.spec, func(word string) bool { return strings.HasPrefix(strings.ToLower(word), "renam") })
	return renames && slices.Contains(r.spec, old) && r.before.used[old] > 0 && r.now.used[name] > r.before.used[name]
}

// carry renames in each line of before that became a line of now by renames alone.
func (r *renamer) carry(before, now string) string {
	var text strings.Builder
	done := 0
	for _, edit := range udiff.Lines(before, now) {
		text.WriteString(before[done:edit.Start])
		candidates := slices.Collect(strings.Lines(edit.New))
		for line := range strings.Lines(before[edit.Start:edit.End]) {
			for i, candidate := range candidates {
				if renamed, ok := r.rename(line, candidate); ok {
					line, candidates = renamed, candidates[i+1:]
					break
				}
			}
			text.WriteString(line)
		}
		done = edit.End
	}
	return text.String() + before[done:]
}

// rename gives a line with another's names and its own spacing, if they differ in no other way.
func (r *renamer) rename(line, other string) (string, bool) {
	old, names := wordOrMark.FindAllString(line, -1), wordOrMark.FindAllString(other, -1)
	if len(old) == 0 || !slices.EqualFunc(old, names, func(a, b string) bool { return a == b || r.asked(a, b) }) {
		return "", false
	}
	i := -1
	return wordOrMark.ReplaceAllStringFunc(line, func(word string) string {
		if i++; word != names[i] {
			r.found[word] = names[i]
		}
		return names[i]
	}), true
}
