// Package reply reads what models really write: actions as lines of text, as
// diffs or as tool calls, among drafts, demos and prose. It is pure, calls no
// model and applies nothing.
package reply

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Answer is a reply without its reasoning, which may hold drafts.
func Answer(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	opened := strings.HasPrefix(strings.TrimSpace(text), "<think>")
	before, after, closed := strings.Cut(text, "</think>")
	switch {
	// Some templates open the block themselves, so that the reply only closes it.
	case closed && (opened || strings.HasSuffix("\n"+before, "\n")):
		return strings.TrimLeft(after, "\n")
	case opened:
		return ""
	}
	return text
}

// Code gives the blocks of a reply that could belong in a file, in order. A reply with no fence is one block.
func Code(text, file string) []string {
	var codes []string
	blocks := 0
	for _, part := range scan(text, Files{Sole: file}) {
		if part.block == nil {
			continue
		}
		if blocks++; part.block.fits(file) {
			codes = append(codes, part.block.text)
		}
	}
	if bare := unfenced(strings.Split(Answer(text), "\n")); blocks == 0 && bare != "" {
		return []string{bare}
	}
	return codes
}

// JSON reads the first object of a reply, whatever prose or fence surrounds it.
func JSON[T any](text string) (T, error) {
	var value T
	text = Answer(text)
	if _, fenced, ok := strings.Cut(text, "```json\n"); ok && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		text = fenced
	}
	start := strings.IndexByte(text, '{')
	if start < 0 {
		return value, errors.New("it holds no JSON object")
	}
	if err := json.NewDecoder(strings.NewReader(text[start:])).Decode(&value); err != nil {
		return value, fmt.Errorf("it is not the JSON asked for: %w", err)
	}
	return value, nil
}
