package logview

import (
	"bytes"
	"unicode/utf8"
)

// A piece is a line, or part of a very long one. A line is split at each
// multiple of pieceSize that follows pieceSize bytes with no newline, so the
// same pieces are found from either direction with a bounded read.
const pieceSize = 2048

// position is a row on the screen: a piece, and one of the rows that it wraps to.
type position struct {
	offset int64
	row    int
}

func (p position) before(q position) bool {
	return p.offset < q.offset || p.offset == q.offset && p.row < q.row
}

// read returns what is there of the range. A file cut short meanwhile gives
// less, and the next Show starts again.
func (v *View) read(from, to int64) []byte {
	data := make([]byte, max(min(to, v.size)-from, 0))
	n, _ := v.file.ReadAt(data, from)
	return data[:n]
}

// split moves a multiple of pieceSize forward to the start of a character.
func (v *View) split(offset int64) int64 {
	for _, b := range v.read(offset, offset+utf8.UTFMax-1) {
		if utf8.RuneStart(b) {
			break
		}
		offset++
	}
	return offset
}

// pieceAt returns the start of the piece that holds the byte at offset.
func (v *View) pieceAt(offset int64) int64 {
	edge := offset - offset%pieceSize
	from := max(edge-pieceSize, 0)
	if i := bytes.LastIndexByte(v.read(from, offset), '\n'); i >= 0 || edge == 0 {
		return from + int64(i) + 1
	}
	if start := v.split(edge); start <= offset {
		return start
	}
	return v.pieceAt(edge - 1)
}

// piece returns the text of the piece that starts at offset, and the start of the next.
func (v *View) piece(offset int64) (text []byte, next int64) {
	edge := offset - offset%pieceSize + pieceSize
	if bytes.IndexByte(v.read(edge-pieceSize, offset), '\n') >= 0 {
		edge += pieceSize
	}
	next = v.size
	if edge < v.size {
		next = v.split(edge)
	}
	text = v.read(offset, next)
	if line, _, found := bytes.Cut(text, []byte("\n")); found {
		return bytes.TrimSuffix(line, []byte("\r")), offset + int64(len(line)) + 1
	}
	return text, next
}

func (v *View) findBottom() { v.bottom = v.up(position{offset: v.size}, v.height) }

func (v *View) up(p position, n int) position {
	for n > p.row && p.offset > 0 {
		n -= p.row
		p.offset = v.pieceAt(p.offset - 1)
		rows, _ := v.rows(p.offset)
		p.row = len(rows)
	}
	p.row = max(p.row-n, 0)
	return p
}

func (v *View) down(p position, n int) position {
	for p.row += n; p.offset < v.size; {
		rows, next := v.rows(p.offset)
		if p.row < len(rows) {
			break
		}
		p = position{next, p.row - len(rows)}
	}
	return p
}
