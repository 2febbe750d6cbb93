package proc

import (
	"context"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// Confinement says what this machine's sandbox does and does not stop.
type Confinement struct {
	// Level is bubblewrap, landlock, sandbox-exec or none.
	Level          string
	Confined, Open []string
}

func confining(level string, confined ...string) Confinement {
	all := []string{"reading system folders", ofWrites, ofHome, ofModes, ofNames, ofNetwork, ofLoopback, ofSockets, ofGitLink, ofDetached, ofMemory}
	return Confinement{level, confined, slices.DeleteFunc(all, func(what string) bool { return slices.Contains(confined, what) })}
}

// What a Confinement speaks of.
const (
	ofWrites   = "writes outside the worktree"
	ofHome     = "the home folder"
	ofModes    = "modes of files"
	ofNames    = "names and times of files"
	ofLoopback = "servers on this machine's loopback"
	ofEnv      = "secrets in the environment"
	ofNetwork  = "the network"
	ofSockets  = "the host's Unix sockets"
	ofGitLink  = "the worktree's .git file"
	ofDetached = "processes that detach"
	ofMemory   = "memory"
	ofLimits   = "time and output"
)

// job is a program and what it may reach.
type job struct {
	Argv      []string
	Dir, Home string
	View      view
	Network   bool
}

// sandbox is one way to confine a job.
type sandbox struct {
	Confinement
	wrap func(job) (*exec.Cmd, error)
	// mounts is set where hidden files seem absent, and the home folder and /tmp are the command's own.
	// Elsewhere they give errors, so tools are pointed at a temporary folder.
	mounts bool
	// shared are folders that the system's own tools must be able to write.
	shared []string
}

var unconfined = sandbox{
	Confinement: confining("none", ofEnv, ofLimits),
	wrap:        func(j job) (*exec.Cmd, error) { return exec.Command(j.Argv[0], j.Argv[1:]...), nil },
}

var chosen = sync.OnceValue(func() sandbox {
	for _, box := range candidates() {
		if box.works() {
			return box
		}
	}
	return unconfined
})

// Probe returns the strongest sandbox in which a command really ran here. It tries once.
func Probe() Confinement { return chosen().Confinement }

func (s sandbox) works() bool {
	exit, err := s.run(context.Background(), Command{Shell: ":", Dir: "/", Timeout: 20 * time.Second})
	return err == nil && exit.Code == 0
}
