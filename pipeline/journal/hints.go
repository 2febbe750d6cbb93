package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Hints wait as files, since only the process that holds a run may write its journal.
const hintsDir = "hints"

// SendHint leaves a hint for whichever process holds a run.
func (s Store) SendHint(id, text string) error {
	dir := filepath.Join(s.Dir(id), hintsDir)
	path := filepath.Join(dir, fmt.Sprintf("%d-%d", time.Now().UnixNano(), os.Getpid()))
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		return err
	}
	return os.Rename(path, path+".txt")
}

// TakeHints hands over each waiting hint, oldest first, and forgets those that were taken.
func (w *Writer) TakeHints(take func(text string) error) error {
	entries, _ := os.ReadDir(filepath.Join(w.Dir, hintsDir)) // With no folder there is no hint.
	for _, entry := range entries {
		path := filepath.Join(w.Dir, hintsDir, entry.Name())
		if filepath.Ext(path) != ".txt" {
			continue
		}
		text, err := os.ReadFile(path)
		if err == nil {
			err = take(string(text))
		}
		if err == nil {
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
