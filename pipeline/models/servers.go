// Package models gives each role its model. It connects to servers, has runs
// take turns at them, and records every call. It knows nothing of prompts.
package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"assay/agents"
	"assay/agents/llm"
	"assay/agents/setup"
	"assay/pipeline/config"
	"assay/pipeline/run"
)

// host is one model server, and the queue for it.
type host struct {
	llm.Server
	queue  turnstile
	models map[string]llm.Model
}

// Options say where models come from.
type Options struct {
	Config config.Config
	// Host, if set, is the Ollama to use.
	Host string
	// Replay, if set, answers every call from a recording.
	Replay *llm.Recording
	Say    func(line string)
}

// Servers connects to model servers when a role first needs them. It is safe for concurrent use.
type Servers struct {
	options Options
	mu      sync.Mutex
	hosts   map[config.Seat]*host
	started []*setup.Ollama
}

// New connects to nothing yet.
func New(o Options) *Servers { return &Servers{options: o, hosts: map[config.Seat]*host{}} }

// Close stops any Ollama that was started here.
func (m *Servers) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	var err error
	for _, ollama := range m.started {
		err = errors.Join(err, ollama.Stop())
	}
	m.started = nil
	return err
}

// drop forgets a server that has gone away, so that the next run starts it again.
func (m *Servers) drop(gone *host) {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.hosts, func(_ config.Seat, h *host) bool { return h == gone })
}

func (m *Servers) connect(ctx context.Context, seat config.Seat) (*host, error) {
	seat.Model, seat.API = "", cmp.Or(seat.API, config.Ollama)
	if m.options.Replay != nil {
		seat = config.Seat{}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if known, ok := m.hosts[seat]; ok {
		return known, nil
	}
	server, err := m.dial(ctx, seat)
	if err != nil {
		return nil, err
	}
	m.hosts[seat] = &host{Server: server, models: map[string]llm.Model{}}
	return m.hosts[seat], nil
}

func (m *Servers) dial(ctx context.Context, seat config.Seat) (llm.Server, error) {
	o := m.options
	settings := llm.Options{Host: seat.Host, Key: os.Getenv(seat.KeyEnv), Window: o.Config.Window, AllowRemote: o.Config.AllowRemote}
	switch {
	case o.Replay != nil:
		return llm.NewReplay(*o.Replay), nil
	case seat.KeyEnv != "" && settings.Key == "":
		return nil, fmt.Errorf("reach a model: key_env names $%s, which is empty. Export the key under that name", seat.KeyEnv)
	case seat.API == config.OpenAI:
		return llm.NewOpenAI(settings)
	case seat.Host == "":
		ollama, err := setup.Ensure(ctx, setup.Options{Host: o.Host, DataDir: config.DataDir(), Say: o.Say})
		if err != nil {
			return nil, err
		}
		m.started, settings.Host = append(m.started, ollama), ollama.Host
	}
	return llm.NewOllama(settings)
}

// describe fixes a model's window once, so that no call reloads it.
func (m *Servers) describe(ctx context.Context, seat config.Seat) (*host, llm.Model, error) {
	server, err := m.connect(ctx, seat)
	if err != nil {
		return nil, llm.Model{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	model, ok := server.models[seat.Model]
	if !ok {
		if model, err = server.Describe(ctx, seat.Model); err != nil {
			return nil, model, err
		}
		server.models[seat.Model] = model
	}
	return server, model, nil
}

func (m *Servers) installed(ctx context.Context) ([]llm.Model, error) {
	server, err := m.connect(ctx, config.Seat{})
	if err != nil {
		return nil, err
	}
	return server.Models(ctx)
}

// memory is that of the Ollama whose models are installed.
func (m *Servers) memory() int64 {
	address, err := llm.OllamaURL(m.options.Host)
	if err != nil {
		return 0
	}
	return setup.Memory(address)
}

// Choose names the model of a new run, and makes sure that it is there.
func (m *Servers) Choose(ctx context.Context, asked string) (string, error) {
	name := cmp.Or(asked, m.options.Config.Model, m.options.Config.Roles[agents.Implementer].Model)
	if m.options.Replay != nil {
		name = m.options.Replay.Model.Name
	}
	if name == "" {
		installed, err := m.installed(ctx)
		if err != nil {
			return "", err
		}
		model, ok := setup.Pick(installed, m.memory())
		if !ok {
			return "", fmt.Errorf("no local chat model is installed. Run `ollama pull %s`, or `assay demo`", setup.Recommended())
		}
		name = model.Name
	}
	_, _, err := m.describe(ctx, m.seat(Rung{Model: name}, agents.Implementer))
	return name, err
}

// Rung is a run's model, and whether an escalation chose it.
type Rung struct {
	Model     string
	Escalated bool
}

// RungOf is where a run stands on the ladder.
func RungOf(state run.State) Rung { return Rung{state.Model, state.Rung > 0} }

// seat says which model plays a role. After an escalation the stronger one plays them all.
func (m *Servers) seat(rung Rung, role string) config.Seat {
	settings := m.options.Config
	if own, ok := settings.Roles[role]; ok && !rung.Escalated {
		own.Model = cmp.Or(own.Model, rung.Model)
		return own
	}
	for _, known := range append(slices.Clone(settings.Ladder), settings.Roles[agents.Implementer]) {
		if known.Model == rung.Model {
			return known
		}
	}
	return config.Seat{Model: rung.Model}
}

// Stronger names the next rung of the configured ladder or, with none, the next
// larger installed model. It is empty when only a person is left.
func (m *Servers) Stronger(ctx context.Context, rung Rung) (string, error) {
	current := m.seat(rung, agents.Implementer)
	if ladder := m.options.Config.Ladder; len(ladder) > 0 {
		next := slices.IndexFunc(ladder, func(s config.Seat) bool { return s.Model == current.Model }) + 1
		if next == len(ladder) {
			return "", nil
		}
		return ladder[next].Model, nil
	}
	_, model, err := m.describe(ctx, current)
	if err != nil || current.Host != "" {
		return "", err
	}
	installed, err := m.installed(ctx)
	next, _ := setup.Stronger(installed, model, m.memory())
	return next.Name, err
}

// Names lists the installed models, the one that a run would take first.
func (m *Servers) Names(ctx context.Context) ([]string, error) {
	first, err := m.Choose(ctx, "")
	if err != nil {
		return nil, err
	}
	installed, err := m.installed(ctx)
	names := []string{first}
	for _, model := range installed {
		if model.Name != first && (!model.Remote || m.options.Config.AllowRemote) {
			names = append(names, model.Name)
		}
	}
	return names, err
}

// Seat gives a role its model outside any run, so its calls are not recorded.
func (m *Servers) Seat(ctx context.Context, rung Rung, role string) (agents.Seat, error) {
	server, model, err := m.describe(ctx, m.seat(rung, role))
	return agents.Seat{Chat: pulse{Chatter: server, say: m.options.Say}, Model: model, Seed: m.options.Config.Seed}, err
}
