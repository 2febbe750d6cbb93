package proc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// devices are all of /dev that a command gets, beside terminals and shared memory of its own.
var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}

// newRoot is where the view is put together before it becomes the root. Any folder would do.
const newRoot = "/dev"

// furnishNamespaces does what Landlock cannot. It gives the command a private
// loopback, and a root that holds only its view, so that nothing else can be
// named, connected to or given another mode.
func furnishNamespaces(j job) error {
	if !j.Network {
		if err := raiseLoopback(); err != nil {
			return fmt.Errorf("bring up loopback: %w", err)
		}
	}
	areas := slices.Concat(j.View.Areas, []area{{Path: "/proc", Access: writable}, {Path: "/dev", Access: blank}, {Path: "/dev/shm", Access: blank}})
	for _, device := range devices {
		areas = append(areas, area{Path: device, Access: readable, File: true})
	}
	if err := mountAreas(areas); err != nil {
		return err
	}
	for _, l := range append(j.View.Links, link{"/dev/fd", "/proc/self/fd"}, link{"/dev/stdin", "fd/0"}, link{"/dev/stdout", "fd/1"}, link{"/dev/stderr", "fd/2"}, link{"/dev/ptmx", "pts/ptmx"}) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(newRoot+l.Name), 0o755), os.Symlink(l.Target, newRoot+l.Name)); err != nil {
			return err
		}
	}
	// Containers refuse this mount. The host's /proc serves nearly every program.
	_ = unix.Mount("proc", newRoot+"/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")
	err := errors.Join(
		os.MkdirAll(newRoot+j.Home, 0o700),
		os.Mkdir(newRoot+"/dev/pts", 0o755),
		unix.Mount("devpts", newRoot+"/dev/pts", "devpts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=0666"),
		unix.MountSetattr(unix.AT_FDCWD, newRoot, 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}),
		os.Chdir(newRoot),
	)
	if err != nil {
		return err
	}
	return errors.Join(unix.PivotRoot(".", "."), unix.Unmount(".", unix.MNT_DETACH), os.Chdir(j.Dir))
}

// mountAreas takes hold of all that is to be shown first, since the new root covers some of it.
func mountAreas(areas []area) (err error) {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	trees := make([]int, len(areas))
	for i, a := range areas {
		if trees[i], err = cloneTree(a); err != nil {
			return fmt.Errorf("show %s: %w", a.Path, err)
		}
	}
	if err := unix.Mount("tmpfs", newRoot, "tmpfs", unix.MS_NOSUID, "mode=755"); err != nil {
		return err
	}
	for i, a := range areas {
		target := newRoot + a.Path
		if err = makeMountPoint(target, a.File); err == nil && trees[i] < 0 {
			err = unix.Mount("tmpfs", target, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755")
		} else if err == nil {
			err = unix.MoveMount(trees[i], "", unix.AT_FDCWD, target, unix.MOVE_MOUNT_F_EMPTY_PATH)
		}
		if err != nil {
			return fmt.Errorf("mount %s: %w", a.Path, err)
		}
	}
	return nil
}

// cloneTree gives a mount of what an area shows, or -1 for an empty folder.
func cloneTree(a area) (int, error) {
	if a.Access == blank && !a.File {
		return -1, nil
	} else if a.Access == blank {
		a.Path = os.DevNull
	}
	tree, err := unix.OpenTree(unix.AT_FDCWD, a.Path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil || a.Access == writable {
		return tree, err
	}
	return tree, unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

func makeMountPoint(path string, file bool) error {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if !file {
		return os.MkdirAll(path, 0o755)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o600))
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
