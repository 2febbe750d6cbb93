// Package edit applies a model's edits as they are written, or refuses them
// with the reason. It is pure: it reads through an fs.FS and returns the files
// that would result. An edit changes no byte that it does not name.
package edit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"assay/pipeline/lang"
	"assay/worktree/patch"
)

// Kind is the form of an edit.
type Kind string

// The kinds of edit.
const (
	// Write gives a whole file or, in source code, some of its declarations.
	Write Kind = "write"
	// Replace puts Text in the place of Old.
	Replace Kind = "replace"
	// Remove deletes the declaration Name.
	Remove Kind = "remove"
)

// Edit is one change to one file.
type Edit struct {
	Kind            Kind
	Path, Text, Old string
	// Name is the declaration that the edit is about, if it says.
	Name string
	// Line is where Old begins, if it says.
	Line int
	// Inline is true when Old and Text are runs of characters, as a tool call gives them, and not whole lines.
	Inline bool
}

// Task is what the edits are for.
type Task struct {
	// Words are the user's. A whole file may drop a public declaration that they name.
	Words string
	// Program is true when code that prints at the top level is wanted, and no demo.
	Program bool
}

// Applied is a file after its edits, with what the model should hear of them.
type Applied struct {
	patch.File
	Notes []string
}

// ErrUnchanged refuses edits that leave a file as it is.
var ErrUnchanged = errors.New("that changes nothing")

const byteOrderMark = "\xef\xbb\xbf"

// Apply makes all the edits to one file, or none. The error has every problem.
func Apply(tree fs.FS, file string, edits []Edit, task Task) (Applied, error) {
	content, err := fs.ReadFile(tree, file)
	exists := err == nil
	switch {
	case !lang.InProject(file):
		return Applied{}, errors.New("the path is outside the project")
	case exists || errors.Is(err, fs.ErrNotExist):
		err = cmp.Or(patch.CheckWritable(tree, file), patch.CheckEditable(string(content)))
	}
	if err != nil {
		return Applied{}, err
	}
	before := strings.TrimPrefix(string(content), byteOrderMark)
	mark := string(content[:len(content)-len(before)])
	draft := draft{tree: tree, path: file, text: before, task: task}
	var problems []error
	// Removals go first, so that a whole file is compared with what is to stay.
	for _, removals := range []bool{true, false} {
		for _, e := range edits {
			if (e.Kind == Remove) == removals {
				problems = append(problems, draft.apply(e))
			}
		}
	}
	if err := errors.Join(problems...); err != nil {
		return Applied{}, err
	}
	if exists && draft.text == before {
		return Applied{}, ErrUnchanged
	}
	if err := checkResult(file, before, draft.text); err != nil {
		return Applied{}, err
	}
	text := lang.Tidy(tree, file, before, draft.text)
	if exists && text == before {
		return Applied{}, ErrUnchanged
	}
	return Applied{patch.File{Path: file, Text: mark + text}, draft.notes}, nil
}

// draft is one file on its way through the edits.
type draft struct {
	tree       fs.FS
	path, text string
	task       Task
	notes      []string
}

func (d *draft) apply(e Edit) (err error) {
	e.Text, e.Old = toLF(strings.TrimPrefix(e.Text, byteOrderMark)), toLF(e.Old)
	if err := checkText(d.text, e.Text); err != nil {
		return err
	}
	e.Text, e.Old = withOwnBytes(d.text, e.Text), withOwnBytes(d.text, e.Old)
	text := d.text
	switch {
	case e.Kind == Remove:
		text, err = remove(d.path, d.text, e.Name)
	case e.Kind == Replace:
		text, err = replace(d.path, d.text, e)
	case blank(e.Text) && (!blank(d.text) || !strings.HasPrefix(path.Base(d.path), "__init__.")):
		err = errors.New("the block is empty; send the code")
	case lang.LanguageOf(d.path) == "":
		text, err = rewriteText(d.text, e.Text)
	default:
		text, err = d.writeCode(e)
	}
	if err == nil && e.Kind != Remove {
		err = patch.CheckEncoding(d.text, text)
	}
	if err == nil {
		d.text = text
	}
	return err
}

// withOwnBytes gives its bytes back to each line that was copied from a file which is
// not UTF-8. A model is shown U+FFFD in the place of what cannot be decoded.
func withOwnBytes(old, text string) string {
	if utf8.ValidString(old) {
		return text
	}
	var pairs []string
	for _, line := range slices.SortedFunc(slices.Values(filledLines(old)), func(a, b string) int { return len(b) - len(a) }) {
		if !utf8.ValidString(line) {
			pairs = append(pairs, string([]rune(line)), line)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// checkText refuses what cannot be meant as a file's content.
func checkText(old, text string) error {
	switch {
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return errors.New("that is not text; send UTF-8")
	case isNumbered(text) && !isNumbered(old):
		return errors.New("the lines are numbered; send them as they stand in the file")
	}
	return checkPlaceholders(old, text)
}

// checkResult holds a file to its format, unless it was beyond assay's parser already.
func checkResult(file, before, after string) error {
	filtered := func(text string) []string {
		return slices.DeleteFunc(filledLines(text), func(line string) bool { return !strings.Contains(line, "filter") })
	}
	if path.Base(file) == ".gitattributes" && !slices.Equal(filtered(before), filtered(after)) {
		return errors.New("a filter may be what keeps files encrypted, so only a person can change one")
	}
	extension := path.Ext(file)
	if extension == ".ipynb" || extension == ".json" && (json.Valid([]byte(before)) || before == "" && !strings.Contains(file, "config")) {
		var value json.RawMessage
		if err := json.Unmarshal([]byte(after), &value); err != nil {
			return fmt.Errorf("the file would not be JSON: %w", err)
		}
	}
	_, err := lang.Parse(file, []byte(after))
	if problem, located := errors.AsType[*lang.Error](err); located {
		if _, was := lang.Parse(file, []byte(before)); was == nil || before == "" {
			return parseError("the file would not parse", after, problem)
		}
	}
	return nil
}

func parseError(what, text string, problem *lang.Error) error {
	lines := strings.Split(text, "\n")
	return fmt.Errorf("%s at `%s`: %s", what, strings.TrimSpace(lines[max(min(problem.Line, len(lines))-1, 0)]), problem.Message)
}

// rewriteText replaces a file that has no outline. Since nothing else can tell
// a snippet from a whole file, one that loses most of the lines is refused.
func rewriteText(old, text string) (string, error) {
	const fewLines = 3
	if had := len(filledLines(old)); had >= fewLines && 2*len(filledLines(text)) < had {
		return "", errors.New("that loses most of the file; to change a part, use SEARCH and REPLACE")
	}
	return wholly(old, text), nil
}

// wholly is text in the place of old, in which old's lines keep their endings, the last one included.
func wholly(old, text string) string {
	if old != "" && !strings.HasSuffix(old, "\n") {
		text = strings.TrimSuffix(text, "\n")
	}
	written := map[string][]string{}
	for line := range strings.Lines(old) {
		written[toLF(line)] = append(written[toLF(line)], line)
	}
	var out strings.Builder
	for line := range strings.Lines(splice(old, []change{{0, len(old), text}})) {
		if was := written[toLF(line)]; len(was) > 0 {
			line, written[toLF(line)] = was[0], was[1:]
		}
		out.WriteString(line)
	}
	return out.String()
}
