package rules

import (
	"encoding/json"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
	"assay/pipeline/lang/spell"
)

// template matches source that a template engine reads before the language does.
var template = signs.New(`\{%|<%|\{\{\s*\.?\w+[\w. ]*\}\}`)

func syntaxError(a *audit, f *file) {
	if problem, ok := errors.AsType[*lang.Error](f.now.err); ok && f.before.err == nil {
		a.suspect(!template.Matches(f.now.text) && !f.signs.Dialect.Matches(f.now.text), f.Name, problem.Line, "This does not parse: %s", brief(problem.Message))
	}
}

// reader returns the first fault of a text in one format, and its line if known.
type reader func(text string) (line int, err error)

func (a *audit) validate(f *file, format string, read reader) {
	line, err := read(strings.TrimPrefix(f.now.text, "\ufeff"))
	if err == nil || strings.TrimSpace(f.now.text) == "" {
		return
	}
	if _, already := read(f.before.text); already == nil || f.before.text == "" {
		a.suspect(!containsAny(f.now.text, "{{", "{%", "<%"), f.Name, line, "This is not valid %s: %v", format, err)
	}
}

// commented matches JSON files whose readers allow comments and trailing commas.
var commented = lang.Tools().Commented.Or(signs.New(`(^|/)(\.?devcontainer\.json$|\.(vscode|devcontainer)/)`))

func invalidJSON(a *audit, f *file) {
	if path.Ext(f.Name) != ".json" || commented.Matches(f.Name) {
		return
	}
	a.validate(f, "JSON", func(text string) (int, error) {
		err := json.Unmarshal([]byte(text), new(json.RawMessage))
		if problem, ok := errors.AsType[*json.SyntaxError](err); ok {
			return 1 + strings.Count(text[:max(0, problem.Offset-1)], "\n"), err
		}
		return 0, err
	})
}

var yamlLine = signs.New(`line (\d+)`)

func invalidYAML(a *audit, f *file) {
	if !spell.OneOf(path.Ext(f.Name), ".yaml", ".yml") {
		return
	}
	a.validate(f, "YAML", func(text string) (line int, err error) {
		for decoder := yaml.NewDecoder(strings.NewReader(text)); err == nil; {
			err = decoder.Decode(new(yaml.Node))
		}
		if errors.Is(err, io.EOF) {
			return 0, nil
		}
		if at := yamlLine.Regexp().FindStringSubmatch(err.Error()); at != nil {
			line, _ = strconv.Atoi(at[1])
		}
		return line, err
	})
}

func invalidTOML(a *audit, f *file) {
	if path.Ext(f.Name) != ".toml" {
		return
	}
	a.validate(f, "TOML", func(text string) (line int, err error) {
		err = toml.Unmarshal([]byte(text), &map[string]any{})
		if problem, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = problem.Position()
		}
		return line, err
	})
}
