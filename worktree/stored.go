package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
)

// leaseSuffix ends the name of a file that lies beside a checkout with a sharedUse.
const leaseSuffix = ".lease"

// sharedUse is in the record of a run of journal format 1 that had one checkout
// for its trials and for the person. That checkout is the person's, but a trial
// that was cut short may have left files in it.
type sharedUse struct {
	// Moving holds the commits that were being checked out.
	Moving []string `json:"moving,omitempty"`
	// Own holds, by path, the SHA-256 of each content that the trial put there, or "absent".
	Own map[string][]string `json:"own,omitempty"`
	// Junk holds the untracked files that commands made.
	Junk []string `json:"junk,omitempty"`
}

// undoTrial takes back the files that are, byte for byte, as a trial left them.
func undoTrial(ctx context.Context, p Personal) error {
	if len(p.record.Moving)+len(p.record.Own) == 0 {
		return nil
	}
	head, err := p.git().line(ctx, "rev-parse", "HEAD")
	if err != nil {
		return err
	}
	if slices.Contains(p.record.Moving, head) {
		p.record.Commit = head
	}
	base, err := p.repo.At("").Tree(ctx, p.Base())
	if err != nil {
		return err
	}
	looked, err := nextTick(p.Root + lockSuffix)
	if err != nil {
		return err
	}
	var changes []Change
	for name, contents := range p.record.Own {
		content := "absent"
		if data, _ := os.ReadFile(p.path(name)); exists(p.path(name)) {
			content = fmt.Sprintf("%x", sha256.Sum256(data))
		}
		if slices.Contains(contents, content) {
			changes = append(changes, Change{Path: name, Deleted: !base.tracks(name)})
		}
	}
	if err := p.shared().put(ctx, p.Base(), changes, looked); err != nil {
		return err
	}
	p.record.Moving, p.record.Own = nil, nil
	return p.save()
}
