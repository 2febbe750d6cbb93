package lang

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/testrun"
	"assay/pipeline/lang/toolchain"
)

// Watch observes one run of a command. Run Command with Env, write its output
// to the Watch, then call Finish once. Its memory does not grow with the output.
type Watch struct {
	Command string
	Env     []string

	// project has the folder in which original runs.
	project   Project
	original  string
	dir       string
	problem   error
	log       io.Writer
	pending   []byte
	excerpt   excerpt
	observers []testrun.Observer
}

// Watch prepares to observe any shell command. Hooks in a new folder under
// scratch, which the command must be able to read and write, make the known
// runners report each test. They leave every other program alone.
func (p Project) Watch(command, scratch string, log io.Writer) *Watch {
	w := &Watch{Command: command, project: p, log: log}
	w.project.dir, w.original = p.place(command)
	if w.dir, w.problem = newFolder(scratch); w.problem != nil {
		return w
	}
	for _, language := range toolchains() {
		w.observers = append(w.observers, language.Observe(w.dir))
	}
	tap := &testrun.TAP{IsTestFile: func(name string) bool { return LanguageOf(name) != "" && IsTest(name) }}
	w.observers = append(w.observers, testrun.Observer{Printed: tap})
	if w.problem = testrun.Install(w.dir, w.observers); w.problem == nil {
		w.Command = `. "$ASSAY_WATCH/start.sh"; ` + w.original
		if w.project.dir != "." {
			w.Command = "cd " + cmdline.Quote("./"+w.project.dir) + " || exit; " + w.Command
		}
		w.Env = append(p.meter.env(w.dir), "ASSAY_WATCH="+w.dir)
	}
	return w
}

func newFolder(scratch string) (string, error) {
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(scratch, "watch-")
	if err != nil {
		return "", err
	}
	return filepath.Abs(dir)
}

// Write passes output to the log at once, without what the hooks added to it.
func (w *Watch) Write(output []byte) (int, error) {
	testrun.SplitLines(&w.pending, output, w.read)
	shown := output
	for _, o := range w.observers {
		if o.Shown != nil {
			shown = o.Shown(shown)
		}
	}
	if _, err := w.log.Write(shown); err != nil {
		return 0, err
	}
	return len(output), nil
}

func (w *Watch) read(line string) {
	plain := testrun.Unmarked(line)
	if strings.IndexByte(plain, '\x1b') >= 0 {
		plain = ansi.Strip(plain)
	}
	plain = strings.TrimRight(plain, " \r")
	w.excerpt.add(plain)
	for _, o := range w.observers {
		if o.Hooked != nil {
			o.Hooked.Read(line)
		}
		if o.Printed != nil {
			o.Printed.Read(plain)
		}
	}
}

// Finish judges the run, and removes the Watch's files.
func (w *Watch) Finish(exitCode int) Report {
	if w.problem != nil {
		detail := fmt.Sprintf("prepare to read test results: %v; free some disk space or mend the folder's permissions", w.problem)
		return Report{Outcome: evidence.Unfinished, Detail: detail}
	}
	defer os.RemoveAll(w.dir)
	w.project.meter.read(w.dir)
	if len(w.pending) > 0 {
		w.read(string(w.pending))
	}
	root := strings.TrimSuffix(toolchain.ReadText(os.DirFS(w.dir), "root"), "\n")
	results := w.hooked()
	if !results.Ran {
		results = w.unhooked(root)
	}
	results.Ran = results.Ran || runsTests(w.original)
	report := judge(&results, exitCode, &w.excerpt)
	report.project = w.project
	report.relativeTo(root, w.project.dir)
	return report
}

// hooked gathers what runners reported through their hooks. Nothing that the
// code under test prints as text is part of it.
func (w *Watch) hooked() testrun.Tally {
	results := testrun.ReadEvents(filepath.Join(w.dir, "events"))
	for _, o := range w.observers {
		if o.Hooked != nil {
			results.Merge(o.Hooked.Results())
		}
	}
	return results
}

func (w *Watch) unhooked(root string) testrun.Tally {
	for _, o := range w.observers {
		if o.Printed == nil {
			continue
		}
		if results := o.Printed.Results(); results.Ran {
			return results
		}
	}
	return testrun.ReadJUnitReports(root, w.dir, w.original)
}
