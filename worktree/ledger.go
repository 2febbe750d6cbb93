package worktree

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

// ledger is what assay has done to one worktree. It lies beside the worktree,
// where tests cannot write, and each change is entered before it is made. So
// after a crash, whatever it does not explain is a person's.
type ledger struct {
	Owner    string `json:"owner"`
	Released bool   `json:"released,omitempty"`
	// Added is set once git has registered the worktree, and Ready once it has
	// been made fit for its owner.
	Added bool `json:"added,omitempty"`
	Ready bool `json:"ready,omitempty"`
	// Sparse is set where the worktree keeps the checkout's sparse patterns.
	Sparse bool `json:"sparse,omitempty"`
	// Commit is where the last whole Reset ended, at the file system's time Since.
	Commit string `json:"commit,omitempty"`
	Since  int64  `json:"since,omitempty"`
	// Moving holds the targets of the Resets that were begun since.
	Moving []string `json:"moving,omitempty"`
	// Own holds, by path, the contents that assay or a test has put there since.
	Own map[string][]digest `json:"own,omitempty"`
	// Idle holds the times between commands since then.
	Idle []span `json:"idle,omitempty"`
	// Junk holds the untracked files that this owner's commands have made.
	Junk []string `json:"junk,omitempty"`
	// Theirs holds the topmost paths that no commit may hold, under which a person has written.
	Theirs []string          `json:"theirs,omitempty"`
	Copies map[string]copied `json:"copies,omitempty"`
}

// digest identifies what is at a path.
type digest string

const (
	absent   digest = "absent"
	anything digest = "anything"
)

func digestOfText(text string) digest { return digest(fmt.Sprintf("%x", sha256.Sum256([]byte(text)))) }

// digestOnDisk follows no link. It gives "" for what it cannot read, which
// matches no entry and so counts as a person's.
func digestOnDisk(name string) digest {
	info, err := os.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return absent
	}
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return digest(fmt.Sprintf("%x", sum.Sum(nil)))
}

func (l *ledger) claim(name string, content digest) {
	if content == "" || slices.Contains(l.Own[name], content) {
		return
	}
	if l.Own == nil {
		l.Own = map[string][]digest{}
	}
	l.Own[name] = append(l.Own[name], content)
}

func (l *ledger) owns(name string, content digest) bool {
	return slices.Contains(l.Own[name], content) || slices.Contains(l.Own[name], anything)
}

func (w *Worktree) ledgerPath() string { return w.Root + ".json" }

func (w *Worktree) load() error {
	data, err := os.ReadFile(w.ledgerPath())
	if err != nil {
		return err
	}
	w.ledger = ledger{}
	return json.Unmarshal(data, &w.ledger)
}

func (w *Worktree) save() error {
	data, err := json.Marshal(w.ledger)
	if err == nil {
		err = w.replace(w.ledgerPath(), data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("record the state of the worktree: %w", err)
	}
	return nil
}

// spare is a path beside the worktree at which things are made before they
// are moved into place.
func (w *Worktree) spare() string { return w.Root + ".new" }

// replace writes a whole file or nothing. It replaces a link, never its target.
func (w *Worktree) replace(name string, data []byte, mode fs.FileMode) error {
	if err := removeAll(w.spare()); err != nil {
		return err
	}
	if err := os.WriteFile(w.spare(), data, mode); err != nil {
		return err
	}
	return os.Rename(w.spare(), name)
}
