package toolchain

import "regexp"

var ownName = regexp.MustCompile(`[_-](examples|ac\d+)(_test\.go|\.py|\.(test|spec)\.\w+)$`)

// IsOwn reports whether a test file is named as Examples and Slot name theirs.
func IsOwn(file string) bool { return ownName.MatchString(file) }
