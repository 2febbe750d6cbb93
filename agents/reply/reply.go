// Package reply reads what models really write: actions as lines of text, as
// diffs or as tool calls, among drafts, demos and prose. It is pure, calls no
// model and applies nothing.
package reply

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

func linesOf(text string) []string {
	return strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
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
	if bare := unfenced(linesOf(text)); blocks == 0 && bare != "" {
		return []string{bare}
	}
	return codes
}

// JSON reads the first object of a reply, whatever prose or fence surrounds it. After one
// that cannot be read, it tries those that begin a line.
func JSON[T any](text string) (value T, err error) {
	start := strings.IndexByte(text, '{')
	if start < 0 {
		return value, errors.New("it holds no JSON object")
	}
	if err = json.NewDecoder(strings.NewReader(text[start:])).Decode(&value); err == nil {
		return value, nil
	}
	if _, later, found := strings.Cut(text[start:], "\n{"); found && !errors.Is(err, io.ErrUnexpectedEOF) {
		return JSON[T]("{" + later)
	}
	return value, fmt.Errorf("it is not the JSON asked for: %w", err)
}
