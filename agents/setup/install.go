package setup

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"assay/worktree/proc"
)

// installLine is how a person installs Ollama on this system.
func installLine() string {
	if runtime.GOOS == "darwin" {
		return "`brew install ollama`, or from https://ollama.com/download"
	}
	return "`curl -fsSL https://ollama.com/install.sh | sh`"
}

func ownPrefix(dataDir string) string { return filepath.Join(dataDir, "ollama") }

func ownOllama(dataDir string) string { return filepath.Join(ownPrefix(dataDir), "bin", "ollama") }

// findOllama prefers the person's own Ollama to the one that assay installed.
func findOllama(dataDir string) (string, bool) {
	for _, place := range []string{"ollama", "/Applications/Ollama.app/Contents/Resources/ollama", ownOllama(dataDir)} {
		if program, err := exec.LookPath(place); err == nil {
			return program, true
		}
	}
	return "", false
}

// installer is a package manager's command that needs no root.
type installer struct {
	program string
	args    []string
}

func (i installer) String() string {
	return filepath.Base(i.program) + " " + strings.Join(i.args, " ")
}

func findInstaller(dataDir string) (installer, bool) {
	if program, err := exec.LookPath("brew"); err == nil {
		return installer{program, []string{"install", "ollama"}}, true
	}
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if program, err := exec.LookPath(name); err == nil {
			return installer{program, []string{"create", "-y", "-p", ownPrefix(dataDir), "--override-channels", "-c", "conda-forge", "ollama=*=cpu*"}}, true
		}
	}
	return installer{}, false
}

// install returns the path of the Ollama that it installed.
func install(ctx context.Context, o Options) (string, error) {
	manager, ok := findInstaller(o.DataDir)
	if !o.Install || !ok {
		return "", fmt.Errorf("there is no Ollama to start; install it with %s", installLine())
	}
	if !o.confirm("Ollama is not installed. Install it with `%s`?", manager) {
		return "", fmt.Errorf("there is no Ollama to start; pass --yes to have it installed, or install it with %s", installLine())
	}
	log, err := o.createLog("install.log")
	if err != nil {
		return "", err
	}
	defer log.Close()
	o.say("Installing Ollama with %s.", filepath.Base(manager.program))
	err = manager.run(ctx, log)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if program, ok := findOllama(o.DataDir); ok && err == nil {
		return program, nil
	}
	return "", fmt.Errorf("`%s` did not install Ollama%s; read %s, or install it with %s", manager, lastLine(log.Name()), log.Name(), installLine())
}

// run gives the package manager the person's whole environment, which holds
// their mirrors and proxies.
func (i installer) run(ctx context.Context, log *os.File) error {
	process, err := proc.Start(i.program, i.args, nil, log)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
	case <-process.Exited():
	}
	return process.Stop()
}
