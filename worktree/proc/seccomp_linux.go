package proc

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// processor has the kernel's number for a kind of processor, and that of its oldest chmod call, if it has one.
type processor struct{ audit, chmod uint32 }

var thisProcessor = map[string]processor{
	"amd64": {unix.AUDIT_ARCH_X86_64, 90},
	"arm64": {unix.AUDIT_ARCH_AARCH64, unix.SYS_FCHMOD},
}[runtime.GOARCH]

// call is the kernel's struct seccomp_notif: a system call that waits for an answer.
type call struct {
	id        uint64
	thread, _ uint32
	number, _ uint32
	_         uint64
	arguments [6]uint64
}

// verdict is its struct seccomp_notif_resp.
type verdict struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

// holdCalls has some calls of this thread, and of all that it starts, wait for answerCalls.
// It refuses the ways around them: io_uring, and the calls of another processor.
func holdCalls(numbers ...uint32) (listener int, err error) {
	const numberAt, processorAt, foreign = 0, 4, 0x40000000
	load := func(at uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: at}
	}
	give := func(action uint32) unix.SockFilter { return unix.SockFilter{Code: unix.BPF_RET, K: action} }
	only := func(test uint16, value uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test, K: value, Jf: 1}
	}
	absent := give(unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS))
	filter := []unix.SockFilter{
		load(processorAt), {Code: unix.BPF_JMP | unix.BPF_JEQ, K: thisProcessor.audit, Jt: 1}, absent,
		load(numberAt), only(unix.BPF_JGE, foreign), absent, only(unix.BPF_JEQ, unix.SYS_IO_URING_SETUP), absent,
	}
	for _, number := range numbers {
		filter = append(filter, only(unix.BPF_JEQ, number), give(unix.SECCOMP_RET_USER_NOTIF))
	}
	filter = append(filter, give(unix.SECCOMP_RET_ALLOW))
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return 0, fmt.Errorf("filter system calls: %w", errno)
	}
	return int(fd), nil
}

// answerCalls lets each held call go on, or fails it with the error that judge gives.
func answerCalls(listener int, judge func(call) unix.Errno) {
	for {
		var c call
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&c)))
		if errors.Is(errno, unix.EINTR) || errors.Is(errno, unix.ENOENT) {
			continue
		} else if errno != 0 {
			return
		}
		answer := verdict{id: c.id, errno: -int32(judge(c))}
		if answer.errno == 0 {
			answer.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
		}
		// This fails only for a caller that has died, or will call again.
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
	}
}
