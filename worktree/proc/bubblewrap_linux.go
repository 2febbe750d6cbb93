package proc

import (
	"os"
	"os/exec"
)

var bubblewrap = sandbox{
	Confinement: confining("bubblewrap", ofWrites, ofHome, ofModes, ofEnv, ofNetwork, ofLoopback, ofSockets, ofGitLink, ofDetached, ofMemory, ofLimits),
	wrap:        wrapInBubblewrap,
	ownTemp:     true,
}

// wrapInBubblewrap covers each hidden folder with an empty one that lasts for
// the command, so a tool that writes to the home folder or /tmp still works.
func wrapInBubblewrap(j job) (*exec.Cmd, error) {
	args := []string{"--unshare-all", "--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"}
	if j.Network {
		args = append(args, "--share-net")
	}
	for _, a := range j.View.Areas {
		switch {
		case a.Access == writable:
			args = append(args, "--bind", a.Path, a.Path)
		case a.Access == readable:
			args = append(args, "--ro-bind", a.Path, a.Path)
		case a.File:
			args = append(args, "--ro-bind", "/dev/null", a.Path)
		default:
			args = append(args, "--tmpfs", a.Path)
		}
	}
	for _, l := range j.View.Links {
		args = append(args, "--symlink", l.Target, l.Name)
	}
	if home, err := os.UserHomeDir(); err == nil && j.View.at(home).Access == hidden {
		args = append(args, "--dir", home)
	}
	args = append(args, "--chdir", j.Dir, "--")
	return exec.Command("bwrap", append(args, j.Argv...)...), nil
}
