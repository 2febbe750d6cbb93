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

// lender gives the terminal to the person's own programs.
type lender struct {
	lend func() (takeBack func())
	// away is set while one of them has it. Keys are ignored until then, so one
	// that was pressed twice does not open its program again.
	away bool
}

// program is one of the scripts with its path. then is called if it ends well, and advice given if not.
type program struct {
	script, path, advice string
	then                 func() event
}

func always(e event) func() event { return func() event { return e } }

func pager(path string) program {
	return program{pagerScript, path, "set PAGER to a pager that is installed", always(notice{})}
}

func editor(path string, then func() event) program {
	return program{editorScript, path, "set EDITOR to an editor that is installed", then}
}

func shell(dir string, then func() event) program {
	return program{shellScript, dir, "check that the worktree is still there", then}
}

func (p program) apply(a *app) tea.Cmd { return a.lender.run(p) }

func (l *lender) run(p program) tea.Cmd {
	l.away = true
	takeBack := func() {}
	if l.lend != nil {
		takeBack = l.lend()
	}
	return tea.ExecProcess(exec.Command("sh", "-c", p.script, "sh", p.path), func(err error) tea.Msg {
		takeBack()
		if err != nil {
			return returned(failure(fmt.Errorf("open %s: %w; %s", p.path, err, p.advice)))
		}
		return returned(p.then())
	})
}

// returned says that the terminal is the app's again.
func returned(then event) action {
	return func(a *app) tea.Cmd {
		a.lender.away = false
		return then.apply(a)
	}
}

// draft is text for the person to edit as a temporary file with that name. The
// file stays if the editor fails, since the message names it.
type draft struct {
	name, text string
	then       func(edited string) event
}

func (d draft) apply(a *app) tea.Cmd {
	a.lender.away = true
	return func() tea.Msg {
		dir, err := os.MkdirTemp("", "assay-")
		path := filepath.Join(dir, filepath.Base(d.name))
		if err == nil {
			err = os.WriteFile(path, []byte(d.text), 0o600)
		}
		if err != nil {
			return returned(failure(fmt.Errorf("make a copy to edit: %w; check TMPDIR", err)))
		}
		return editor(path, func() event { return d.readBack(path) })
	}
}

func (d draft) readBack(path string) event {
	defer os.RemoveAll(filepath.Dir(path))
	edited, err := os.ReadFile(path)
	if err != nil {
		return failure(fmt.Errorf("read the edited copy: %w; edit it again", err))
	}
	if string(edited) == d.text {
		return notice{text: "Nothing was changed."}
	}
	return d.then(string(edited))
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
