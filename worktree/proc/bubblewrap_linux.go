package proc

import (
	"os/exec"
)

var bubblewrap = sandbox{
	Confinement: confining("bubblewrap", ofWrites, ofHome, ofModes, ofNames, ofEnv, ofNetwork, ofLoopback, ofSockets, ofGitLink, ofDetached, ofMemory, ofLimits),
	wrap:        wrapInBubblewrap,
	mounts:      true,
}

// wrapInBubblewrap mounts the view on an empty root.
func wrapInBubblewrap(j job) (*exec.Cmd, error) {
	args := []string{"--unshare-all", "--cap-drop", "ALL"}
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
	args = append(args, "--dev", "/dev", "--proc", "/proc", "--dir", j.Home, "--remount-ro", "/", "--chdir", j.Dir, "--")
	return exec.Command("bwrap", append(args, j.Argv...)...), nil
}
