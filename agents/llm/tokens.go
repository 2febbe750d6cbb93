package llm

import (
	"sync"
	"unicode/utf8"
)

// EstimateTokens guesses how many tokens text takes, and errs on the high side
// for prose and code. Many tokenizers spend a whole token on each digit.
func EstimateTokens(text string) int {
	const whole = 12
	twelfths := 0
	for _, c := range []byte(text) {
		switch {
		case c >= '0' && c <= '9' || c == '\n':
			twelfths += whole
		case c >= 'a' && c <= 'z' || c == ' ':
			twelfths += whole / 4
		case c >= utf8.RuneSelf || c >= 'A' && c <= 'Z':
			twelfths += whole / 2
		default:
			twelfths += whole * 3 / 4
		}
	}
	return (twelfths + whole - 1) / whole
}

// gauge calibrates estimates on the counts that a server has reported.
type gauge struct {
	mu      sync.Mutex
	byModel map[string]tally
}

type tally struct{ estimated, counted int }

// promptTokens learns from the server's count, or stands in for a count of zero.
func (g *gauge) promptTokens(r Request, counted int) int {
	estimate := EstimateTokens(r.Text())
	g.mu.Lock()
	defer g.mu.Unlock()
	seen := g.byModel[r.Model.Name]
	if counted > 0 {
		if g.byModel == nil {
			g.byModel = map[string]tally{}
		}
		g.byModel[r.Model.Name] = tally{seen.estimated + estimate, seen.counted + counted}
		return counted
	}
	if seen.estimated == 0 {
		return estimate
	}
	return estimate * seen.counted / seen.estimated
}
