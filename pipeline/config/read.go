package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const maxFile = 1 << 20

// read gives an empty document for a file that does not exist.
func read(path string, trusted bool) (document, error) {
	var d document
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return d, nil
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxFile) {
		return d, fmt.Errorf("read settings: %s is not a text file under 1 MB; mend or remove it", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return d, fmt.Errorf("read settings: %w", err)
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&d); err != nil {
		return document{}, explain(path, err)
	}
	c := checker{path: path, lines: keyLines(text), trusted: trusted}
	c.document(d)
	return d, errors.Join(c.problems...)
}

// SetupIn is the set-up command that the text of a project's file names.
func SetupIn(text string) string {
	var l struct{ Setup string }
	_ = toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &l) // A file that cannot be read names none.
	return l.Setup
}

func explain(path string, err error) error {
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		var problems []error
		for _, e := range unknown.Errors {
			line, _ := e.Position()
			problems = append(problems, fmt.Errorf("%s:%d: there is no setting %q; docs/configuration.md lists them", path, line, strings.Join(e.Key(), ".")))
		}
		return errors.Join(problems...)
	case errors.As(err, &malformed):
		line, _ := malformed.Position()
		// The library would name Go's types.
		cause := regexp.MustCompile(`cannot decode TOML (\w+) into .*`).ReplaceAllString(err.Error(), "this setting takes no $1")
		return fmt.Errorf("%s:%d: %s; see docs/configuration.md", path, line, strings.TrimPrefix(cause, "toml: "))
	}
	return fmt.Errorf("%s: %w; see docs/configuration.md", path, err)
}

// keyLines gives the line on which each dotted key first appears. The key of a
// table in an array ends in its index.
func keyLines(text []byte) map[string]int {
	lines, counts := map[string]int{}, map[string]int{}
	var parser unstable.Parser
	var table string
	for parser.Reset(text); parser.NextExpression(); {
		expression, key := parser.Expression(), ""
		if expression.Kind == unstable.KeyValue {
			key = table
		}
		var line int
		for parts := expression.Key(); parts.Next(); {
			key, line = join(key, string(parts.Node().Data)), parser.Shape(parts.Node().Raw).Start.Line
			if lines[key] == 0 {
				lines[key] = line
			}
		}
		switch expression.Kind {
		case unstable.Table:
			table = key
		case unstable.ArrayTable:
			table = join(key, fmt.Sprint(counts[key]))
			lines[table] = line
			counts[key]++
		}
	}
	return lines
}

func join(table, key string) string {
	if table == "" {
		return key
	}
	return table + "." + key
}
