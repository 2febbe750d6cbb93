package pipeline

import (
	"fmt"
	"strconv"
	"strings"
)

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
