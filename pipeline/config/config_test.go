package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
)

// load writes both files under a new home, with the project in ~/work/app.
func load(t *testing.T, user, project string) (Config, error) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	for name, text := range map[string]string{".config/assay/config.toml": user, "work/app/.assay/config.toml": project} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Load(filepath.Join(home, "work/app"))
}

func TestLayers(t *testing.T) {
	t.Setenv("ASSAY_MODEL", "from-env")
	got, err := load(t, `
model = "user"
seed = 1
window = 4096
ascii = true
sandbox = {read = ["~/data"], memory = "1.5GB"}
roles.planner = {model = "big", host = "http://box/v1", api = "openai", key_env = "KEY"}
roles.tester = {model = "big", host = "http://box"}
[repository."~/work"]
candidates = 3
sandbox.network = true
[repository."~/work/ap"]
sandbox.off = true
`, "\ufeffmodel = 'project'\r\nseed = 2\r\ncandidates = 9\r\ngates.tests = 'make test'\r\nroles.tester.model = 'small'\r\n[[ladder]]\r\nmodel = 'next'")
	want := Config{
		Model: "from-env", Seed: 2, Window: 4096, Candidates: 3, ASCII: true,
		Gates:   []evidence.Gate{{Kind: evidence.Suite, Command: "make test"}},
		Roles:   map[string]Seat{"planner": {"big", "http://box/v1", OpenAI, "KEY"}, "tester": {Model: "small"}},
		Ladder:  []Seat{{Model: "next"}},
		Sandbox: Sandbox{Network: true, Read: []string{filepath.Join(home(), "data")}, Memory: 3 << 29},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestARepositoryCannotGrantItselfAnything(t *testing.T) {
	for _, line := range []string{
		"allow_remote = true", "ALLOW_REMOTE = true", "roles.planner.host = 'http://x'", "roles = {tester = {key_env = 'K'}}",
		"ladder = [{model = 'm', host = 'http://x'}]", "sandbox.off = true", "sandbox.network = true", "sandbox.write = ['/']",
		"sandbox.read = ['/']", "sandbox.env = ['K']", "sandbox.memory = '99GB'", "repository.'/'.sandbox.off = true",
	} {
		if _, err := load(t, "", line); err == nil || !strings.Contains(err.Error(), "a repository's file cannot") {
			t.Errorf("in the project, %s gave %v", line, err)
		}
		if _, err := load(t, line, ""); err != nil {
			t.Errorf("in the user's file, %s gave %v", line, err)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nengine = 'x'":                    `config.toml:2: there is no setting "engine"`,
		"[sandbox]\n\nnet = true":           `config.toml:3: there is no setting "sandbox.net"`,
		"\nseed = 'x'":                      "config.toml:2: this setting takes no string",
		"\n\nmodel = ":                      "config.toml:3: ",
		"\ntimeout = 'soon'":                `config.toml:2: "timeout": "soon" is not a length of time`,
		"\ncandidates = -1":                 `config.toml:2: "candidates"`,
		"\n[roles.coder]":                   `config.toml:2: "roles.coder": there is no such role`,
		"[[ladder]]\nmodel='a'\n[[ladder]]": `config.toml:3: "ladder.1": each rung needs a model`,
		"[roles.tester]\nkey_env = 'sk-1'":  `config.toml:2: "roles.tester.key_env": write the name`,
		"[sandbox]\nwrite = ['out']":        `config.toml:2: "sandbox.write": "out" must start`,
		"[sandbox]\nmemory = '4'":           `config.toml:2: "sandbox.memory": "4" is not a size`,
		"rules.off = ['nonsense']":          `no rule is named "nonsense"`,
	} {
		if _, err := load(t, text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
	t.Setenv("ASSAY_SEED", "many")
	if _, err := load(t, "", ""); err == nil || !strings.HasPrefix(err.Error(), "ASSAY_SEED: ") {
		t.Errorf("got %v", err)
	}
}

func TestFolders(t *testing.T) {
	t.Setenv("HOME", "/h")
	t.Setenv("XDG_STATE_HOME", "/s")
	t.Setenv("XDG_CONFIG_HOME", "relative")
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("XDG_DATA_HOME", "")
	got := strings.Join([]string{StateDir(), Dir(), CacheDir(), DataDir()}, " ")
	if got != "/s/assay /h/.config/assay /h/.cache/assay /h/.local/share/assay" {
		t.Error(got)
	}
}

func TestStarterWorksAsItStandsAndUncommented(t *testing.T) {
	spec, settings := Starter()[0], Starter()[1]
	c, err := load(t, "", regexp.MustCompile(`(?m)^# `).ReplaceAllString(settings.Text, ""))
	if err != nil || len(c.Gates) != 4 {
		t.Errorf("got %+v, %v", c, err)
	}
	book, err := specs.NewRulebook("", lang.Known{})
	if err != nil {
		t.Fatal(err)
	}
	contract, err := specs.Compile(specs.Document{Name: spec.Path, Text: spec.Text}, book)
	if err != nil || len(contract.Criteria) != 4 || len(contract.Warnings) > 0 {
		t.Errorf("got %+v, %v", contract, err)
	}
}
