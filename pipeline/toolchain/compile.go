package toolchain

// Compile is a command that fills the compiler's cache and runs none of the
// project's code, so it cannot hang. It is empty where nothing is compiled.
func (p Project) Compile() string {
	if p.Language != golang {
		return ""
	}
	return "go list -e -export -test -deps ./... >/dev/null"
}
