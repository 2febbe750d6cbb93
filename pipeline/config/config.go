// Package config reads settings from the user's file, the project's file and
// the environment. It must never let a repository's file choose where prompts
// go, or loosen the sandbox.
package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"assay/pipeline/evidence"
	"assay/pipeline/rules"
)

// Config is every setting. A zero value means that assay chooses.
type Config struct {
	Model                    string
	Seed, Window, Candidates int
	// Timeout bounds each of the project's commands. Zero leaves it to the pipeline.
	Timeout     time.Duration
	AllowRemote bool
	Theme       string
	ASCII       bool
	// Setup and Gates take the place of what is detected.
	Setup string
	Gates []evidence.Gate
	// Roles holds seats by role name, and Ladder those to escalate to, in order.
	Roles   map[string]Seat
	Ladder  []Seat
	Sandbox Sandbox
	Rules   rules.Settings
}

// The protocols that a Seat's server may speak.
const (
	Ollama = "ollama"
	OpenAI = "openai"
)

// Seat is a model and where it is served. An empty Model is the run's, an empty
// Host is OLLAMA_HOST, and an empty API is Ollama.
type Seat struct {
	Model string `toml:"model"`
	Host  string `toml:"host"`
	API   string `toml:"api"`
	// KeyEnv names the environment variable that holds the key.
	KeyEnv string `toml:"key_env"`
}

// Sandbox is what commands may do beyond the default. Write and Read hold
// absolute paths, Env the names of variables, and Memory bytes.
type Sandbox struct {
	Off, Network     bool
	Write, Read, Env []string
	Memory           int64
}

const fileName = "config.toml"

// ProjectFile is a project's settings, from its folder.
const ProjectFile = ".assay/" + fileName

// Load reads the settings for the project in projectDir, which is "" outside a
// project. The environment wins over the user's section for this repository,
// that over the project's file, and that over the rest of the user's file.
func Load(projectDir string) (Config, error) {
	user, userErr := read(filepath.Join(Dir(), fileName), true)
	var project document
	var projectErr error
	if projectDir != "" {
		project, projectErr = read(filepath.Join(projectDir, ProjectFile), false)
	}
	c := Config{}
	c.apply(user.layer)
	c.apply(project.layer)
	for _, section := range user.sectionsFor(projectDir) {
		c.apply(section)
	}
	if err := errors.Join(userErr, projectErr, c.applyEnvironment()); err != nil {
		return Config{}, err
	}
	return c, c.Rules.Validate()
}

func (c *Config) applyEnvironment() error {
	text := func(s string) (string, error) { return s, nil }
	return errors.Join(
		fromEnv("ASSAY_MODEL", &c.Model, text),
		fromEnv("ASSAY_SEED", &c.Seed, parseCount),
		fromEnv("ASSAY_WINDOW", &c.Window, parseCount),
		fromEnv("ASSAY_CANDIDATES", &c.Candidates, parseCount),
		fromEnv("ASSAY_TIMEOUT", &c.Timeout, parseTimeout),
		fromEnv("ASSAY_ALLOW_REMOTE", &c.AllowRemote, parseSwitch),
		fromEnv("ASSAY_THEME", &c.Theme, text),
		fromEnv("ASSAY_ASCII", &c.ASCII, parseSwitch),
	)
}

func fromEnv[T any](name string, setting *T, parse func(string) (T, error)) (err error) {
	if value := os.Getenv(name); value != "" {
		if *setting, err = parse(value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func parseCount(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%q is not a count; write a whole number, 0 or more", text)
	}
	return n, nil
}

func parseSwitch(text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("%q is not a switch; write true or false", text)
	}
	return on, nil
}

func parseTimeout(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf(`%q is not a length of time; write one such as "90s" or "10m"`, text)
	}
	return d, nil
}

func parseSize(text string) (int64, error) {
	var n float64
	var unit string
	_, err := fmt.Sscanf(text, "%g%s", &n, &unit)
	shift, known := map[string]int{"MB": 20, "MiB": 20, "GB": 30, "GiB": 30}[unit]
	if err != nil || !known || !(n > 0 && n < 1<<30) {
		return 0, fmt.Errorf(`%q is not a size; write one such as "512MB" or "4GB"`, text)
	}
	return int64(n * float64(int64(1)<<shift)), nil
}
