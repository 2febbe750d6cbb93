package ui

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"assay/themes"
)

// The person's own programs may carry arguments, so a shell reads the variable.
// The path is always an argument of that shell, never part of its script.
const (
	editorScript = `exec ${VISUAL:-${EDITOR:-vi}} "$1"`
	pagerScript  = `exec ${PAGER:-less -R -+F} "$1"`
	shellScript  = `cd "$1" || exit; echo "This is the run's worktree. Exit the shell to have your work verified."; "${SHELL:-sh}"; exit 0`
)

// returned ends a hand-over. Until then keys are ignored, so one that was
// pressed twice does not open its program again.
type returned struct{ then event }

func (m returned) apply(a *app) tea.Cmd {
	a.away = false
	return m.then.apply(a)
}

// handOver gives the terminal to one of the scripts, and calls then if it ends well.
func (a *app) handOver(script, path, advice string, then func() event) tea.Cmd {
	a.away = true
	takeBack := func() {}
	if a.lend != nil {
		takeBack = a.lend()
	}
	return tea.ExecProcess(exec.Command("sh", "-c", script, "sh", path), func(err error) tea.Msg {
		takeBack()
		if err != nil {
			return returned{failure(fmt.Errorf("open %s: %w; %s", path, err, advice))}
		}
		return returned{then()}
	})
}

func (a *app) page(path string) tea.Cmd {
	return a.handOver(pagerScript, path, "set PAGER to a pager that is installed", func() event { return notice{} })
}

func (a *app) edit(path string, then func() event) tea.Cmd {
	return a.handOver(editorScript, path, "set EDITOR to an editor that is installed", then)
}

// editCopy lets the person edit text as a temporary file with that name. The
// copy stays if the editor fails, since the message names it.
func (a *app) editCopy(name, text string, then func(edited string) event) tea.Cmd {
	a.away = true
	return func() tea.Msg {
		dir, err := os.MkdirTemp("", "assay-")
		path := filepath.Join(dir, filepath.Base(name))
		if err == nil {
			err = os.WriteFile(path, []byte(text), 0o600)
		}
		if err != nil {
			return returned{failure(fmt.Errorf("make a copy to edit: %w; check TMPDIR", err))}
		}
		return copied{path, text, then}
	}
}

type copied struct {
	path, text string
	then       func(edited string) event
}

func (m copied) apply(a *app) tea.Cmd {
	return a.edit(m.path, func() event {
		defer os.RemoveAll(filepath.Dir(m.path))
		edited, err := os.ReadFile(m.path)
		if err != nil {
			return failure(fmt.Errorf("read the edited copy: %w; edit it again", err))
		}
		if string(edited) == m.text {
			return notice{text: "Nothing was changed."}
		}
		return m.then(string(edited))
	})
}

// maxCopy is about what terminals accept in one clipboard sequence.
const maxCopy = 64 << 10

// copyLog offers the end of a log to the terminal, which never says whether it took it.
func copyLog(path string) tea.Cmd {
	return func() tea.Msg {
		text, err := tail(path)
		if err != nil {
			return failure(fmt.Errorf("copy the output: %w", err))
		}
		what := "the output"
		if len(text) == maxCopy {
			what = "the last 64 KB"
		}
		said := notice{text: "Asked the terminal to copy " + what + ". If nothing pastes, the file is " + path}
		return tea.BatchMsg{tea.SetClipboard(ansi.Strip(themes.KeepColors(text))), func() tea.Msg { return said }}
	}
}

func tail(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.NewSectionReader(file, max(info.Size()-maxCopy, 0), maxCopy))
	return string(data), err
}
