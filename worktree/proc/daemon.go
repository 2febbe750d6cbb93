package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// patience is how long a daemon has to shut down before it is killed.
const patience = 5 * time.Second

// Daemon is a trusted server that lives no longer than assay does.
type Daemon struct {
	group *group
	stop  sync.Once
}

// Start runs a program unconfined, with env added to assay's own environment.
func Start(program string, args, env []string, log io.Writer) (*Daemon, error) {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = log, log, straggle
	running, err := startGroup(cmd, "")
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", program, err)
	}
	return &Daemon{group: running}, nil
}

// Exited is closed once the program has ended.
func (d *Daemon) Exited() <-chan struct{} { return d.group.exited }

// Stop asks the program to end, then ends it and its children. A second call does nothing.
func (d *Daemon) Stop() (err error) {
	d.stop.Do(func() {
		if cause := d.group.signal(syscall.SIGTERM); cause != nil && !errors.Is(cause, syscall.ESRCH) {
			err = fmt.Errorf("stop %s: %w", d.group.leader.Path, cause)
		}
		select {
		case <-d.group.exited:
		case <-time.After(patience):
		}
		d.group.end()
	})
	return err
}
