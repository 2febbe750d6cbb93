package testrun

import (
	"bytes"
	"strings"
)

// FrameMark starts each line that the testing package itself writes under
// -v=test2json. That form is read in place of -json, which takes a line printed
// by an init function for a result.
const FrameMark byte = 0x16

// escape comes before a mark that a test logged. Since Go 1.27, two more marks enclose an error.
const escape byte = 0x1b

var marks = strings.NewReplacer("\x1b\x1b", "\x1b", "\x1b\x16", "", "\x1b\x0e", "", "\x1b\x0f", "", "\x16", "", "\x0e", "", "\x0f", "")

// Unmarked is text without the marks of go test.
func Unmarked(text string) string {
	if !strings.ContainsAny(text, "\x0e\x0f\x16\x1b") {
		return text
	}
	return marks.Replace(text)
}

// maxLine is as much of one line of output as is read. The log gets all of it.
const maxLine = 8 << 10

// Format reads results from the output of a runner that has no hook.
type Format interface {
	Read(line string)
	Results() Tally
}

// SplitLines calls read with each line that output completes. A line that the
// code left open ends where go test starts one of its own.
func SplitLines(pending *[]byte, output []byte, read func(line string)) {
	for len(output) > 0 {
		end := bytes.IndexByte(output, '\n')
		if end < 0 {
			end = len(output)
		}
		if mark := bytes.IndexByte(output[:end], FrameMark); mark >= 0 {
			end = mark
		}
		*pending = append(*pending, output[:min(end, maxLine-len(*pending))]...)
		if end == len(output) {
			return
		}
		if last := len(*pending) - 1; output[end] == FrameMark && last >= 0 && (*pending)[last] == escape {
			*pending, output = (*pending)[:last], output[end+1:]
			continue
		}
		if output[end] == '\n' || len(*pending) > 0 {
			read(string(*pending))
		}
		*pending = (*pending)[:0]
		if output[end] == FrameMark {
			*pending = append(*pending, FrameMark)
		}
		output = output[end+1:]
	}
}
