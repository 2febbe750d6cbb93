package python

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// pyproject is what a manifest says of dependencies. The entries that are of type any are a text or a table.
type pyproject struct {
	Project struct {
		Name         string
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		Poetry struct {
			Name         string
			Dependencies map[string]any
			Development  map[string]any `toml:"dev-dependencies"`
			Group        map[string]struct{ Dependencies map[string]any }
			Source       []any
		}
		PDM struct {
			Development map[string][]string `toml:"dev-dependencies"`
			Source      []any
		}
		UV struct {
			Development []string `toml:"dev-dependencies"`
			Workspace   *struct{}
			Sources     map[string]any
			Index       []any
		}
		Hatch hatchSettings
	}
}

type hatchSettings struct {
	Envs map[string]struct {
		Dependencies, Features []string
		Extra                  []string `toml:"extra-dependencies"`
		Groups                 []string `toml:"dependency-groups"`
	}
}

// readPyproject takes Hatch's environments from hatch.toml too. What cannot be read names nothing.
func readPyproject(tree fs.FS) (m pyproject) {
	_ = toml.Unmarshal([]byte(toolchain.ReadText(tree, "pyproject.toml")), &m)
	_ = toml.Unmarshal([]byte(toolchain.ReadText(tree, "hatch.toml")), &m.Tool.Hatch)
	return m
}

// forTests lists the extras, groups or environments that hold what tests need.
func forTests[T any](groups map[string]T) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(groups)), func(name string) bool {
		return !spell.OneOf(name, "test", "tests", "testing", "dev", "develop", "development", "hatch-test", "default")
	})
}

// packages lists what the code and its tests need, as pip takes them.
func (m pyproject) packages() []string {
	wanted := slices.Concat(m.Project.Dependencies, m.Tool.UV.Development, poetryPackages(m.Tool.Poetry.Dependencies), poetryPackages(m.Tool.Poetry.Development))
	groups := append(forTests(m.Groups), forTests(m.Project.Extras)...)
	for _, name := range forTests(m.Tool.Hatch.Envs) {
		env := m.Tool.Hatch.Envs[name]
		wanted, groups = slices.Concat(wanted, env.Dependencies, env.Extra), slices.Concat(groups, env.Features, env.Groups)
	}
	for _, name := range forTests(m.Tool.Poetry.Group) {
		wanted = append(wanted, poetryPackages(m.Tool.Poetry.Group[name].Dependencies)...)
	}
	for _, name := range forTests(m.Tool.PDM.Development) {
		wanted = append(wanted, m.Tool.PDM.Development[name]...)
	}
	return m.expand(wanted, groups)
}

// expand adds the entries of groups and extras, and of those that they include.
// An entry that names the project itself stands for its extras.
func (m pyproject) expand(entries, groups []string) (packages []string) {
	for done := 0; len(entries) > 0 || done < len(groups); {
		if len(entries) == 0 {
			name := groups[done]
			if done++; slices.Index(groups, name) < done-1 {
				continue
			}
			entries = slices.Clone(m.Project.Extras[name])
			for _, entry := range m.Groups[name] {
				entries, groups = append(entries, textOf(entry, "")), append(groups, textOf(entry, "include-group"))
			}
			continue
		}
		entry := entries[0]
		entries = entries[1:]
		if name, extras, _ := strings.Cut(entry, "["); m.Project.Name != "" && spell.SnakeCase(name) == spell.SnakeCase(m.Project.Name) {
			groups = append(groups, strings.FieldsFunc(extras, func(r rune) bool { return strings.ContainsRune(", ]", r) })...)
		} else if packageName.MatchString(entry) && !slices.Contains(packages, entry) {
			packages = append(packages, entry)
		}
	}
	return packages
}

// textOf is an entry that is a text, for the key "", or else the text of a key in its table.
func textOf(entry any, key string) string {
	if table, ok := entry.(map[string]any); ok {
		entry = table[key]
	} else if key != "" {
		return ""
	}
	text, _ := entry.(string)
	return text
}

func poetryPackages(dependencies map[string]any) (packages []string) {
	for _, name := range slices.Sorted(maps.Keys(dependencies)) {
		entry := dependencies[name]
		table, _ := entry.(map[string]any)
		if extras, ok := table["extras"].([]any); ok {
			var names []string
			for _, extra := range extras {
				names = append(names, textOf(extra, ""))
			}
			name += "[" + strings.Join(names, ",") + "]"
		}
		if name != "python" && table["optional"] != true && table["markers"] == nil && table["python"] == nil && table["platform"] == nil {
			packages = append(packages, name+pipRange(strings.ReplaceAll(textOf(entry, "")+textOf(entry, "version"), " ", "")))
		}
	}
	return packages
}

var poetryRange = regexp.MustCompile(`^([\^~]?)((0\.)*)(\d+)[\w.*]*$`)

// pipRange turns Poetry's versions into pip's, and leaves open those that pip cannot say.
func pipRange(versions string) string {
	match := poetryRange.FindStringSubmatch(versions)
	switch {
	case match == nil && spell.HasPrefix(versions, "<", ">", "==", "!=", "~=") && !strings.Contains(versions, "|"):
		return versions
	case match == nil:
		return ""
	case match[1] == "^":
		first, _ := strconv.Atoi(match[4])
		return ">=" + versions[1:] + ",<" + match[2] + strconv.Itoa(first+1)
	case match[1] == "~" && strings.Count(versions, ".") < 2:
		return "~=" + versions[1:] + ".0"
	case match[1] == "~":
		return "~=" + versions[1:]
	}
	return "==" + versions
}

// hasOwnSources reports whether a name may mean another package than the public index's, which only the project's tool can find.
func (m pyproject) hasOwnSources() bool {
	lists := []map[string]any{m.Tool.Poetry.Dependencies, m.Tool.Poetry.Development}
	for _, group := range m.Tool.Poetry.Group {
		lists = append(lists, group.Dependencies)
	}
	for _, list := range lists {
		for _, entry := range list {
			if textOf(entry, "path")+textOf(entry, "git")+textOf(entry, "url") != "" {
				return true
			}
		}
	}
	return len(m.Tool.Poetry.Source)+len(m.Tool.PDM.Source)+len(m.Tool.UV.Sources)+len(m.Tool.UV.Index) > 0
}
