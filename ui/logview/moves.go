package logview

import (
	"slices"
	"strings"
)

// Move changes what a View shows. Making one reads nothing; Show carries it out.
type Move func(*View)

// Scroll moves down by rows, or up when they are negative. Reaching the end follows it again.
func Scroll(rows int) Move {
	return func(v *View) {
		if rows < 0 {
			v.top = v.up(v.top, -rows)
		} else {
			v.top = v.down(v.top, rows)
		}
		v.follow, v.mark = false, -1
		v.follow = v.settle()
	}
}

// Start goes to the first line.
func Start(v *View) { v.top, v.follow, v.mark = position{}, false, -1 }

// End goes to the last line, and follows.
func End(v *View) { v.follow, v.mark = true, -1 }

// ToggleWrap changes between wrapping long lines and cutting them.
func ToggleWrap(v *View) { v.cut, v.left, v.top.row = !v.cut, 0, 0 }

// Pan moves sideways over lines that are cut.
func Pan(columns int) Move {
	return func(v *View) { v.left = max(v.left+columns, 0) }
}

// NextFailure goes to the next failure and from the last to the first.
func NextFailure(v *View) {
	if v.missed = len(v.failures) == 0; !v.missed {
		i, _ := slices.BinarySearch(v.failures, v.mark+1)
		v.jump(v.failures[i%len(v.failures)], v.height/2)
	}
}

// Search highlights text, whatever its case, and goes to its first occurrence
// from the top of the page. The empty text ends the search.
func Search(text string) Move {
	return func(v *View) {
		v.query = string(fold([]byte(text)))
		v.missed = !v.find(v.query, v.top.piece, 1)
	}
}

// Reveal goes to the first line that holds text, if there is one, and starts no search.
func Reveal(text string) Move { return func(v *View) { v.find(string(fold([]byte(text))), 0, 1) } }

// Again goes to the next occurrence, or the previous when direction is negative.
func Again(direction int) Move {
	return func(v *View) {
		from := v.mark
		if from < 0 {
			from = v.top.piece
		} else if direction > 0 {
			from++
		}
		v.missed = !v.find(v.query, from, direction)
	}
}

// find goes once round the log from a piece, and is false if the query is nowhere.
func (v *View) find(query string, from, direction int) bool {
	if query == "" {
		return true
	}
	all, start := string(fold(slices.Clone(v.data))), v.offset(from)
	at := strings.Index(all, query)
	if direction < 0 {
		if at = strings.LastIndex(all[:start], query); at < 0 {
			at = strings.LastIndex(all, query)
		}
	} else if ahead := strings.Index(all[start:], query); ahead >= 0 {
		at = start + ahead
	}
	if at >= 0 {
		next, _ := slices.BinarySearch(v.starts, at+1)
		v.jump(next-1, min(v.height/4, 2))
	}
	return at >= 0
}

func (v *View) jump(piece, context int) {
	v.mark, v.follow, v.top = piece, false, v.up(position{piece: piece}, context)
}

// fold lowers ASCII letters in place, which keeps every offset as it was.
func fold(text []byte) []byte {
	for i, b := range text {
		if 'A' <= b && b <= 'Z' {
			text[i] = b + 'a' - 'A'
		}
	}
	return text
}
