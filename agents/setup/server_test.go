package setup

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/agents/llm"
	"assay/agents/llm/llmtest"
)

// TestMain lets the test binary stand in for `ollama serve`.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		fmt.Println(http.ListenAndServe(os.Getenv("OLLAMA_HOST"), &fakeOllama{}))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func yes(string) bool { return true }

// freshMachine has no Ollama, and nothing on its PATH but the given shell scripts.
func freshMachine(t *testing.T, scripts map[string]string) Options {
	t.Helper()
	bin := t.TempDir()
	for _, tool := range []string{"sh", "mkdir", "ln"} {
		path, err := exec.LookPath(tool)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(path, filepath.Join(bin, tool)); err != nil {
			t.Fatal(err)
		}
	}
	self, _ := os.Executable()
	t.Setenv("SELF", self)
	t.Setenv("PATH", bin)
	if _, ok := findOllama(bin); ok {
		t.Skip("Ollama's app is installed")
	}
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	closed := httptest.NewServer(nil)
	closed.Close()
	return Options{Host: closed.URL, DataDir: filepath.Join(t.TempDir(), "data")}
}

func answers(t *testing.T, host string) bool {
	client, _ := connect(host)
	_, err := client.Version(t.Context())
	return err == nil
}

func TestARunningServerIsUsedAndLeftRunning(t *testing.T) {
	running := llmtest.Serve(t, nil)
	server, err := Ensure(t.Context(), Options{Host: running.URL})
	if err != nil || server.Host != running.URL || server.Stop() != nil || !answers(t, running.URL) {
		t.Errorf("got %+v, %v", server, err)
	}
}

func TestOllamaIsInstalledStartedAndStopped(t *testing.T) {
	o := freshMachine(t, map[string]string{"micromamba": `mkdir -p "$4/bin" && ln -s "$SELF" "$4/bin/ollama"`})
	asked := 0
	o.Install, o.Confirm = true, func(string) bool { asked++; return true }
	for range 2 {
		server, err := Ensure(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		if !answers(t, server.Host) || server.Stop() != nil || answers(t, server.Host) {
			t.Error("the server should answer until it is stopped, and no longer")
		}
	}
	if asked != 1 {
		t.Errorf("asked %d times", asked)
	}
}

func TestEnsureNamesTheCauseAndTheNextStep(t *testing.T) {
	failing := map[string]string{"conda": "echo no such package; exit 1"}
	for name, c := range map[string]struct {
		scripts map[string]string
		install bool
		confirm func(string) bool
		says    string
	}{
		"no package manager": {nil, true, yes, installLine()},
		"not allowed":        {failing, false, yes, "no Ollama to start; install"},
		"nobody to ask":      {failing, true, nil, "--yes"},
		"install fails":      {failing, true, yes, "no such package"},
		"server dies":        {map[string]string{"ollama": "echo port in use; exit 1"}, false, nil, "port in use"},
	} {
		t.Run(name, func(t *testing.T) {
			o := freshMachine(t, c.scripts)
			o.Install, o.Confirm = c.install, c.confirm
			if _, err := Ensure(t.Context(), o); err == nil || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAServerIsStartedOnlyOnLoopback(t *testing.T) {
	for host, want := range map[string]bool{"0.0.0.0": true, "localhost:9": true, "box": false, "10.0.0.2": false, "https://localhost": false} {
		if address, _ := llm.OllamaURL(host); canStartAt(address) != want {
			t.Errorf("%s: want %v", host, want)
		}
	}
	o := freshMachine(t, nil)
	if _, err := Ensure(t.Context(), o); !errors.Is(err, llm.ErrUnreachable) {
		t.Errorf("got %v", err)
	}
}

func TestDoctor(t *testing.T) {
	found := Doctor(t.Context(), Options{Host: llmtest.Serve(t, nil, toyModel).URL})
	if len(found) != 2 || !found[0].OK || !found[1].OK || !strings.Contains(found[1].Mend, "ollama pull") {
		t.Errorf("with a toy: %+v", found)
	}
	t.Run("installed, with no model", func(t *testing.T) {
		o := freshMachine(t, map[string]string{"ollama": `exec "$SELF" serve`})
		found := Doctor(t.Context(), o)
		if len(found) != 2 || !found[0].OK || found[1].OK || found[1].Mend == "" || answers(t, o.Host) {
			t.Errorf("got %+v", found)
		}
	})
	found = Doctor(t.Context(), freshMachine(t, nil))
	if len(found) != 1 || found[0].OK || found[0].Mend != "install it with "+installLine() {
		t.Errorf("with nothing: %+v", found)
	}
}
