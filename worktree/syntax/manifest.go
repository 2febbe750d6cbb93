package syntax

import "path"

// IsManifest reports whether a file lists a project's dependencies.
func IsManifest(file string) bool {
	base := path.Base(file)
	return oneOf(base, "go.mod", "go.sum", "package.json", "package-lock.json", "pyproject.toml", "setup.py", "setup.cfg", "Cargo.toml") ||
		hasPrefix(base, "requirements") && hasSuffix(base, ".txt")
}
