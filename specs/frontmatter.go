package specs

import (
	"slices"
	"strings"
)

// field is a "key: value" line. Front matter and ProductSpec's blocks only look
// like YAML: their values hold bare colons and quotes that a YAML parser refuses.
type field struct {
	key, value string
	line       int
	// opens is set when the line begins a list entry, and nested when it is indented.
	opens, nested bool
}

type fields []field

var fieldLine = pattern(`^([A-Za-z_][\w-]*)\s*:(?:\s+(.*))?$`)

// readFields reads lines, the first of which has the number first. A line with
// no key is a list entry with only a value, or goes on with the value above.
func readFields(lines []string, first int) fields {
	var read fields
	for i, line := range lines {
		text := strings.TrimSpace(line)
		if text == "" || text[0] == '#' {
			continue
		}
		next := field{line: first + i, nested: indentOf(line) > 0}
		if marker := bullet().FindString(text); marker != "" {
			next.opens, text = true, text[len(marker):]
		}
		switch match := fieldLine().FindStringSubmatch(text); {
		case match != nil:
			next.key, next.value = match[1], match[2]
		case next.opens || len(read) == 0:
			next.value = text
		default:
			last := &read[len(read)-1]
			if len(last.value) < maxFieldBytes {
				last.value = strings.TrimSpace(strings.TrimLeft(last.value, ">|") + " " + text)
				continue
			}
			next.value = text
		}
		read = append(read, next)
	}
	return read
}

// maxFieldBytes bounds the cost of joining a wrapped value.
const maxFieldBytes = 16 << 10

// text is the value without its quotes.
func (f field) text() string {
	value := f.value
	if len(value) < 2 || value[0] != value[len(value)-1] || value[0] != '"' && value[0] != '\'' {
		return value
	}
	return strings.ReplaceAll(value[1:len(value)-1], `\"`, `"`)
}

// get is the last value given for a key, or "".
func (fs fields) get(key string) string {
	for _, f := range slices.Backward(fs) {
		if strings.EqualFold(f.key, key) {
			return f.text()
		}
	}
	return ""
}

// top keeps the fields that belong to no other.
func (fs fields) top() fields {
	return slices.DeleteFunc(slices.Clone(fs), func(f field) bool { return f.nested || f.opens })
}

// under gives the fields that belong to the top-level one with that key.
func (fs fields) under(key string) fields {
	start := slices.IndexFunc(fs, func(f field) bool { return strings.EqualFold(f.key, key) && !f.opens }) + 1
	if start == 0 {
		return nil
	}
	end := start
	for end < len(fs) && (fs[end].nested || fs[end].opens) {
		end++
	}
	return fs[start:end]
}

// entries splits the fields of a list into its entries.
func (fs fields) entries() []fields {
	var entries []fields
	for _, f := range fs {
		if f.opens || len(entries) == 0 {
			entries = append(entries, nil)
		}
		entries[len(entries)-1] = append(entries[len(entries)-1], f)
	}
	return entries
}

// cutFrontMatter reads the front matter and blanks its lines, so that the rest
// keep their numbers. Blank lines, a title or an earlier block may stand above it.
func cutFrontMatter(lines []string) fields {
	var matter fields
	titled := false
	for i := 0; i+1 < len(lines); i++ {
		switch {
		case isBlank(lines[i]):
		case isRule(lines[i]) && fieldLine().MatchString(strings.TrimSpace(lines[i+1])):
			length := slices.IndexFunc(lines[i+1:], isRule)
			if length < 0 || titled && slices.ContainsFunc(lines[i+1:i+1+length], isBlank) {
				return matter
			}
			matter = append(matter, readFields(lines[i+1:i+1+length], i+2)...)
			clear(lines[i : i+length+2])
		case titled:
			return matter
		default:
			titled = true
		}
	}
	return matter
}

func isRule(line string) bool { return strings.TrimRight(line, " \t") == "---" }
