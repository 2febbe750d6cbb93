package proc

import (
	"fmt"
	"io"
)

// Clip passes on the start of some output as it comes, and its end when closed.
// A line between the two says how much was cut.
type Clip struct {
	To io.Writer
	// Keep is the number of bytes kept of each end.
	Keep int

	passed int
	tail   []byte
	// after counts all that came after the start.
	after uint64
}

func (c *Clip) Write(p []byte) (int, error) {
	n, err := c.To.Write(p[:min(len(p), c.Keep-c.passed)])
	if c.passed += n; err != nil {
		return n, err
	}
	c.after += uint64(len(p) - n)
	if c.tail = append(c.tail, p[n:]...); len(c.tail) > 2*c.Keep {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-c.Keep:]...)
	}
	return len(p), nil
}

// Close writes the end. It leaves To open.
func (c *Clip) Close() error {
	tail, note := c.tail[max(0, len(c.tail)-c.Keep):], ""
	if cut := c.after - uint64(len(tail)); cut > 0 {
		note = fmt.Sprintf("\n[assay cut %d bytes of output here]\n", cut)
	}
	_, err := c.To.Write(append([]byte(note), tail...))
	return err
}
