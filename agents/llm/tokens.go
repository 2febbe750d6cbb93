package llm

import "unicode/utf8"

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
