package proc

import (
	"fmt"
	"strings"
)

// A profile of macOS's sandbox-exec denies whatever it does not allow. Of the rules for an operation, the last that matches wins.
const (
	// The clipboard, the keychain, Apple events and the service that opens apps stay out of reach,
	// and so do other processes' arguments and environments.
	seatbeltBase = `(version 1)
(deny default)
(allow process-fork process-exec file-map-executable pseudo-tty ipc-posix-sem ipc-posix-shm iokit-get-properties mach-host*)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
; The Java and JavaScript engines ask about the processor by writing these.
(allow sysctl-write (sysctl-name "kern.grade_cputype" "kern.tcsm_enable"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
; Users and groups, the per-user folders, time zones, logging, power, and file watching.
(allow mach-lookup (global-name-prefix "com.apple.system.opendirectoryd.")
  (global-name "com.apple.bsd.dirhelper" "com.apple.system.notification_center" "com.apple.system.logger" "com.apple.logd"
    "com.apple.PowerManagement.control" "com.apple.FSEvents"))
(allow file-read* (literal "/" "/dev/random" "/dev/urandom" "/dev/autofs_nowait"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow file-read* file-write* file-ioctl (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))
(allow system-socket (socket-domain AF_UNIX) (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))
(allow network-bind (local ip "*:*"))
(allow network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`
	// An outbound rule with no filter would open every Unix socket too.
	seatbeltNetwork = `(allow network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow system-socket)
; Resolving names, and judging certificates.
(allow mach-lookup (global-name-prefix "com.apple.SystemConfiguration." "com.apple.trustd")
  (global-name "com.apple.dnssd.service" "com.apple.networkd" "com.apple.ocspd" "com.apple.SecurityServer"))
`
	// Resolving a path looks at each folder on the way, and tools list those above the project.
	seatbeltEnd = `(allow file-read-metadata file-test-existence)
(allow file-read-data (path-ancestors (param "DIR")))
`
)

var seatbeltRules = [...]string{
	blank:    "(deny file-read* file-write* network-bind network-outbound %[1]s)\n",
	readable: "(allow file-read* network-outbound %[1]s)\n(deny file-write* %[1]s)\n",
	shared:   "(allow file-read* file-write* %[1]s)\n",
	writable: "(allow file-read* file-write* network-bind network-inbound network-outbound %[1]s)\n",
}

// seatbeltArguments passes paths as parameters, so that none is read as profile text.
func seatbeltArguments(j job) []string {
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	if j.Network {
		profile.WriteString(seatbeltNetwork)
	}
	args := []string{"-D", "DIR=" + j.Dir}
	for i, a := range j.View.Areas {
		args = append(args, "-D", fmt.Sprintf("P%d=%s", i, a.Path))
		fmt.Fprintf(&profile, seatbeltRules[a.Access], fmt.Sprintf(`(subpath (param "P%d"))`, i))
	}
	return append(args, "-p", profile.String()+seatbeltEnd)
}
