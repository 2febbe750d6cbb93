package pipeline

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"assay/pipeline/checks"
	"assay/worktree"
)

const longestSubject = 72

// scribe words the commits of a run.
type scribe struct {
	ctx     context.Context
	history worktree.History
	journal record
}

// subject words the run's whole change. With no history to read, it is in the plain style.
func (s scribe) subject() string {
	state := s.journal.State()
	theirs, _ := s.history.Subjects(s.ctx, state.Start, subjectsRead)
	return subjectOf(state.Contract, state.Plan, theirs)
}

// message is a commit message built by code: one short line, and trailers.
func (s scribe) message(subject string, criteria []string) string {
	subject = strings.Join(strings.FieldsFunc(subject, func(r rune) bool { return r <= ' ' || !strconv.IsPrint(r) }), " ")
	if runes := []rune(subject); len(runes) > longestSubject {
		subject = string(runes[:longestSubject-1]) + "…"
	}
	state := s.journal.State()
	message := fmt.Sprintf("%s\n\nAssay-Run: %s\nAssay-Spec: %s\n", subject, state.ID, state.Contract.Hash)
	if len(criteria) > 0 {
		message += "Assay-Criteria: " + strings.Join(criteria, ", ") + "\n"
	}
	return message + checks.Trailers(state.Contract, state.ActiveChecks())
}
