package specs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const criterionPrefix = "AC"

// itemList is one of a contract's lists of items.
type itemList struct {
	prefix, heading string
	items           *[]Item
}

func (c *Contract) lists() []itemList {
	return []itemList{
		{"REQ", "Build", &c.Requirements},
		{"IF", "Interfaces", &c.Interfaces},
		{"OUT", "Out of scope", &c.Exclusions},
		{"SM", "Success metrics", &c.Metrics},
	}
}

func formatID(prefix string, number int) string { return fmt.Sprintf("%s-%03d", prefix, number) }

// standInID lets a criterion refer to a requirement that has no ID yet.
func standInID(index int) string { return "#" + strconv.Itoa(index) }

// claimedID is the ID that a label's number asks for, or "".
func claimedID(prefix, number string) string {
	if n := idNumber(prefix, prefix+"-"+number); n > 0 {
		return formatID(prefix, n)
	}
	return ""
}

// idNumber is the number in an ID with that prefix, or 0.
func idNumber(prefix, id string) int {
	digits, ok := strings.CutPrefix(id, prefix+"-")
	n, err := strconv.ParseUint(digits, 10, 24)
	if !ok || err != nil {
		return 0
	}
	return int(n)
}

// number keeps each ID that is well formed and not a repeat, and gives the rest
// numbers above those and above every ID in taken.
func number(prefix string, ids, taken []string) []string {
	last := 0
	for _, id := range slices.Concat(ids, taken) {
		last = max(last, idNumber(prefix, id))
	}
	out, used := make([]string, len(ids)), map[int]bool{0: true}
	for i, id := range ids {
		n := idNumber(prefix, id)
		if used[n] {
			last++
			n = last
		}
		out[i], used[n] = formatID(prefix, n), true
	}
	return out
}

func itemIDs(items []Item) []string {
	return each(items, func(item Item) string { return item.ID })
}

func (c Contract) criterionIDs() []string {
	return each(c.Criteria, func(criterion Criterion) string { return criterion.ID })
}

func (c *Contract) assignIDs() {
	for _, list := range c.lists() {
		c.renameItems(list, number(list.prefix, itemIDs(*list.items), nil))
	}
	c.renameCriteria(number(criterionPrefix, c.criterionIDs(), nil))
}

// renameItems gives a list new IDs, in a copy, and keeps criteria pointing at
// their requirements.
func (c *Contract) renameItems(list itemList, ids []string) {
	items, renamed := slices.Clone(*list.items), map[string]string{}
	for i := range items {
		if old := items[i].ID; old != "" && renamed[old] == "" {
			renamed[old] = ids[i]
		}
		items[i].ID = ids[i]
	}
	*list.items = items
	if list.items != &c.Requirements {
		return
	}
	c.Criteria = slices.Clone(c.Criteria)
	for i := range c.Criteria {
		c.Criteria[i].Requirement = renamed[c.Criteria[i].Requirement]
	}
}

func (c *Contract) renameCriteria(ids []string) {
	c.Criteria = slices.Clone(c.Criteria)
	for i := range c.Criteria {
		c.Criteria[i].ID = ids[i]
	}
}
