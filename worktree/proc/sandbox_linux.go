package proc

import (
	"fmt"
	"os"
	"sync/atomic"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

// childName is the program name under which assay runs itself to enter Landlock.
const childName = "assay-sandbox"

// initialised is set once this program is known to answer to childName.
var initialised atomic.Bool

// Init must be the first call of main and of TestMain. In a process that assay
// started to enter the sandbox, it becomes the command and never returns.
func Init() {
	if len(os.Args) == 2 && os.Args[0] == childName {
		fmt.Fprintln(os.Stderr, "assay: enter the sandbox:", enterLandlock(os.Args[1]))
		os.Exit(126)
	}
	initialised.Store(true)
}

// candidates lists the sandboxes to try, strongest first.
func candidates() []sandbox {
	// Before version 2, Landlock forbids every move of a file between folders.
	version, err := ll.LandlockGetABIVersion()
	if err != nil || version < 2 || !initialised.Load() {
		return []sandbox{bubblewrap}
	}
	return []sandbox{bubblewrap, landlockSandbox(version, true), landlockSandbox(version, false)}
}
