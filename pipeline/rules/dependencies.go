package rules

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"

	"assay/pipeline/lang/spell"
)

func listsDependencies(name string) bool {
	return spell.OneOf(path.Base(name), "go.mod", "package.json", "pyproject.toml", "requirements.txt")
}

func (f *file) newDependencies() []string {
	if !listsDependencies(f.Name) {
		return nil
	}
	old := dependencies(f.base(), f.before.text)
	return slices.DeleteFunc(dependencies(f.base(), f.now.text), func(name string) bool { return slices.Contains(old, name) })
}

var requirement = newPattern(`(?m)^[A-Za-z][\w.-]*`)

// dependencies lists what a manifest needs directly at run time. A broken one needs nothing.
func dependencies(base, text string) []string {
	switch base {
	case "go.mod":
		var names []string
		if parsed, err := modfile.ParseLax(base, []byte(text), nil); err == nil {
			for _, required := range parsed.Require {
				if !required.Indirect {
					names = append(names, required.Mod.Path)
				}
			}
		}
		return names
	case "package.json":
		var manifest struct{ Dependencies map[string]string }
		_ = json.Unmarshal([]byte(text), &manifest)
		return slices.Sorted(maps.Keys(manifest.Dependencies))
	case "pyproject.toml":
		var manifest struct {
			Project struct{ Dependencies []string }
		}
		_ = toml.Unmarshal([]byte(text), &manifest)
		text = strings.Join(manifest.Project.Dependencies, "\n")
	}
	return requirement.all(text)
}
