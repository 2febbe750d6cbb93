package rules

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"

	"assay/pipeline/evidence"
)

// Settings is a team's configuration of the validator.
type Settings struct {
	// Off names the rules that do not run.
	Off []string `toml:"off"`
	// Require lists files, folders or globs that the project must have.
	Require []string     `toml:"require"`
	Custom  []CustomRule `toml:"custom"`
}

// CustomRule reports every added line that matches a regular expression.
type CustomRule struct {
	Name    string `toml:"name"`
	Pattern string `toml:"pattern"`
	Message string `toml:"message"`
	// Files holds globs or folders; empty means every file.
	Files []string `toml:"files"`
	// Severity is an error unless it says note.
	Severity evidence.Severity `toml:"severity"`
}

// Validate reports every setting that cannot be used.
func (s Settings) Validate() error {
	var problems []error
	globs := slices.Clone(s.Require)
	known := map[string]Rule{}
	for _, rule := range All() {
		known[rule.Name] = rule
	}
	for _, custom := range s.Custom {
		if _, taken := known[custom.Name]; taken || custom.Name == "" {
			problems = append(problems, fmt.Errorf("rules.custom: the name %q is empty or taken; choose another", custom.Name))
		}
		known[custom.Name] = Rule{Name: custom.Name}
		problems = append(problems, custom.validate())
		globs = append(globs, custom.Files...)
	}
	for _, name := range s.Off {
		if rule, ok := known[name]; !ok {
			problems = append(problems, fmt.Errorf("rules.off: no rule is named %q; docs/validator.md lists them", name))
		} else if rule.Taints {
			problems = append(problems, fmt.Errorf("rules.off: %q guards the evidence and always runs; waive its finding instead", name))
		}
	}
	for _, glob := range globs {
		if _, err := path.Match(glob, ""); err != nil || glob == "" {
			problems = append(problems, fmt.Errorf("rules: %q is no path or glob; write one such as docs/*.md", glob))
		}
	}
	return errors.Join(problems...)
}

func (c CustomRule) validate() error {
	if c.Pattern == "" {
		return fmt.Errorf("rules.custom %q: it has no pattern; give a regular expression", c.Name)
	}
	if _, err := regexp.Compile(c.Pattern); err != nil {
		return fmt.Errorf("rules.custom %q: correct its pattern: %w", c.Name, err)
	}
	if c.Severity != "" && c.Severity != evidence.Error && c.Severity != evidence.Note {
		return fmt.Errorf("rules.custom %q: there is no severity %q; write error or note", c.Name, c.Severity)
	}
	return nil
}
