package ui

// far is a distance that reaches either end of anything.
const far = 1 << 30

// cursor is the selected index of a list.
type cursor int

func (c *cursor) move(by, length int) { *c = cursor(max(min(int(*c)+by, length-1), 0)) }

// window gives the range of a list that fits height, with the cursor near its middle.
func (c cursor) window(length, height int) (from, to int) {
	from = max(min(int(c)-height/2, length-height), 0)
	return from, min(from+max(height, 0), length)
}

// list draws only the items that are in view, so its cost does not grow with length.
func (l look) list(c cursor, length, width, height int, row func(i int) string) []string {
	var rows []string
	for i, to := c.window(length, height); i < to; i++ {
		rows = append(rows, l.item(row(i), width, i == int(c)))
	}
	return block(rows, height)
}
