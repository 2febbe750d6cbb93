// Package testrun holds what test runners report, and reads the formats that
// belong to no one language.
package testrun

import (
	_ "embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Observer is how one language's runners are heard during one command. Any part may be missing.
type Observer struct {
	// Hooks has a folder named hooks, whose files are copied to $ASSAY_WATCH.
	Hooks fs.FS
	// Shims maps a program to the hook that stands in front of it.
	Shims map[string]string
	// Start is shell code that runs before the command.
	Start string
	// Hooked reads each line as it was written, and has results only if a hook vouches for them.
	Hooked Format
	// Printed reads each line without colours. It is believed where no hook reported.
	Printed Format
	// Shown takes out of some output what only the hooks made the runner print.
	Shown func(output []byte) []byte
}

//go:embed shim.sh
var shimStart string

// The outermost runner unsets ASSAY_WATCH, so runners that its tests start are
// left alone. Descriptor 9 lets a shim tell whether its output still goes
// straight to the watcher.
const start = `pwd -P >"$ASSAY_WATCH/root"
export ASSAY_JUNIT="$ASSAY_WATCH/junit.xml"
exec 9>&1
`

// Install writes the observers' hooks to dir, with the start.sh that turns them on.
func Install(dir string, observers []Observer) error {
	script := start
	for _, o := range observers {
		if o.Hooks != nil {
			files, _ := fs.Sub(o.Hooks, "hooks")
			if err := os.CopyFS(dir, files); err != nil {
				return err
			}
		}
		for _, tool := range slices.Sorted(maps.Keys(o.Shims)) {
			if err := installShim(dir, tool, o.Shims[tool]); err != nil {
				return err
			}
			script += fmt.Sprintf("if command -v %[1]s >/dev/null; then export PATH=\"$ASSAY_WATCH/bin-%[1]s:$PATH\"; fi\n", tool)
		}
		script += o.Start + "\n"
	}
	return os.WriteFile(filepath.Join(dir, "start.sh"), []byte(script), 0o600)
}

func installShim(dir, tool, hook string) error {
	text, err := os.ReadFile(filepath.Join(dir, hook))
	if err != nil {
		return err
	}
	folder := filepath.Join(dir, "bin-"+tool)
	if err := os.Mkdir(folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, tool), append([]byte(shimStart), text...), 0o700)
}
