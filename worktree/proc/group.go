package proc

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// watchScript reads a process group's number and then waits for its input to
// close, which the kernel does however assay dies. It then ends the group and
// removes the scratch folder.
const watchScript = `read group || exit; read _; kill -s KILL -- "-$group"; [ -z "$1" ] || rm -rf -- "$1"`

// group is a process and its descendants, in a session of their own.
type group struct {
	leader, watcher *exec.Cmd
	// lifeline must stay referenced: closing it sets the watcher off.
	lifeline io.WriteCloser
	exited   chan struct{}
}

func startGroup(cmd *exec.Cmd, scratch string) (*group, error) {
	g := &group{leader: cmd, watcher: exec.Command("/bin/sh", "-c", watchScript, "sh", scratch), exited: make(chan struct{})}
	g.watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	g.watcher.Env = []string{"PATH=/usr/bin:/bin"}
	var err error
	if g.lifeline, err = g.watcher.StdinPipe(); err != nil {
		return nil, err
	}
	if err := g.watcher.Start(); err != nil {
		return nil, err
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
	if err := cmd.Start(); err != nil {
		g.dismissWatcher()
		return nil, err
	}
	_, err = fmt.Fprintln(g.lifeline, cmd.Process.Pid)
	go func() {
		_ = cmd.Wait() // The outcome is read from ProcessState.
		close(g.exited)
	}()
	if err != nil {
		g.end()
		return nil, err
	}
	return g, nil
}

func (g *group) signal(signal syscall.Signal) error {
	return syscall.Kill(-g.leader.Process.Pid, signal)
}

// end kills every process of the group and waits for its leader.
func (g *group) end() {
	_ = g.signal(syscall.SIGKILL) // An empty group is the usual case.
	<-g.exited
	g.dismissWatcher()
}

func (g *group) dismissWatcher() {
	_ = g.watcher.Process.Kill()
	_ = g.watcher.Wait()
}
