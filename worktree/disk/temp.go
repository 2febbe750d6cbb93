package disk

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// tempName is short, since a socket's path may have to fit under it.
const tempName = "assay-????????.tmp"

// Temp makes a folder in the temporary directory. It is locked until remove, so
// that another process can tell when it was left by a kill, and remove it.
func Temp() (dir string, remove func(), err error) {
	sweepOnce.Do(sweep)
	for {
		dir = filepath.Join(os.TempDir(), strings.Replace(tempName, "????????", rand.Text()[:8], 1))
		if err = os.Mkdir(dir, 0o700); err != nil {
			break
		}
		var held *os.File
		if held, err = hold(dir); err == nil {
			return dir, func() { _, _ = RemoveAll(dir), held.Close() }, nil
		}
		// A sweep may come between making the folder and locking it.
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.EWOULDBLOCK) {
			break
		}
	}
	return "", nil, fmt.Errorf("make a temporary folder (set TMPDIR to a writable one): %w", err)
}

var sweepOnce sync.Once

func sweep() {
	// The pattern is well formed.
	names, _ := fs.Glob(os.DirFS(os.TempDir()), tempName)
	for _, name := range names {
		if held, err := hold(filepath.Join(os.TempDir(), name)); err == nil {
			_, _ = RemoveAll(held.Name()), held.Close()
		}
	}
}

// hold locks a folder that nobody holds.
func hold(dir string) (*os.File, error) {
	held, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(held.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		_, err = os.Lstat(dir)
	}
	if err != nil {
		return nil, errors.Join(err, held.Close())
	}
	return held, nil
}
