package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var roles = []string{"analyst", "planner", "tester", "implementer", "reviewer", "documenter"}

// checker gathers all that is wrong with one file.
type checker struct {
	path     string
	lines    map[string]int
	trusted  bool
	problems []error
}

// refuse reports a key if it is bad, at its own line or that of the table around it.
func (c *checker) refuse(bad bool, key, why string) {
	if !bad {
		return
	}
	at := key
	for c.lines[at] == 0 && strings.Contains(at, ".") {
		at = at[:strings.LastIndex(at, ".")]
	}
	c.problems = append(c.problems, fmt.Errorf("%s:%d: %q: %s", c.path, max(1, c.lines[at]), key, why))
}

// reserve refuses a key that is set, unless the file is the user's.
func (c *checker) reserve(isSet bool, key, what string) {
	c.refuse(isSet && !c.trusted, key, fmt.Sprintf(
		`a repository's file cannot %s; remove it here and, if you trust it, set it in %s under [repository."%s"]`,
		what, filepath.Join(Dir(), fileName), canonical(filepath.Dir(filepath.Dir(c.path)))))
}

func (c *checker) document(d document) {
	c.layer("", d.layer)
	c.reserve(d.Repositories != nil, "repository", "hold sections for repositories")
	for _, path := range slices.Sorted(maps.Keys(d.Repositories)) {
		key := join("repository", path)
		c.absolute(key, path)
		c.layer(key, d.Repositories[path])
	}
}

func (c *checker) layer(table string, l layer) {
	for i, count := range []*int{l.Seed, l.Window, l.Candidates} {
		c.refuse(count != nil && *count < 0, join(table, []string{"seed", "window", "candidates"}[i]), "write a whole number, 0 or more")
	}
	if _, err := parseTimeout(l.Timeout); err != nil {
		c.refuse(l.Timeout != "", join(table, "timeout"), err.Error())
	}
	c.reserve(isOn(l.AllowRemote), join(table, "allow_remote"), "allow remote models")
	for _, role := range slices.Sorted(maps.Keys(l.Roles)) {
		key := join(table, "roles."+role)
		c.refuse(!slices.Contains(roles, role), key, "there is no such role; write one of "+strings.Join(roles, ", "))
		c.seat(key, l.Roles[role])
	}
	for i, rung := range l.Ladder {
		key := join(table, fmt.Sprint("ladder.", i))
		c.refuse(rung.Model == "", key, "each rung needs a model")
		c.seat(key, rung)
	}
	c.sandbox(join(table, "sandbox"), l.Sandbox)
}

func (c *checker) seat(table string, s Seat) {
	c.reserve(s.Host != "", join(table, "host"), "name a model host")
	c.reserve(s.API != "" && s.API != Ollama, join(table, "api"), "choose a model server")
	c.reserve(s.KeyEnv != "", join(table, "key_env"), "name a key")
	c.refuse(!slices.Contains([]string{"", Ollama, OpenAI}, s.API), join(table, "api"), `write "ollama" or "openai"`)
	c.refuse(s.API == OpenAI && s.Host == "", join(table, "api"), `it needs a host, such as "http://127.0.0.1:8080/v1"`)
	// The value is not shown, as it may be the key itself.
	c.refuse(s.KeyEnv != "" && !regexp.MustCompile(`^[A-Za-z_]\w*$`).MatchString(s.KeyEnv), join(table, "key_env"),
		"write the name of the environment variable that holds the key, never the key")
}

func (c *checker) sandbox(table string, s sandboxLayer) {
	const loosen = "loosen the sandbox"
	c.reserve(isOn(s.Off), join(table, "off"), loosen)
	c.reserve(isOn(s.Network), join(table, "network"), loosen)
	c.reserve(len(s.Write) > 0, join(table, "write"), loosen)
	c.reserve(len(s.Read) > 0, join(table, "read"), loosen)
	c.reserve(len(s.Env) > 0, join(table, "env"), loosen)
	c.reserve(s.Memory != "", join(table, "memory"), "set the sandbox's limits")
	c.absolute(join(table, "write"), s.Write...)
	c.absolute(join(table, "read"), s.Read...)
	if _, err := parseSize(s.Memory); err != nil {
		c.refuse(s.Memory != "", join(table, "memory"), err.Error())
	}
}

func (c *checker) absolute(key string, paths ...string) {
	for _, path := range paths {
		c.refuse(!filepath.IsAbs(expand(path)), key, fmt.Sprintf("%q must start with / or ~/", path))
	}
}

func isOn(setting *bool) bool { return setting != nil && *setting }
