package testrun

import "bytes"

// FrameMark starts each line that the testing package itself writes under
// -v=test2json. That form is read in place of -json, which takes a line printed
// by an init function for a result.
const FrameMark byte = 0x16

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
