package pipeline

import (
	"fmt"
	"strconv"
	"strings"

	"assay/pipeline/evidence"
	"assay/worktree"
	"assay/worktree/patch"
)

// commit puts a layout and its checks on a parent. It returns the layout's own
// commit when there is nothing to add to it.
func (w *worker) commit(parent string, l layout, checks []evidence.Check, message string) (string, error) {
	files, err := w.checkFiles(l.commit, checks)
	if files = patch.Layered(l.files, files); err != nil || len(files) == 0 {
		return l.commit, err
	}
	return w.repo.Commit(w.ctx, worktree.NewCommit{Parent: parent, From: l.commit, Files: files, Message: message})
}

const longestSubject = 60

// message is a commit message built by code: one short line, and trailers.
func (w *worker) message(subject string, criteria []string) string {
	subject = strings.Join(strings.FieldsFunc(subject, func(r rune) bool { return r <= ' ' || !strconv.IsPrint(r) }), " ")
	if runes := []rune(subject); len(runes) > longestSubject {
		subject = string(runes[:longestSubject-1]) + "…"
	}
	state := w.state()
	message := fmt.Sprintf("%s\n\nAssay-Run: %s\nAssay-Spec: %s\n", subject, state.ID, state.Contract.Hash)
	if len(criteria) > 0 {
		message += "Assay-Criteria: " + strings.Join(criteria, ", ") + "\n"
	}
	return message
}
