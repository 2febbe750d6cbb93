package toolchain

import "strings"

// Compile fills the compiler's cache for a command, and runs none of the
// project's code, so it cannot hang. It is empty where nothing is compiled.
func (p Project) Compile(command string) string {
	switch {
	case p.Language != golang:
		return ""
	case strings.Contains(command, " -race"):
		return "go list -race -e -export -test -deps ./... >/dev/null"
	}
	return "go list -e -export -test -deps ./... >/dev/null"
}
