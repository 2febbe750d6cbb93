package worktree

import (
	"context"
	"strings"
)

// Trailers gives the values of a trailer in the history of a commit, newest
// first. It finds them anywhere in a message, where a squash may have put them.
func (h History) Trailers(ctx context.Context, commit, key string) ([]string, error) {
	messages, err := h.repo.git.output(ctx, "log", "--no-show-signature", "--encoding=UTF-8", "--format=%B", "--fixed-strings", "--grep="+key+": ",
		"--end-of-options", commit, "--")
	var values []string
	for line := range strings.Lines(messages) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), key+": "); ok {
			values = append(values, value)
		}
	}
	return values, err
}
