package proc

import (
	"os/exec"
	"slices"
	"strings"
)

func candidates() []sandbox {
	return []sandbox{{
		Confinement: confining("sandbox-exec", ofWrites, ofHome, ofEnv, ofNetwork, ofSockets, ofGitLink, ofLimits),
		wrap: func(j job) (*exec.Cmd, error) {
			return exec.Command("/usr/bin/sandbox-exec", slices.Concat(seatbeltArguments(j), []string{"--"}, j.Argv)...), nil
		},
		shared: []string{userFolder("DARWIN_USER_TEMP_DIR"), userFolder("DARWIN_USER_CACHE_DIR")},
	}}
}

// userFolder is a place that mktemp, xcrun and clang ask the system for, whatever TMPDIR and HOME say.
func userFolder(name string) string {
	path, _ := exec.Command("/usr/bin/getconf", name).Output()
	return strings.TrimSpace(string(path))
}
