package reply

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/pipeline/lang"
)

// Files is what a reader needs to know of the project.
type Files struct {
	// Sole is the one file that code with no path can be meant for, if there is one.
	Sole  string
	Paths []string
}

// part is a line of a reply, or a block of code.
type part struct {
	line  string
	block *block
}

// block is a run of code, with the file and the declaration that the reply gives it.
type block struct {
	path, name string
	tag, text  string
	// open is true when the reply ends inside it.
	open bool
}

var (
	fenceLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^([ \t]*)(`{3,}|~{3,})[ \t]*([^`]*)$") })
	// fileLine is the prompt's own marker, perhaps decorated.
	fileLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^[\\s#*`]*(?:FILE|File|Filename):[\\s*`]*([^\\s*`]+)[*`]*(?: +`?([\\w$.#]+)`?)?[\\s*`]*(?:\\(.*\\))?[\\s*`]*$")
	})
	pathWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w./@-]*\w\.[A-Za-z]\w*`) })
)

// scan splits a reply into lines and blocks. Code after a marker needs no fence.
func scan(text string, files Files) []part {
	var parts []part
	var label block
	lines := linesOf(text)
	for i := 0; i < len(lines); i++ {
		if opener := fenceLine().FindStringSubmatch(lines[i]); opener != nil {
			b := label.opened(opener[3])
			body := lines[i+1:]
			body = body[:closing(body, opener[1], opener[2], cmp.Or(b.path, files.Sole))]
			i += len(body) + 1
			b.open = i >= len(lines)
			parts, label = append(parts, b.split(dedent(body, opener[1]), files)...), block{}
			continue
		}
		if found := fileLine().FindStringSubmatch(lines[i]); found != nil {
			label = block{path: found[1], name: found[2]}
			if rest := untilVerb(lines[i+1:]); isUnfenced(rest) {
				i += len(rest)
				label.text, label.open = unfenced(rest), i == len(lines)-1
				parts, label = append(parts, part{block: new(label)}), block{}
			}
			continue
		}
		if alone := strings.Trim(lines[i], "#*`: \t"); slices.Contains(files.Paths, alone) {
			label = block{path: alone}
		}
		parts = append(parts, part{line: lines[i]})
	}
	return parts
}

// opened is the block that a fence begins. Its info string may give the path.
func (b block) opened(info string) block {
	if file := pathWord().FindString(info); file != "" {
		b.path, info = file, strings.Replace(info, file, "", 1)
	}
	b.tag, _, _ = strings.Cut(strings.ToLower(strings.ReplaceAll(info, ":", " ")), " ")
	return b
}

func untilVerb(lines []string) []string {
	if end := slices.IndexFunc(lines, func(line string) bool { return fileLine().MatchString(line) || verbLine().MatchString(line) }); end >= 0 {
		return lines[:end]
	}
	return lines
}

// isUnfenced reports whether lines are code that no fence opens.
func isUnfenced(lines []string) bool {
	code := unfenced(lines)
	first, _, _ := strings.Cut(code, "\n")
	return code != "" && (searchMark().MatchString(first) || !slices.ContainsFunc(lines[:strings.Count(strings.TrimRight(strings.Join(lines, "\n"), "\n"), "\n")], fenceLine().MatchString))
}

// unfenced is bare code, without a closing fence that stands alone.
func unfenced(lines []string) string {
	text := strings.Trim(strings.TrimSuffix(strings.TrimRight(strings.Join(lines, "\n"), " \n"), "```"), "\n")
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return text + "\n"
}

// closing finds the line that ends a block. A fence inside a replacement, a
// string of the code or an inner block of a page ends nothing.
func closing(lines []string, indent, marks, file string) int {
	var closers []int
	replacing, inner := false, false
	for i, line := range lines {
		replacing = searchMark().MatchString(line) || replacing && !replaceMark().MatchString(line)
		found := fenceLine().FindStringSubmatch(line)
		switch {
		case len(closers) > 0 && (fileLine().MatchString(line) || verbLine().MatchString(line)):
			return chooseCloser(lines, closers, indent, file)
		case found == nil || replacing || !strings.HasPrefix(found[2], marks) || len(found[1]) > len(indent)+3:
		case strings.TrimSpace(found[3]) != "":
			if len(closers)%2 == 1 && isPage(file) {
				return closers[len(closers)-1]
			}
			inner = true
		case inner && isPage(file):
			inner = false
		default:
			closers = append(closers, i)
		}
	}
	if len(closers) == 0 {
		return len(lines)
	}
	return chooseCloser(lines, closers, indent, file)
}

func chooseCloser(lines []string, closers []int, indent, file string) int {
	if len(closers) == 1 || slices.ContainsFunc(lines[:closers[0]], searchMark().MatchString) {
		return closers[0]
	}
	if isPage(file) {
		return closers[len(closers)-1]
	}
	for _, end := range closers {
		if _, err := parse(file, strings.Join(dedent(lines[:end], indent), "\n")+"\n"); err == nil {
			return end
		}
	}
	return closers[0]
}

func isPage(file string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(path.Ext(file)))
}

func parse(file, code string) (*lang.File, error) {
	opening := lang.TraitsOf(file).Opening
	if keyword, _, _ := strings.Cut(opening, " "); opening != "" && !strings.Contains("\n"+code, "\n"+keyword+" ") {
		code = opening + " " + code
	}
	return lang.ParseFragment(file, []byte(code))
}

func dedent(lines []string, indent string) []string {
	plain := make([]string, len(lines))
	for i, line := range lines {
		if !strings.HasPrefix(line, indent) && strings.TrimSpace(line) != "" {
			return lines
		}
		plain[i] = strings.TrimPrefix(line, indent)
	}
	return plain
}

// split divides a block that begins with a file's marker at each such marker.
func (b block) split(lines []string, files Files) []part {
	var parts []part
	start := 0
	for i, line := range lines {
		if file := innerMarker(line, files); file != "" && (i == 0 || start > 0) && (b.path == "" || start > 0 || b.path == file) {
			if i > 0 {
				parts = append(parts, part{block: &block{path: b.path, tag: b.tag, text: unfenced(lines[start:i])}})
			}
			b.path, start = file, i+1
		}
	}
	if b.text = strings.Join(lines[start:], "\n"); b.open {
		b.text = strings.TrimRight(b.text, "\n")
	}
	if start < len(lines) {
		b.text += "\n"
	}
	return append(parts, part{block: &b})
}

func innerMarker(line string, files Files) string {
	uncommented := strings.TrimLeft(line, "/# ")
	if found := fileLine().FindStringSubmatch(uncommented); found != nil && pathWord().MatchString(found[1]) {
		return found[1]
	}
	if uncommented == files.Sole || slices.Contains(files.Paths, uncommented) {
		return uncommented
	}
	return ""
}

// fits reports whether a block's tag allows that it is a file's code, and not usage or output.
func (b block) fits(file string) bool {
	tagged := cmp.Or(lang.TraitsNamed(b.tag).Family, lang.TraitsOf("a."+b.tag).Family)
	if wanted := lang.TraitsOf(file); wanted.Name != "" {
		return b.tag == "" || tagged == wanted.Family
	}
	return tagged == "" && !slices.Contains([]string{"bash", "sh", "shell", "console", "output"}, b.tag) || "."+b.tag == path.Ext(file)
}
