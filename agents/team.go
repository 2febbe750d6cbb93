package agents

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

//go:embed roles/*.md
var embedded embed.FS

const overridesDir = ".assay/roles"

// Team is the roles as one project has them. It is safe for concurrent use.
type Team struct {
	roles    map[string]role
	guidance guidance
}

// Load reads the embedded role files, then the project's overrides, AGENTS.md
// and templates. An override that would widen a grant is an error.
func Load(project fs.FS) (*Team, error) {
	team := &Team{roles: map[string]role{}}
	for _, name := range []string{Analyst, Planner, Tester, Implementer, Reviewer, Documenter} {
		text, err := embedded.ReadFile("roles/" + name + ".md")
		if err == nil {
			team.roles[name], err = parseRole(name, string(text))
		}
		if err != nil {
			return nil, fmt.Errorf("read the built-in %s: %w", name, err)
		}
	}
	entries, err := fs.ReadDir(project, overridesDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read %s: %w", overridesDir, err)
	}
	for _, entry := range entries {
		file := path.Join(overridesDir, entry.Name())
		if err := team.override(project, file); err != nil {
			return nil, fmt.Errorf("read %s: %w", file, err)
		}
	}
	if team.guidance, err = loadGuidance(project); err != nil {
		return nil, err
	}
	return team, nil
}

func (t *Team) override(project fs.FS, file string) error {
	name, isRole := strings.CutSuffix(path.Base(file), ".md")
	if !isRole || name == "README" {
		return nil
	}
	builtIn, known := t.roles[name]
	if !known {
		return errors.New("there is no such role; name it analyst, planner, tester, implementer, reviewer or documenter")
	}
	if info, err := fs.Lstat(project, file); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file; copy the role's text there")
	}
	text, err := fs.ReadFile(project, file)
	if err != nil {
		return err
	}
	t.roles[name], err = builtIn.override(string(text))
	return err
}
