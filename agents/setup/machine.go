package setup

import (
	"math"
	"net/url"
	"runtime"
)

const gigabyte = 1_000_000_000

// machine is what the choice of a model depends on.
type machine struct {
	// memory is in bytes, and zero if unknown.
	memory int64
	cores  int
}

func thisMachine() machine { return machine{memory: totalMemory(), cores: runtime.NumCPU()} }

// Memory is how many bytes a server can give to a model. One on another machine does
// not say, and this machine's memory tells nothing of it, so whatever is installed there counts as fitting.
func Memory(server *url.URL) int64 {
	if !isLoopback(server) {
		return math.MaxInt64
	}
	return modelMemory()
}
