package logview

import (
	"bytes"
	"slices"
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
		v.follow, v.mark = !v.top.before(v.bottom), -1
	}
}

// Start goes to the first line.
func Start(v *View) { v.top, v.follow, v.mark = position{}, false, -1 }

// End goes to the last line, and follows.
func End(v *View) { v.follow, v.mark = true, -1 }

// ToggleWrap changes between wrapping long lines and cutting them.
func ToggleWrap(v *View) {
	v.cut, v.left, v.top.row = !v.cut, 0, 0
	v.findBottom()
}

// Pan moves sideways over lines that are cut.
func Pan(columns int) Move {
	return func(v *View) { v.left = max(v.left+columns, 0) }
}

// NextFailure goes to the next failure that was counted, and from the last to the first.
func NextFailure(v *View) {
	failures := v.index.failures
	if v.missed = len(failures) == 0; !v.missed {
		i, _ := slices.BinarySearch(failures, v.mark+1)
		v.jump(failures[i%len(failures)], v.height/2)
	}
}

// Search highlights text, whatever its case, and goes to its first occurrence
// from the top of the page. The empty text ends the search.
func Search(text string) Move {
	return func(v *View) {
		v.query = string(fold([]byte(text)))
		v.find(v.top.offset, 1)
	}
}

// Reveal goes to the first line that holds text, if there is one, and starts no search.
func Reveal(text string) Move {
	return func(v *View) {
		query := v.query
		v.query = string(fold([]byte(text)))
		v.find(0, 1)
		v.query, v.missed = query, false
	}
}

// Again goes to the next occurrence, or the previous when direction is negative.
func Again(direction int) Move {
	return func(v *View) {
		from := v.mark
		if from < 0 {
			from = v.top.offset
		} else if direction > 0 {
			_, from = v.piece(from)
		}
		v.find(from, direction)
	}
}

// find goes once round the file, a block at a time.
func (v *View) find(from int64, direction int) {
	if v.query == "" {
		return
	}
	query, blocks := []byte(v.query), v.size/blockSize+1
	for step := range blocks + 1 {
		block := (from/blockSize + step*int64(direction) + blocks) % blocks
		start, end, search := block*blockSize, (block+1)*blockSize, bytes.Index
		if direction < 0 {
			search = bytes.LastIndex
		}
		if step == 0 && direction < 0 {
			end = from
		} else if step == 0 {
			start = from
		}
		if i := search(fold(v.read(start, end+int64(len(query))-1)), query); i >= 0 {
			v.jump(v.pieceAt(start+int64(i)), min(v.height/4, 2))
			return
		}
	}
	v.missed = true
}

func (v *View) jump(offset int64, context int) {
	v.mark, v.follow = offset, false
	v.top = v.up(position{offset: offset}, context)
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
