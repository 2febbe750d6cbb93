package logview

import (
	"bytes"
	"slices"
)

const (
	blockSize = 64 << 10
	// These bound the counting that one page waits for. A move is a person waiting.
	blocksAtRest, blocksOnAMove = 32, 2
	maxFailures                 = 9999
	// headSize is how much of a line is looked at to tell a failure.
	headSize = 48
)

// index is what counting has learnt of the first scanned bytes.
type index struct {
	scanned  int64
	newlines int
	// blocks holds the number of newlines before each block.
	blocks   []int
	failures []int64
	// line is the start of the line that counting has reached.
	line int64
	// repeats is set when that line lists again a failure that was counted.
	repeats bool
}

func (v *View) count(blocks int) {
	x := &v.index
	for range blocks {
		data := v.read(x.scanned, x.scanned-x.scanned%blockSize+blockSize)
		if len(data) == 0 {
			return
		}
		if x.scanned%blockSize == 0 {
			x.blocks = append(x.blocks, x.newlines)
		}
		for line := range bytes.Lines(data) {
			whole := x.line == x.scanned
			x.scanned += int64(len(line))
			if line[len(line)-1] != '\n' {
				break
			}
			if !whole {
				line = v.read(x.line, min(x.line+headSize, x.scanned))
			}
			x.noteFailure(headOf(line))
			x.line = x.scanned
			x.newlines++
		}
	}
}

// lineAt numbers the line that holds the byte at offset, or gives 0 if counting has not reached it.
func (v *View) lineAt(offset int64) int {
	if offset < 0 || offset >= v.index.scanned {
		return 0
	}
	block := offset / blockSize
	return v.index.blocks[block] + bytes.Count(v.read(block*blockSize, offset), []byte("\n")) + 1
}

func (x *index) failureAt(offset int64) int {
	if i, found := slices.BinarySearch(x.failures, offset); found {
		return i + 1
	}
	return 0
}

// failureMarks begin the report of a failure in go test, pytest, unittest, TAP and node's runners.
var failureMarks = []string{
	"--- FAIL", "panic: ", "FAIL: ", "FAILED ", "ERROR: ", "ERROR ", "Traceback ", "____", "not ok ", "✖ ", "✕ ", "× ", "● ",
}

// Node's runner ends by listing its failures again: a heading, and then each below its place.
const nodeHeading, nodePlace = "✖ failing tests:", "test at "

// noteFailure only guides the eye. What failed is decided from the runner's own report.
func (x *index) noteFailure(head []byte) {
	if len(x.failures) < maxFailures && !x.repeats && startsFailure(head) {
		x.failures = append(x.failures, x.line)
	}
	x.repeats = bytes.HasPrefix(head, []byte(nodePlace))
}

// headOf is the start of a line, past its indentation and colours.
func headOf(line []byte) []byte {
	line = bytes.TrimLeft(line[:min(len(line), headSize)], " \t")
	for len(line) > 0 && line[0] == '\x1b' {
		_, line, _ = bytes.Cut(line, []byte("m"))
	}
	return line
}

func startsFailure(head []byte) bool {
	return len(head) > 0 && slices.ContainsFunc(failureMarks, func(mark string) bool {
		return head[0] == mark[0] && bytes.HasPrefix(head, []byte(mark))
	}) && !bytes.HasPrefix(head, []byte(nodeHeading))
}
