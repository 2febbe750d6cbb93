package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/rules"
)

// document is a config.toml. Only the user's may have sections for repositories.
type document struct {
	layer
	Repositories map[string]layer `toml:"repository"`
}

// layer is settings as they are written. What is nil or empty is not set.
type layer struct {
	Model       *string         `toml:"model"`
	Seed        *int            `toml:"seed"`
	Window      *int            `toml:"window"`
	Candidates  *int            `toml:"candidates"`
	Timeout     string          `toml:"timeout"`
	AllowRemote *bool           `toml:"allow_remote"`
	Theme       *string         `toml:"theme"`
	ASCII       *bool           `toml:"ascii"`
	Setup       *string         `toml:"setup"`
	Gates       gateLayer       `toml:"gates"`
	Roles       map[string]Seat `toml:"roles"`
	Ladder      []Seat          `toml:"ladder"`
	Sandbox     sandboxLayer    `toml:"sandbox"`
	Rules       rules.Settings  `toml:"rules"`
}

type gateLayer struct {
	Build string `toml:"build"`
	Types string `toml:"types"`
	Lint  string `toml:"lint"`
	Tests string `toml:"tests"`
}

type sandboxLayer struct {
	Off     *bool    `toml:"off"`
	Network *bool    `toml:"network"`
	Write   []string `toml:"write"`
	Read    []string `toml:"read"`
	Env     []string `toml:"env"`
	Memory  string   `toml:"memory"`
}

// sectionsFor gives the sections for dir and the folders above it, outermost first.
func (d document) sectionsFor(dir string) (sections []layer) {
	if dir == "" {
		return nil
	}
	outermost := func(a, b string) int { return cmp.Or(cmp.Compare(canonical(a), canonical(b)), cmp.Compare(a, b)) }
	for _, path := range slices.SortedFunc(maps.Keys(d.Repositories), outermost) {
		if inside, err := filepath.Rel(canonical(path), canonical(dir)); err == nil && filepath.IsLocal(inside) {
			sections = append(sections, d.Repositories[path])
		}
	}
	return sections
}

// apply puts a layer that has been checked over c.
func (c *Config) apply(l layer) {
	set(&c.Model, l.Model)
	set(&c.Seed, l.Seed)
	set(&c.Window, l.Window)
	set(&c.Candidates, l.Candidates)
	set(&c.AllowRemote, l.AllowRemote)
	set(&c.Theme, l.Theme)
	set(&c.ASCII, l.ASCII)
	set(&c.Setup, l.Setup)
	c.Theme = expand(c.Theme)
	if timeout, err := parseTimeout(l.Timeout); err == nil {
		c.Timeout = timeout
	}
	if gates := l.Gates.list(); len(gates) > 0 {
		c.Gates = gates
	}
	if l.Ladder != nil {
		c.Ladder = l.Ladder
	}
	// A seat is replaced whole, so a project cannot choose what the user's key pays for.
	if c.Roles == nil {
		c.Roles = map[string]Seat{}
	}
	maps.Copy(c.Roles, l.Roles)
	c.Sandbox.apply(l.Sandbox)
	c.Rules.Off = append(c.Rules.Off, l.Rules.Off...)
	c.Rules.Require = append(c.Rules.Require, l.Rules.Require...)
	c.Rules.Custom = append(c.Rules.Custom, l.Rules.Custom...)
}

func (s *Sandbox) apply(l sandboxLayer) {
	set(&s.Off, l.Off)
	set(&s.Network, l.Network)
	for _, path := range l.Write {
		s.Write = append(s.Write, expand(path))
	}
	for _, path := range l.Read {
		s.Read = append(s.Read, expand(path))
	}
	s.Env = append(s.Env, l.Env...)
	if memory, err := parseSize(l.Memory); err == nil {
		s.Memory = memory
	}
}

func set[T any](setting, value *T) {
	if value != nil {
		*setting = *value
	}
}

func (g gateLayer) list() []evidence.Gate {
	return slices.DeleteFunc([]evidence.Gate{
		{Kind: evidence.Build, Command: g.Build},
		{Kind: evidence.TypeCheck, Command: g.Types},
		{Kind: evidence.Lint, Command: g.Lint},
		{Kind: evidence.Suite, Command: g.Tests},
	}, func(gate evidence.Gate) bool { return gate.Command == "" })
}
