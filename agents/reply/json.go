package reply

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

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
