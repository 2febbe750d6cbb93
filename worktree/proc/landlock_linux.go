package proc

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// landlockJob is what the child is told.
type landlockJob struct {
	job
	Namespaces bool
}

func landlockSandbox(namespaces bool) sandbox {
	confined := []string{ofWrites, ofHome, ofEnv, ofMemory, ofLimits, ofModes, ofNetwork, ofLoopback, ofSockets}
	if namespaces {
		confined = append(confined, ofNames, ofGitLink, ofDetached)
	}
	return sandbox{Confinement: confining("landlock", confined...), mounts: namespaces, wrap: func(j job) (*exec.Cmd, error) {
		order, err := json.Marshal(landlockJob{job: j, Namespaces: namespaces})
		cmd := &exec.Cmd{Path: "/proc/self/exe", Args: []string{childName, string(order)}}
		if namespaces {
			cmd.SysProcAttr = newNamespaces(j.Network)
		}
		return cmd, err
	}}
}

// enterLandlock runs the job confined, and returns only if it cannot.
func enterLandlock(order string) error {
	var j landlockJob
	if err := json.Unmarshal([]byte(order), &j); err != nil {
		return err
	}
	if !j.Namespaces {
		return runGuarded(j.job, func() error { return confineThread(fileRules(j.View)...) })
	}
	runtime.LockOSThread()
	if err := furnishNamespaces(j.job); err != nil {
		return err
	}
	// The mounts confine files. Landlock then keeps them in place, and closes the host's abstract sockets.
	if err := confineThread(landlock.RWDirs("/").WithRefer().WithIoctlDev().WithResolveUnix()); err != nil {
		return err
	}
	return syscall.Exec(j.Argv[0], j.Argv, os.Environ())
}

func confineThread(rules ...landlock.Rule) error {
	config := landlock.V9.BestEffort()
	config.HandledAccessNet = 0
	ruleset, flags, err := config.NewRulesetFD(rules...)
	if err != nil {
		return err
	}
	if err := dropPrivileges(); err != nil {
		return fmt.Errorf("drop privileges: %w", err)
	}
	if err := ll.LandlockRestrictSelf(ruleset, flags); err != nil {
		return fmt.Errorf("apply Landlock: %w", err)
	}
	return nil
}

func dropPrivileges() error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}

func fileRules(v view) []landlock.Rule {
	rules := []landlock.Rule{
		landlock.PathAccess(ll.AccessFSReadDir, "/"),
		landlock.RWFiles(append(devices, "/dev/ptmx", "/dev/pts")...).WithIoctlDev().IgnoreIfMissing(),
		landlock.RWDirs("/dev/shm").IgnoreIfMissing(),
		landlock.ROFiles("/proc"),
	}
	for _, a := range v.Areas {
		switch {
		case a.Access == writable && a.File:
			rules = append(rules, landlock.RWFiles(a.Path).WithResolveUnix())
		case a.Access == writable:
			rules = append(rules, landlock.RWDirs(a.Path).WithRefer().WithResolveUnix())
		case a.Access == readable:
			rules = append(rules, landlock.ROFiles(readableAround(v, a.Path)...).WithResolveUnix().IgnoreIfMissing())
		}
	}
	return rules
}

// readableAround covers a folder but for the hidden areas in it, since Landlock can only allow.
func readableAround(v view, dir string) []string {
	if v.at(dir).Access < readable {
		return nil
	}
	if !slices.ContainsFunc(v.Areas, func(a area) bool { return a.Access == blank && within(dir, a.Path) }) {
		return []string{dir}
	}
	var paths []string
	entries, _ := os.ReadDir(dir) // What cannot be listed stays closed.
	for _, entry := range entries {
		if entry.Type()&os.ModeSymlink == 0 {
			paths = append(paths, readableAround(v, filepath.Join(dir, entry.Name()))...)
		}
	}
	return paths
}
