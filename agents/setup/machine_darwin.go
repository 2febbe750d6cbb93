package setup

import "golang.org/x/sys/unix"

func totalMemory() int64 {
	bytes, _ := unix.SysctlUint64("hw.memsize")
	return int64(bytes)
}

// modelMemory is the share that Metal lets a program keep on the GPU, and what fits expects for the rest of the system.
func modelMemory() int64 {
	const small = 36 << 30
	total := totalMemory()
	if total <= small {
		return total*2/3 + 2*gigabyte
	}
	return total*3/4 + 2*gigabyte
}
