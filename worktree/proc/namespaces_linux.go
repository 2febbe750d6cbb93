package proc

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// newNamespaces keeps the user's own IDs. The capabilities are ambient because an
// ordinary user would otherwise lose them on exec, before the child can use them.
func newNamespaces(network bool) *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_NET_ADMIN, unix.CAP_SYS_ADMIN},
	}
	if !network {
		attr.Cloneflags |= unix.CLONE_NEWNET
	}
	return attr
}

// furnishNamespaces does what Landlock cannot: a private loopback, a /proc that
// matches the new process numbers, and read-only paths inside writable ones.
func furnishNamespaces(j job) error {
	if !j.Network {
		if err := raiseLoopback(); err != nil {
			return fmt.Errorf("bring up loopback: %w", err)
		}
	}
	// Containers refuse this mount. The host's /proc serves nearly every program.
	_ = unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")
	for i, a := range j.View.Areas {
		outer := view{Areas: j.View.Areas[:i]}
		if a.Access == readable && outer.at(a.Path).Access == writable {
			if err := mountReadOnly(a.Path); err != nil {
				return fmt.Errorf("protect %s: %w", a.Path, err)
			}
		}
	}
	return nil
}

func mountReadOnly(path string) error {
	if err := unix.Mount(path, path, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
		return err
	}
	return unix.MountSetattr(unix.AT_FDCWD, path, unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
