package proc

import (
	"fmt"
	"os"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

// childName is the program name under which assay runs itself to enter Landlock.
const childName = "assay-sandbox"

// In a process that assay started to enter the sandbox, init becomes the command and never returns.
// It does so here, and not in main, so that no command waits for the rest of assay to be initialised.
func init() {
	if len(os.Args) == 2 && os.Args[0] == childName {
		fmt.Fprintln(os.Stderr, "assay: enter the sandbox:", enterLandlock(os.Args[1]))
		os.Exit(126)
	}
}

// candidates lists the sandboxes to try, strongest first.
func candidates() []sandbox {
	// Before version 2, Landlock forbids every move of a file between folders.
	version, err := ll.LandlockGetABIVersion()
	if err != nil || version < 2 {
		return []sandbox{bubblewrap}
	}
	return []sandbox{bubblewrap, landlockSandbox(true), landlockSandbox(false)}
}
