package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"assay/pipeline/run"
	"assay/themes"
	"assay/ui/report"
)

// console talks to the person in plain text: results on stdout, progress and questions on stderr.
type console struct {
	ctx       context.Context
	json, yes bool
	// program is how to call assay on this repository from the person's shell.
	program string
	// fullScreen says that runs are followed in the app. A command that prefers plain text clears it before it starts one.
	fullScreen bool
	// quiet holds lines back while the app is up; nameRuns starts each line of progress with its run.
	quiet, nameRuns atomic.Bool
}

func newConsole(ctx context.Context, f flags) *console {
	return &console{
		ctx: ctx, json: f.json, yes: f.yes, program: programFor(f.dir),
		fullScreen: !f.json && !f.plain && isTerminal(os.Stdin) && isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb",
	}
}

func programFor(dir string) string {
	if here, _ := os.Getwd(); here == dir {
		return "assay"
	}
	return "assay -C '" + strings.ReplaceAll(dir, "'", `'\''`) + "'"
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func canAsk() bool { return isTerminal(os.Stdin) && isTerminal(os.Stderr) }

func (c *console) say(line string) {
	if !c.quiet.Load() {
		fmt.Fprintln(os.Stderr, themes.Visible(line))
	}
}

// progress prints a line for an event, unless the app will show it.
func (c *console) progress(state run.State, event run.Event) {
	if c.fullScreen {
		return
	}
	if line := report.Progress(state, event); line != "" {
		if c.nameRuns.Load() {
			line = state.ID + ": " + line
		}
		fmt.Fprintln(os.Stderr, line)
	}
}

// confirm asks a question. With no terminal the answer is no, unless --yes gave it.
func (c *console) confirm(question string) bool {
	if c.yes || !canAsk() {
		return c.yes
	}
	fmt.Fprintf(os.Stderr, "%s [y/N] ", themes.Visible(question))
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- answer
	}()
	select {
	case answer := <-answers:
		return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
	case <-c.ctx.Done():
		return false
	}
}

func printJSON[T any](value T) error { return report.Encode(os.Stdout, value) }

// result prints a command's result: the value as JSON, or else its plain text.
func result[T any](c *console, value T, plain string) error {
	if c.json {
		return printJSON(value)
	}
	_, err := fmt.Print(plain)
	return err
}

func (c *console) printRun(state run.State) error {
	if c.json {
		return report.JSON(os.Stdout, state)
	}
	_, err := fmt.Println(strings.TrimSpace(report.Plain(state) + report.Next(state, c.program)))
	return err
}

// verbatim copies bytes exactly, except to a terminal, which must not obey them.
func verbatim(from io.Reader) error {
	if !isTerminal(os.Stdout) {
		_, err := io.Copy(os.Stdout, from)
		return err
	}
	for lines := bufio.NewReader(from); ; {
		line, err := lines.ReadSlice('\n')
		fmt.Print(themes.Visible(string(line)))
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// progressBar redraws one line on a terminal, and elsewhere prints a line for each tenth.
func progressBar() func(label string, done, total int64) {
	const width = 30
	last := ""
	return func(label string, done, total int64) {
		share := min(1, float64(done)/float64(max(1, total)))
		line := fmt.Sprintf("%s %3.0f%% of %s\n", themes.Visible(label), float64(int(share*10))*10, humanize.Bytes(uint64(max(0, total))))
		if isTerminal(os.Stderr) {
			line = fmt.Sprintf("\r\x1b[K[%-*s] %3.0f%% of %s %.28s", width, strings.Repeat("#", int(share*width)), share*100, humanize.Bytes(uint64(max(0, total))), themes.Visible(label))
			if share == 1 {
				line += "\n"
			}
		}
		if line != last {
			fmt.Fprint(os.Stderr, line)
		}
		last = line
	}
}
