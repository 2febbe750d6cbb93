package ui

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"assay/pipeline/run"
)

// terminal is Run on a real pseudo-terminal.
type terminal struct {
	t      *testing.T
	keys   *os.File
	output chan string
	ended  chan error
}

func openTerminal(t *testing.T, backend Backend) *terminal {
	master, slave, err := pty.Open()
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	if err := pty.Setsize(master, &pty.Winsize{Cols: 80, Rows: 24}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TERM", "xterm-256color")
	stdin, stdout, stderr := os.Stdin, os.Stdout, os.Stderr
	os.Stdin, os.Stdout, os.Stderr = slave, slave, slave
	t.Cleanup(func() {
		os.Stdin, os.Stdout, os.Stderr = stdin, stdout, stderr
		slave.Close()
		master.Close()
	})
	term := &terminal{t: t, keys: master, output: make(chan string, 4096), ended: make(chan error, 1)}
	go func() {
		buffer := make([]byte, 4096)
		for n, err := master.Read(buffer); err == nil; n, err = master.Read(buffer) {
			term.output <- string(buffer[:n])
		}
	}()
	options := Options{Run: "rate-limiter-1", Theme: testTheme(t, false)}
	go func() {
		_, err := Run(t.Context(), backend, options)
		term.ended <- err
	}()
	term.await("Press")
	return term
}

func (term *terminal) await(text string) {
	term.t.Helper()
	ctx, cancel := context.WithTimeout(term.t.Context(), time.Minute)
	defer cancel()
	for seen := ""; !strings.Contains(seen, text); {
		select {
		case more := <-term.output:
			seen += more
		case <-ctx.Done():
			term.t.Fatalf("%q never appeared in %q", text, seen)
		}
	}
}

func (term *terminal) press(keys string) {
	if _, err := io.WriteString(term.keys, keys); err != nil {
		term.t.Fatal(err)
	}
}

func TestThePersonsProgramsRunAndThenTheCommandIsSent(t *testing.T) {
	script := filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(script, []byte("#!/bin/sh\necho edited >> \"${1:-from-shell}\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("VISUAL", script)
	t.Setenv("SHELL", script)
	for _, c := range []struct {
		keys, written string
		want          run.Command
	}{
		{"s", "limit.md", run.Command{Kind: run.FixSpec}},
		{"t", "from-shell", run.Command{Kind: run.Recheck}},
		{"T", "limit.go", run.Command{Kind: run.Recheck}},
		{"ji", "", run.Command{Kind: run.EditTest, Subject: "AC-004", Text: modelTest + "edited\n"}},
	} {
		t.Run(c.keys, func(t *testing.T) {
			s := handedOver(t)
			backend := backendOf(s)
			backend.refusal = errors.New("ANSWERED")
			term := openTerminal(t, backend)
			term.press(c.keys)
			term.await("ANSWERED")
			term.press("\x03")
			if err := <-term.ended; !errors.Is(err, ErrInterrupted) {
				t.Errorf("Ctrl+C gave %v", err)
			}
			if got := backend.done(); len(got) != 1 || got[0] != c.want {
				t.Errorf("sent %+v", got)
			}
			if _, err := os.Stat(filepath.Join(s.dir, c.written)); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAMissingEditorSendsNothing(t *testing.T) {
	t.Setenv("VISUAL", filepath.Join(t.TempDir(), "absent"))
	backend := backendOf(partial(t))
	term := openTerminal(t, backend)
	term.press("s")
	term.await("EDITOR")
	term.press("q")
	if err := <-term.ended; err != nil || len(backend.done()) > 0 {
		t.Errorf("%v, sent %+v", err, backend.done())
	}
}
