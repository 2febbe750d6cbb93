package setup

import "runtime"

const gigabyte = 1_000_000_000

// machine is what the choice of a model depends on.
type machine struct {
	// memory is in bytes, and zero if unknown.
	memory int64
	cores  int
}

func thisMachine() machine { return machine{memory: totalMemory(), cores: runtime.NumCPU()} }
