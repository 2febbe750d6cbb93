package proc

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

func candidates() []sandbox {
	return []sandbox{{
		Confinement: confining("sandbox-exec", ofWrites, ofHome, ofEnv, ofNetwork, ofSockets, ofGitLink, ofLimits),
		wrap:        wrapInSeatbelt,
		privateHome: true,
	}}
}

// In a profile the last rule that matches wins.
const (
	seatbeltBase = `(version 1)
(allow default)
(deny file-write*)
(allow file-write* (subpath "/dev"))
`
	seatbeltOffline = `(deny network*)
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`
)

var seatbeltRules = [...]string{
	hidden:   "(deny file-read-data file-write* %[1]s)\n",
	readable: "(allow file-read-data %[1]s)\n(deny file-write* %[1]s)\n",
	writable: "(allow file-read-data file-write* network* %[1]s)\n",
}

// wrapInSeatbelt passes paths as parameters, so that none is read as profile text.
func wrapInSeatbelt(j job) (*exec.Cmd, error) {
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	if !j.Network {
		profile.WriteString(seatbeltOffline)
	}
	var params []string
	for i, a := range j.View.Areas {
		params = append(params, "-D", fmt.Sprintf("P%d=%s", i, a.Path))
		fmt.Fprintf(&profile, seatbeltRules[a.Access], fmt.Sprintf(`(subpath (param "P%d"))`, i))
	}
	return exec.Command("/usr/bin/sandbox-exec", slices.Concat(params, []string{"-p", profile.String()}, j.Argv)...), nil
}
