package golang

import (
	"embed"
	"os"
	"path/filepath"
	"strings"

	"assay/pipeline/lang/testrun"
	"assay/pipeline/lang/toolchain"
)

//go:embed hooks
var hooks embed.FS

// The files that the hook leaves.
const (
	markStreams = "go-streams"
	markJSON    = "go-json"
	outputCopy  = "go-output"
)

// idleFrame says that no test is running. Plain `go test -v` has no such line.
const idleFrame = string(testrun.FrameMark) + "=== NAME  \n"

// hookedRun reads go test in whichever form the hook says that it ran.
type hookedRun struct {
	goStream
	dir    string
	events goJSON
}

func (Go) Observe(dir string) testrun.Observer {
	h := &hookedRun{dir: dir}
	return testrun.Observer{
		Hooks: hooks, Shims: map[string]string{"go": "go.sh"}, Hooked: h, Printed: &h.events, Shown: h.shown,
		Start: `[ -z "${ASSAY_COVER_GO-}" ] || . "$ASSAY_WATCH/go-cover.sh"`,
	}
}

func (h *hookedRun) marked(name string) bool { return toolchain.Exists(os.DirFS(h.dir), name) }

// shown drops the marks by which go test tells its own lines from those of the code.
func (h *hookedRun) shown(output []byte) []byte {
	plain := testrun.Unmarked(strings.ReplaceAll(string(output), idleFrame, ""))
	if len(plain) == len(output) || !h.marked(markStreams) {
		return output
	}
	return []byte(plain)
}

func (h *hookedRun) Results() testrun.Tally {
	var results testrun.Tally
	if h.marked(markStreams) {
		results.Merge(h.goStream.Results())
	}
	if h.marked(markJSON) {
		results.Merge(h.events.Results())
	}
	results.Merge(readGoCopy(filepath.Join(h.dir, outputCopy)))
	return results
}
