package toolchain

import (
	"bytes"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/evidence"
)

//go:embed hooks
var hooks embed.FS

// maxLine is as much of one line of output as is read. The log gets all of it.
const maxLine = 8 << 10

// idleFrame says that no test is running. Plain `go test -v` has no such line.
const idleFrame = string(frameMark) + "=== NAME  \n"

// Watch observes one run of a command. Run Command with Env, write its output
// to the Watch, then call Finish once. Its memory does not grow with the output.
type Watch struct {
	Command string
	Env     []string

	module   string
	original string
	dir      string
	problem  error
	log      io.Writer
	pending  []byte
	excerpt  excerpt
	goTests  goStream
	printed  []printedFormat
}

// printedFormat reads results from the output of a runner that has no hook.
type printedFormat interface {
	read(line string)
	results() tally
}

// Watch prepares to observe any shell command. Hooks in a new folder under
// scratch, which the command must be able to read and write, make the known
// runners report each test. They leave every other program alone.
func (p Project) Watch(command, scratch string, log io.Writer) *Watch {
	w := &Watch{Command: command, original: command, module: p.Module, log: log}
	w.printed = []printedFormat{&goJSON{}, &tap{}, &libtest{}}
	if w.dir, w.problem = installHooks(scratch); w.problem == nil {
		w.Command = `. "$ASSAY_WATCH/start.sh"; ` + command
		w.Env = []string{"ASSAY_WATCH=" + w.dir}
	}
	return w
}

func installHooks(scratch string) (string, error) {
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(scratch, "watch-")
	if err != nil {
		return "", err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	files, _ := fs.Sub(hooks, "hooks")
	if err := os.CopyFS(dir, files); err != nil {
		return "", err
	}
	for tool, script := range map[string]string{"go": "go.sh", "node": "node.sh", "python": "python.sh", "python3": "python.sh", "pytest": "python.sh"} {
		folder := filepath.Join(dir, "bin-"+tool)
		if err := os.Mkdir(folder, 0o700); err != nil {
			return "", err
		}
		shim := readText(files, "shim.sh") + readText(files, script)
		if err := os.WriteFile(filepath.Join(folder, tool), []byte(shim), 0o700); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// Write passes output to the log at once, without the marks by which go test
// tells its own lines from those of the code.
func (w *Watch) Write(output []byte) (int, error) {
	splitLines(&w.pending, output, w.read)
	shown := output
	if bytes.IndexByte(output, frameMark) >= 0 && w.marked(markGoStreams) {
		shown = bytes.ReplaceAll(output, []byte(idleFrame), nil)
		shown = bytes.ReplaceAll(shown, []byte{frameMark}, nil)
	}
	if _, err := w.log.Write(shown); err != nil {
		return 0, err
	}
	return len(output), nil
}

// splitLines calls read with each line that output completes. A line that the
// code left open ends where go test starts one of its own.
func splitLines(pending *[]byte, output []byte, read func(line string)) {
	for len(output) > 0 {
		end := bytes.IndexByte(output, '\n')
		if end < 0 {
			end = len(output)
		}
		if mark := bytes.IndexByte(output[:end], frameMark); mark >= 0 {
			end = mark
		}
		*pending = append(*pending, output[:min(end, maxLine-len(*pending))]...)
		if end == len(output) {
			return
		}
		if output[end] == '\n' || len(*pending) > 0 {
			read(string(*pending))
		}
		*pending = (*pending)[:0]
		if output[end] == frameMark {
			*pending = append(*pending, frameMark)
		}
		output = output[end+1:]
	}
}

func (w *Watch) read(line string) {
	w.goTests.read(line)
	if strings.IndexByte(line, '\x1b') >= 0 {
		line = ansi.Strip(line)
	}
	line = strings.TrimRight(strings.TrimPrefix(line, string(frameMark)), " \r")
	w.excerpt.add(line)
	for _, format := range w.printed {
		format.read(line)
	}
}

// The files that the go hook leaves.
const (
	markGoStreams = "go-streams"
	markGoJSON    = "go-json"
	goCopy        = "go-output"
)

func (w *Watch) marked(name string) bool { return exists(os.DirFS(w.dir), name) }

// Finish judges the run, and removes the Watch's files.
func (w *Watch) Finish(exitCode int) Report {
	if w.problem != nil {
		detail := fmt.Sprintf("prepare to read test results: %v; free some disk space or mend the folder's permissions", w.problem)
		return Report{Outcome: evidence.Unfinished, Detail: detail}
	}
	defer os.RemoveAll(w.dir)
	if len(w.pending) > 0 {
		w.read(string(w.pending))
	}
	root := strings.TrimSuffix(readText(os.DirFS(w.dir), "root"), "\n")
	results := w.hooked()
	if !results.ran {
		results = w.unhooked(root)
	}
	results.ran = results.ran || runsTests(w.original)
	report := results.judge(exitCode, &w.excerpt)
	report.module = w.module
	report.relativeTo(root)
	return report
}

// hooked gathers what runners reported through their hooks. Nothing that the
// code under test prints as text is part of it.
func (w *Watch) hooked() tally {
	results := readEvents(filepath.Join(w.dir, "events"))
	if w.marked(markGoStreams) {
		results.merge(w.goTests.results())
	}
	if w.marked(markGoJSON) {
		results.merge(w.printed[0].results())
	}
	results.merge(readGoCopy(filepath.Join(w.dir, goCopy)))
	return results
}

func (w *Watch) unhooked(root string) tally {
	for _, format := range w.printed {
		if results := format.results(); results.ran {
			return results
		}
	}
	return readJUnitReports(root, w.dir, w.original)
}
