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
		out[i], used[n] = fmt.Sprintf("%s-%03d", prefix, n), true
	}
	return out
}

// identity is a criterion's or an item's ID, with what it can be recognised by.
type identity struct{ id, text, label, check string }

func (i identity) ID() string { return i.id }

func (i Item) identity() identity { return identity{id: i.ID, text: i.Text} }

func (c Criterion) identity() identity {
	calls := each(c.Examples, func(e Example) string { return e.Call })
	return identity{id: c.ID, text: c.Text, label: c.Label, check: strings.Join(append(c.commands(), calls...), "")}
}

// renumbered gives a copy of the contract the IDs that choose picks for each list, given
// that list and the same one of previous. Criteria go on pointing at their requirements.
func renumbered(c, previous Contract, choose func(prefix string, now, was []identity) []string) Contract {
	renamed := map[string]string{"": ""}
	for at, list := range c.lists() {
		items := slices.Clone(*list.items)
		for i, id := range choose(list.prefix, each(items, Item.identity), each(*previous.lists()[at].items, Item.identity)) {
			if _, seen := renamed[items[i].ID]; !seen {
				renamed[items[i].ID] = id
			}
			items[i].ID = id
		}
		*list.items = items
	}
	c.Criteria = slices.Clone(c.Criteria)
	for i, id := range choose(criterionPrefix, each(c.Criteria, Criterion.identity), each(previous.Criteria, Criterion.identity)) {
		c.Criteria[i].ID, c.Criteria[i].Requirement = id, renamed[c.Criteria[i].Requirement]
	}
	return c
}

// numbered keeps the IDs that a spec gives itself, and assigns the rest.
func numbered(c Contract) Contract {
	return renumbered(c, Contract{}, func(prefix string, now, _ []identity) []string { return number(prefix, each(now, identity.ID), nil) })
}
