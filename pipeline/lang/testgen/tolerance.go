package testgen

import "math"

// Tolerance is how far a result may be from the number that an example wants. It
// covers rounding, but no fraction that a large number can hold. The helpers that
// compare at run time follow the same rule.
func Tolerance(want float64) float64 {
	switch size := math.Abs(want); {
	case size == 0:
		return 1e-12
	case size > 1e16:
		return size * 1e-15
	default:
		return min(size*1e-11, 1e-5)
	}
}
