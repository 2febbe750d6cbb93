package proc

import (
	"cmp"
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

var errOverLimit = errors.New("output is over the limit")

// straggle is how long a pipe may stay open after its command has ended.
const straggle = 250 * time.Millisecond

// capture copies a command's output, up to a limit.
type capture struct {
	pipe *os.File
	to   io.Writer
	// room is the number of bytes still allowed.
	room int64
	// refused is closed when no more output can be taken.
	refused chan struct{}
	copied  chan error
}

func startCapture(pipe *os.File, to io.Writer, limit int64) *capture {
	c := &capture{pipe: pipe, to: cmp.Or(to, io.Discard), room: limit, refused: make(chan struct{}), copied: make(chan error, 1)}
	go func() {
		_, err := io.Copy(c, pipe)
		if err != nil {
			close(c.refused)
		}
		c.copied <- err
	}()
	return c
}

func (c *capture) Write(p []byte) (int, error) {
	if int64(len(p)) <= c.room {
		c.room -= int64(len(p))
		return c.to.Write(p)
	}
	n, err := c.to.Write(p[:c.room])
	return n, errors.Join(err, errOverLimit)
}

// finish returns once all that the command wrote is copied, however slow the
// writer is, and even if a process that escaped still holds the pipe.
func (c *capture) finish() error {
	if err := c.pipe.SetReadDeadline(time.Now().Add(straggle)); err != nil {
		return err
	}
	if err := <-c.copied; !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	raw, err := c.pipe.SyscallConn()
	if err != nil {
		return err
	}
	// The pipe does not block, and one read takes all that it holds.
	rest, n := make([]byte, 1<<20), 0
	if err := raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), rest) }); err != nil || n <= 0 {
		return err
	}
	_, err = c.Write(rest[:n])
	return err
}
