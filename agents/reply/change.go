package reply

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/pipeline/lang"
	"assay/worktree/patch"
)

// Target is a file that a reply was asked for.
type Target struct {
	Path string
	// Current is its text, and Names the declarations planned for it.
	Current string
	Names   []string
}

// Change is what a reply asks to have done.
type Change struct {
	// Edits are for targets only. Blocks for other files are left out.
	Edits []patch.Edit
	// Remove lists the declarations to delete.
	Remove []patch.Removal
	// Cannot is the model's reason, when it declines. Any code beside it is left out.
	Cannot string
	// Unclosed is true when the last edit runs to the end of the reply.
	Unclosed bool
}

var (
	removeLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^[*`]*REMOVE:[*` ]*([^\\s`]+)[` ]+([\\w$., ]+)[*`\\s]*$")
	})
	cannotLine  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^[*`]*CANNOT[*`]*(?::|$)(.*)") })
	replacement = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?ms)^<{5,} ?SEARCH *\n(.*?)^={7} *\n(.*?)^>{5,} ?REPLACE`)
	})
)

// ReadChange picks out of a reply the edits to the targets.
func ReadChange(text string, targets []Target) Change {
	return scan(text, targets).change(targets)
}

func (s scanned) change(targets []Target) Change {
	var c Change
	var kept []placed
	for _, b := range s.blocks {
		if p, ok := place(b, targets); ok && !slices.ContainsFunc(kept, p.illustrates) {
			kept = append(slices.DeleteFunc(kept, p.supersedes), p)
			c.Unclosed = b.open
		}
	}
	for _, p := range kept {
		c.Edits = append(c.Edits, p.edits()...)
	}
	for _, line := range s.prose {
		if found := removeLine().FindStringSubmatch(line); found != nil && isTarget(found[1], targets) {
			for _, name := range strings.Fields(strings.ReplaceAll(found[2], ",", " ")) {
				c.Remove = append(c.Remove, patch.Removal{Path: strings.TrimPrefix(found[1], "./"), Name: name})
			}
		}
		if found := cannotLine().FindStringSubmatch(line); found != nil {
			return Change{Cannot: cmp.Or(strings.Trim(found[1], "* \t"), "it gave no reason")}
		}
	}
	return c
}

func (p placed) edits() []patch.Edit {
	var edits []patch.Edit
	for _, found := range replacement().FindAllStringSubmatch(p.text, -1) {
		if found[1] == "" {
			// An edit with no Old would replace the whole file.
			edits = append(edits, patch.Edit{Path: p.target.Path, Old: p.target.Current, Text: p.target.Current + found[2]})
			continue
		}
		edits = append(edits, patch.Edit{Path: p.target.Path, Old: found[1], Text: found[2]})
	}
	if edits == nil {
		return []patch.Edit{{Path: p.target.Path, Text: p.withPlannedName()}}
	}
	return edits
}

// chatter is how much prose after the last block shows that no more code is coming.
const chatter = 240

// Finished reports whether a reply that is still arriving has answered for
// every target and planned name, and has gone on to explain itself.
func Finished(text string, targets []Target) bool {
	if !strings.HasSuffix(text, "\n") {
		return false
	}
	s := scan(text, targets)
	if s.tail < chatter {
		return false
	}
	edits := s.change(targets).Edits
	for _, target := range targets {
		var written string
		for _, edit := range edits {
			if edit.Path == target.Path {
				written += edit.Text
			}
		}
		missing := func(name string) bool { return !strings.Contains(written, name[strings.LastIndex(name, ".")+1:]) }
		if written == "" || slices.ContainsFunc(target.Names, missing) {
			return false
		}
	}
	return true
}

// Code gives the blocks of a reply that could belong in a file, in order.
func Code(text, file string) []string {
	var codes []string
	for _, b := range scan(text, []Target{{Path: file}}).blocks {
		if b.tag == "" || sameFamily(tagLanguage(b.tag), lang.LanguageOf(file)) {
			codes = append(codes, b.text)
		}
	}
	return codes
}

// Outline parses code from a reply. Go that lacks a package clause is given
// one, so the spans refer to the source that is returned.
func Outline(file, code string) (*lang.File, string, error) {
	if lang.LanguageOf(file) == lang.Go && !strings.Contains("\n"+code, "\npackage ") {
		code = "package p; " + code
	}
	outline, err := lang.Parse(file, []byte(code))
	return outline, code, err
}
