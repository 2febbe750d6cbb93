// Package setup starts Ollama, chooses a model and downloads one. It installs
// and downloads nothing without a yes, and stops no server that it did not start.
package setup

import (
	"fmt"

	"assay/agents/llm"
)

// Options says what may be done, and how to tell the person.
type Options struct {
	// Host is Ollama's address; "" means OLLAMA_HOST.
	Host string
	// DataDir holds the server's log, unfinished downloads, and an Ollama installed from conda-forge.
	DataDir string
	// Model, when set, is the only model that will do.
	Model string
	// Install lets Ensure offer to install Ollama.
	Install bool
	// Confirm is asked before each install or download. Nil means no.
	Confirm  func(question string) bool
	Say      func(line string)
	Progress func(label string, done, total int64)
}

func (o Options) confirm(format string, args ...any) bool {
	return o.Confirm != nil && o.Confirm(fmt.Sprintf(format, args...))
}

func (o Options) say(format string, args ...any) {
	if o.Say != nil {
		o.Say(fmt.Sprintf(format, args...))
	}
}

func (o Options) progress(label string, done, total int64) {
	if o.Progress != nil {
		o.Progress(label, done, total)
	}
}

func connect(host string) (*llm.Ollama, error) {
	return llm.NewOllama(llm.Options{Host: host})
}
