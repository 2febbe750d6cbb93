package setup

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"assay/agents/llm"
	"assay/worktree/proc"
)

const (
	startLimit = time.Minute
	startPoll  = 50 * time.Millisecond
)

// Ollama is a server that answers.
type Ollama struct {
	// Host is where it answers, which need not be where it was looked for.
	Host   string
	daemon *proc.Daemon
}

// Stop ends the server if Ensure started it.
func (s *Ollama) Stop() error {
	if s == nil || s.daemon == nil {
		return nil
	}
	return s.daemon.Stop()
}

// Ensure uses a running Ollama, else starts the installed one, else installs
// one if o allows. It starts none for an address on another machine.
func Ensure(ctx context.Context, o Options) (*Ollama, error) {
	client, err := connect(o.Host)
	if err != nil {
		return nil, err
	}
	_, err = client.Version(ctx)
	if err == nil {
		return &Ollama{Host: client.URL().String()}, nil
	}
	if !errors.Is(err, llm.ErrUnreachable) || !canStartAt(client.URL()) {
		return nil, err
	}
	program, ok := findOllama(o.DataDir)
	if !ok {
		if program, err = install(ctx, o); err != nil {
			return nil, fmt.Errorf("%w at %s, and %w", llm.ErrUnreachable, client.Address(), err)
		}
	}
	address, err := o.listenAddress(client.URL())
	if err != nil {
		return nil, err
	}
	return start(ctx, program, address, o)
}

func canStartAt(address *url.URL) bool {
	return isLoopback(address) && address.Scheme == "http" && address.Path == ""
}

func isLoopback(address *url.URL) bool {
	return address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}

// listenAddress is the address that the person named. With none it is a free
// port, so that no other program comes to rely on a server that will be stopped.
func (o Options) listenAddress(sought *url.URL) (string, error) {
	if o.Host != "" || os.Getenv("OLLAMA_HOST") != "" {
		return sought.Host, nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("finding a port for Ollama: %w; start it yourself with `ollama serve`", err)
	}
	return listener.Addr().String(), listener.Close()
}

func start(ctx context.Context, program, address string, o Options) (*Ollama, error) {
	log, err := o.createLog("ollama.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	o.say("Starting Ollama on %s; it stops when assay does.", address)
	// Pruning would delete what another server is in the middle of downloading.
	env := []string{"OLLAMA_HOST=" + address, "OLLAMA_NO_CLOUD=1", "OLLAMA_NOPRUNE=1"}
	daemon, err := proc.Start(program, []string{"serve"}, env, log)
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w; run `ollama serve` to see why", program, err)
	}
	server := &Ollama{Host: "http://" + address, daemon: daemon}
	if err := server.await(ctx); err != nil {
		err = fmt.Errorf("starting %s: %w%s; its output is in %s", program, err, lastLine(log.Name()), log.Name())
		return nil, errors.Join(err, server.Stop())
	}
	return server, nil
}

func (s *Ollama) await(ctx context.Context) error {
	client, err := connect(s.Host)
	if err != nil {
		return err
	}
	limit := time.After(startLimit)
	for {
		if _, err := client.Version(ctx); !errors.Is(err, llm.ErrUnreachable) {
			return err
		}
		select {
		case <-s.daemon.Exited():
			return errors.New("it exited")
		case <-limit:
			return fmt.Errorf("it did not answer within %s", startLimit)
		case <-time.After(startPoll):
		}
	}
}

func (o Options) createLog(name string) (*os.File, error) {
	if err := makeFolder(o.DataDir); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(filepath.Join(o.DataDir, name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("creating a log: %w; check that the folder is yours to write", err)
	}
	return log, nil
}

// lastLine quotes the end of a log for an error, or is empty.
func lastLine(path string) string {
	data, _ := os.ReadFile(path)
	text := strings.TrimSpace(string(data))
	if text == "" {
		return ""
	}
	return fmt.Sprintf(" (%.200q)", text[strings.LastIndexByte(text, '\n')+1:])
}

func makeFolder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return fmt.Errorf("creating assay's data folder: %w; set XDG_DATA_HOME to a folder that you can write", err)
	}
	return nil
}
