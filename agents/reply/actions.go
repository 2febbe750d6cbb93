package reply

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"assay/agents/edit"
	"assay/pipeline/lang"
)

// Verb is a thing that the implementer can do.
type Verb string

// The verbs. Malformed is an attempt at one that cannot be read.
const (
	Read      Verb = "read"
	Search    Verb = "search"
	Edit      Verb = "edit"
	Rename    Verb = "rename"
	Run       Verb = "run"
	Done      Verb = "done"
	Cannot    Verb = "cannot"
	Malformed Verb = "malformed"
)

// Action is one thing that a reply asks for.
type Action struct {
	Verb Verb
	Edit edit.Edit
	// Path, with Name or with Line and End, is what to read. Name is also what to rename.
	Path, Name string
	Line, End  int
	// Text is what to search for, the command, the new name or the reason.
	Text string
}

func malformed(why string) Action { return Action{Verb: Malformed, Text: why} }

func editing(e edit.Edit) Action {
	e.Path = cleanPath(e.Path)
	return Action{Verb: Edit, Edit: e}
}

func cleanPath(file string) string {
	if file == "" {
		return ""
	}
	return path.Clean(file)
}

var (
	verbLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^[*`]*(?:(READ|SEARCH|RUN|REMOVE|RENAME|CANNOT|DONE)\\**:\\**(.*)|(DONE|CANNOT)[.*`\\s]*)$")
	})
	lineRange   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:lines? ?)?(\d+)(?: ?(?:-|–|to|:) ?(\d+))?$`) })
	searchMark  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^<{5,} ?SEARCH\s*$`) })
	replaceMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^>{5,} ?REPLACE\s*$`) })
)

// Actions reads a reply. cut says that it was stopped, so that a block left open is not whole.
func Actions(text string, files Files, cut bool) []Action {
	if calls := printedCalls(text); len(calls) > 0 {
		return calls
	}
	parts := scan(text, files)
	if !slices.ContainsFunc(parts, func(p part) bool { return p.block != nil }) {
		lines := linesOf(text)
		code := untilVerb(lines)
		parts = append([]part{{block: &block{text: unfenced(code), open: len(code) == len(lines)}}}, parts...)
	}
	labelled := slices.ContainsFunc(parts, func(p part) bool { return p.block != nil && p.block.path != "" })
	var actions []Action
	last := files.Sole
	for _, p := range parts {
		b := p.block
		if b == nil {
			actions = append(actions, lineActions(p.line)...)
			continue
		}
		last = cmp.Or(b.path, last)
		if b.path == "" && !b.changesPart() && (labelled || !b.isAnswer(files.Sole, len(actions) == 0)) {
			// A model may fence its verbs as it fences code.
			if lines := strings.Split(strings.TrimSpace(b.text), "\n"); !b.open && len(untilVerb(lines)) == 0 {
				actions = append(actions, Actions(b.text, Files{}, false)...)
			}
			continue
		}
		actions = append(actions, b.actions(last, cut)...)
	}
	return actions
}

func (b block) changesPart() bool {
	return isDiff(b) || slices.ContainsFunc(strings.Split(b.text, "\n"), searchMark().MatchString)
}

// isAnswer reports whether code with no path is plainly meant for the file, and is no usage, test or prose.
// Where no outline can tell, only the first block is.
func (b block) isAnswer(file string, first bool) bool {
	if file == "" || !b.fits(file) {
		return false
	}
	fenced := b.tag != "" || !b.open
	outline, err := parse(file, b.text)
	if err != nil || lang.LanguageOf(file) == "" {
		return first && fenced && (b.tag != "" || lang.LanguageOf(file) == "" && b.text != "")
	}
	return (len(outline.Tests) == 0 || lang.IsTest(file) || slices.ContainsFunc(outline.Decls, func(d lang.Decl) bool {
		return d.Kind == lang.Function && !strings.HasPrefix(strings.ToLower(d.Name), "test")
	})) && slices.ContainsFunc(outline.Decls, func(d lang.Decl) bool {
		return d.Kind != lang.Statement && (d.Kind != lang.Value || d.Exported && !strings.HasPrefix(b.text[min(d.Code, len(b.text)):], d.Name)) && (d.Name != "main" || path.Base(file) == "main.go")
	})
}

func (b block) actions(file string, cut bool) []Action {
	switch {
	case b.open && cut:
		return []Action{malformed("the code stops half way; send a smaller edit")}
	case isDiff(b):
		return diffActions(b.text, file)
	case file == "":
		return []Action{malformed("the edit names no file; put a line FILE: path before it")}
	case b.changesPart():
		return replacements(b.text, edit.Edit{Kind: edit.Replace, Path: file, Name: b.name})
	}
	if calls := printedCalls(b.text); len(calls) > 0 {
		return calls
	}
	return []Action{editing(edit.Edit{Kind: edit.Write, Path: file, Name: b.name, Text: b.text})}
}

// replacements reads each SEARCH, divider and REPLACE. An underlined heading can look like the divider, which is refused.
func replacements(text string, like edit.Edit) []Action {
	const divider = "======="
	var actions []Action
	var sides []string
	for line := range strings.Lines(text) {
		switch {
		case searchMark().MatchString(line) && sides == nil:
			sides = []string{""}
		case sides == nil:
		case replaceMark().MatchString(line) && len(sides) == 2:
			like.Old, like.Text = sides[0], sides[1]
			actions, sides = append(actions, editing(like)), nil
		case replaceMark().MatchString(line), searchMark().MatchString(line):
			return []Action{malformed(like.Path + ": each replacement needs just one " + divider + " line between SEARCH and REPLACE")}
		case strings.TrimRight(line, " \n") == divider:
			sides = append(sides, "")
		default:
			sides[len(sides)-1] += line
		}
	}
	if sides != nil {
		return []Action{malformed(like.Path + ": the replacement does not end with >>>>>>> REPLACE")}
	}
	return actions
}

func lineActions(line string) []Action {
	found := verbLine().FindStringSubmatch(line)
	if found == nil {
		return nil
	}
	verb, rest := found[1]+found[3], strings.TrimSpace(found[2])
	if line[0] == '`' {
		rest = strings.TrimSuffix(rest, "`")
	} else if inner, ok := strings.CutPrefix(rest, "`"); ok && strings.Index(inner, "`") == len(inner)-1 {
		rest = strings.TrimSuffix(inner, "`")
	}
	words := strings.Fields(strings.NewReplacer("`", " ", ",", " ", "->", " ").Replace(rest))
	switch {
	case verb == "DONE":
		return []Action{{Verb: Done}}
	case verb == "CANNOT":
		return []Action{{Verb: Cannot, Text: cmp.Or(strings.Trim(rest, "* "), "it gave no reason")}}
	case len(words) == 0:
	case verb == "SEARCH":
		return []Action{{Verb: Search, Text: rest}}
	case verb == "RUN":
		return []Action{{Verb: Run, Text: rest}}
	case verb == "READ":
		return []Action{reading(words[0], strings.Join(words[1:], " "))}
	case verb == "RENAME" && len(words) == 2:
		return []Action{{Verb: Rename, Name: words[0], Text: words[1]}}
	case verb == "REMOVE" && len(words) > 1:
		var removals []Action
		for _, name := range words[1:] {
			removals = append(removals, editing(edit.Edit{Kind: edit.Remove, Path: words[0], Name: name}))
		}
		return removals
	}
	return []Action{malformed("`" + strings.TrimSpace(line) + "` is not in the form that was asked for")}
}

// reading takes a path and what of it to read, which may also follow a colon.
func reading(file, what string) Action {
	if before, after, ok := strings.Cut(file, ":"); ok && what == "" {
		file, what = before, strings.TrimPrefix(after, ":")
	}
	action := Action{Verb: Read, Path: cleanPath(file), Name: what}
	if found := lineRange().FindStringSubmatch(what); found != nil {
		action.Name = ""
		action.Line, _ = strconv.Atoi(found[1])
		action.End, _ = strconv.Atoi(found[2])
	}
	return action
}
