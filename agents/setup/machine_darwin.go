package setup

import "golang.org/x/sys/unix"

func totalMemory() int64 {
	bytes, _ := unix.SysctlUint64("hw.memsize")
	return int64(bytes)
}
