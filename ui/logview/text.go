package logview

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"unicode/utf8"
)

const (
	// mostHeld is how much of the end of a longer log is shown.
	mostHeld = 16 << 20
	// pieceSize is the length at which a line is split, so that a page costs little however long its lines are.
	pieceSize = 2048
)

// text is a log in memory, in pieces: its lines, and the parts of very long ones.
type text struct {
	// skipped is how many bytes of the file come before data.
	skipped int64
	data    []byte
	starts  []int
	// failures are the pieces that begin the report of one.
	failures []int
}

// load takes in what the file has gained. It starts again if the file has shrunk, or outgrown memory.
func (t *text) load(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	}
	if held := info.Size() - t.skipped; held < int64(len(t.data)) || held > 2*mostHeld {
		*t = text{skipped: max(info.Size()-mostHeld, 0)}
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	from := t.skipped + int64(len(t.data))
	more, err := io.ReadAll(io.NewSectionReader(file, from, info.Size()-from))
	if len(more) > 0 {
		t.append(more)
	}
	return err
}

// append splits the last piece again, since it may have been half written.
func (t *text) append(more []byte) {
	at := 0
	if last := len(t.starts) - 1; last >= 0 {
		at, t.starts = t.starts[last], t.starts[:last]
		t.failures = slices.DeleteFunc(t.failures, func(i int) bool { return i == last })
	}
	for t.data = append(t.data, more...); at < len(t.data); {
		end := min(at+pieceSize, len(t.data))
		if i := bytes.IndexByte(t.data[at:end], '\n'); i >= 0 {
			end = at + i + 1
		}
		for limit := min(end+utf8.UTFMax-1, len(t.data)); end < limit && t.data[end-1] != '\n' && !utf8.RuneStart(t.data[end]); {
			end++
		}
		if n := len(t.starts); startsFailure(t.data[at:end]) && (n == 0 || !bytes.HasPrefix(t.data[t.starts[n-1]:], []byte(nodePlace))) {
			t.failures = append(t.failures, n)
		}
		t.starts, at = append(t.starts, at), end
	}
}

func (t *text) offset(piece int) int {
	if piece >= len(t.starts) {
		return len(t.data)
	}
	return t.starts[piece]
}

func (t *text) piece(i int) string {
	line := bytes.TrimSuffix(t.data[t.offset(i):t.offset(i+1)], []byte("\r\n"))
	return string(bytes.TrimSuffix(line, []byte("\n")))
}

func (t *text) lineOf(piece int) int { return bytes.Count(t.data[:t.offset(piece)], []byte("\n")) + 1 }

// failureMarks begin the report of a failure in go test, pytest, unittest, TAP and node's runners.
var failureMarks = []string{
	"--- FAIL", "panic: ", "FAIL: ", "FAILED ", "ERROR: ", "ERROR ", "Traceback ", "____", "not ok ", "✖ ", "✕ ", "× ", "● ",
}

// Node's runner ends by listing its failures again: a heading, and then each below its place.
const nodeHeading, nodePlace = "✖ failing tests:", "test at "

// startsFailure only guides the eye. What failed is decided from the runner's own report.
func startsFailure(line []byte) bool {
	for line = bytes.TrimLeft(line, " \t"); len(line) > 0 && line[0] == '\x1b'; {
		_, line, _ = bytes.Cut(line, []byte("m"))
	}
	return slices.ContainsFunc(failureMarks, func(mark string) bool { return bytes.HasPrefix(line, []byte(mark)) }) &&
		!bytes.HasPrefix(line, []byte(nodeHeading))
}
