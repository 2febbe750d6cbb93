package proc

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// guard does, where there are no namespaces, what Landlock cannot: it sees where a
// command connects and whose mode it changes. It reads the command's memory, which a
// second thread could change at once, so it stops careless code and not a determined attack.
type guard struct {
	job
	// own has the inodes of the command's sockets.
	own map[string]bool
}

// runGuarded starts a job from a thread that confine has confined, and exits as it does.
func runGuarded(j job, confine func() error) error {
	// The guard may read only its descendants' memory, so it adopts those that lose their parent.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return err
	}
	var listener, child int
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // The thread ends with this goroutine.
		err := confine()
		if err == nil {
			listener, err = holdCalls(unix.SYS_BIND, unix.SYS_LISTEN, unix.SYS_CONNECT, unix.SYS_SENDTO, unix.SYS_SENDMSG, unix.SYS_SENDMMSG,
				thisProcessor.chmod, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2)
		}
		if err == nil {
			child, err = syscall.ForkExec(j.Argv[0], j.Argv, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}})
		}
		started <- err
	}()
	if err := <-started; err != nil {
		return err
	}
	go answerCalls(listener, guard{j, map[string]bool{}}.judge)
	for {
		var status unix.WaitStatus
		switch ended, err := unix.Wait4(-1, &status, 0, nil); {
		case ended == child && status.Signaled():
			unix.Exit(128 + int(status.Signal()))
		case ended == child:
			unix.Exit(status.ExitStatus())
		case err == unix.ECHILD:
			return err
		}
	}
}

func (g guard) judge(c call) unix.Errno {
	a := c.arguments
	switch c.number {
	case unix.SYS_FCHMOD:
		return g.needs(writable, c.file(int32(a[0]), ""))
	case unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2:
		return g.needs(writable, c.file(int32(a[0]), c.text(a[1])))
	case unix.SYS_BIND, unix.SYS_LISTEN:
		return g.reaches(c, 0, 0)
	case unix.SYS_CONNECT:
		return g.reaches(c, a[1], a[2])
	case unix.SYS_SENDTO:
		return g.reaches(c, a[4], a[5])
	case unix.SYS_SENDMSG:
		return g.sends(c, 1)
	case unix.SYS_SENDMMSG:
		return g.sends(c, min(a[2], 1024))
	}
	return g.needs(writable, c.file(unix.AT_FDCWD, c.text(a[0])))
}

// needs refuses a path that the view gives less access to.
func (g guard) needs(least access, path string) unix.Errno {
	real, err := filepath.EvalSymlinks(path)
	switch {
	case os.IsNotExist(err) && !strings.Contains(path, "/fd/"):
		return unix.ENOENT
	case os.IsNotExist(err): // The call fails by itself, or the file has no name.
		return 0
	case err == nil && (g.View.at(real).Access >= least || within("/dev/shm", real) || within("/dev/pts", real)):
		return 0
	}
	return unix.EACCES
}

// sends judges each message of a struct mmsghdr, which begins as a struct msghdr does.
func (g guard) sends(c call, messages uint64) unix.Errno {
	const headerSize = 64
	for i := range messages {
		header := c.read(c.arguments[1]+i*headerSize, 12)
		if len(header) < 12 {
			return unix.EFAULT
		}
		if errno := g.reaches(c, binary.NativeEndian.Uint64(header), uint64(binary.NativeEndian.Uint32(header[8:]))); errno != 0 {
			return errno
		}
	}
	return 0
}

// reaches judges a socket's address, and answers as a network with only the command on it would.
func (g guard) reaches(c call, at, size uint64) unix.Errno {
	if socket, err := os.Readlink(c.file(int32(c.arguments[0]), "")); err == nil {
		g.own[strings.Trim(socket, "socket:[]")] = true
	}
	if at == 0 || size == 0 {
		return 0
	}
	address := make([]byte, unix.SizeofSockaddrAny)
	if copy(address, c.read(at, min(size, unix.SizeofSockaddrAny))) < 2 {
		return unix.EFAULT
	}
	family := binary.NativeEndian.Uint16(address)
	switch {
	case family == unix.AF_UNIX && address[2] != 0:
		return g.needs(readable, c.file(unix.AT_FDCWD, unix.ByteSliceToString(address[2:])))
	case g.Network || family == unix.AF_UNIX || family == unix.AF_NETLINK || family == unix.AF_UNSPEC && c.number == unix.SYS_CONNECT:
		return 0
	case (family != unix.AF_INET || !isHere(address[4:8])) && (family != unix.AF_INET6 || !isHere(address[8:24])):
		return unix.ENETUNREACH
	case !g.serves(binary.BigEndian.Uint16(address[2:])):
		return unix.ECONNREFUSED
	}
	return 0
}

// isHere reports whether an IP address is loopback or unspecified. Package netip is not
// used, because it is initialised so late that each command would wait for all of assay.
func isHere(ip []byte) bool {
	zeros := strings.Repeat("\x00", 16)
	host := strings.TrimPrefix(string(ip), zeros[:10]+"\xff\xff")
	return len(host) == 4 && host[0] == 127 || host == zeros[:len(host)] || host == zeros[1:]+"\x01"
}

// serves reports whether the command, and nothing else, has a port of this machine open.
func (g guard) serves(port uint16) (own bool) {
	const localAddress, state, inode, listening = 1, 3, 9, "0A"
	for _, table := range []string{"tcp", "tcp6", "udp", "udp6"} {
		rows, _ := os.ReadFile("/proc/net/" + table) // A kernel with no IPv6 has no table for it.
		for row := range strings.Lines(string(rows)) {
			f := strings.Fields(row)
			if len(f) > inode && strings.HasSuffix(f[localAddress], fmt.Sprintf(":%04X", port)) && (table[0] == 'u' || f[state] == listening) {
				if own = g.own[f[inode]]; !own {
					return false
				}
			}
		}
	}
	return own
}

// read gives as much of the caller's memory as there is.
func (c call) read(at, size uint64) []byte {
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", c.thread))
	if err != nil {
		return nil
	}
	defer memory.Close()
	data := make([]byte, size)
	n, _ := memory.ReadAt(data, int64(at))
	return data[:n]
}

func (c call) text(at uint64) string { return unix.ByteSliceToString(c.read(at, unix.PathMax)) }

// file is a path by which the guard finds what the caller names, from a descriptor or from its own folder.
func (c call) file(from int32, name string) string {
	self := fmt.Sprintf("/proc/%d/", c.thread)
	switch {
	case filepath.IsAbs(name):
		return strings.NewReplacer("/proc/self/", self, "/dev/fd/", self+"fd/").Replace(name)
	case from == unix.AT_FDCWD:
		return self + "cwd/" + name
	}
	return strings.TrimSuffix(fmt.Sprintf("%sfd/%d/%s", self, from, name), "/")
}
