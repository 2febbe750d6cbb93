package specs

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKeepIDs(t *testing.T) {
	before := compile(t, criteria("Lists open orders by date", "´Tax(100)´ returns ´20´", "Sends a receipt", "Refuses an empty basket", "Exports a ledger"))
	edited := compile(t, criteria("Greets the shopper", "Refuses an empty basket", "Lists all open orders, by their date", "´Tax(100)´ returns ´19´", "Exports a ledger"))
	kept := edited.KeepIDs(before, []string{"AC-007"})
	same(t, "IDs", kept.criterionIDs(), []string{"AC-008", "AC-004", "AC-001", "AC-002", "AC-005"})
	same(t, "hash", kept.contentHash(), edited.Hash)
	same(t, "the original", edited.Criteria[0].ID, "AC-001")
	assertRoundTrip(t, kept)
}

func TestKeepIDsSurvivesAnyReordering(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var items []string
	for i := range 30 {
		items = append(items, fmt.Sprintf("Shelf %d is stocked", i))
	}
	before := compile(t, criteria(items...))
	for range 20 {
		random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		for _, criterion := range compile(t, criteria(items[:1+random.IntN(len(items))]...)).KeepIDs(before, nil).Criteria {
			was, _ := before.Criterion(criterion.ID)
			same(t, criterion.ID, criterion.Text, was.Text)
		}
	}
}

func TestAmend(t *testing.T) {
	before := compile(t, nativeSpec)
	after := before.Amend("`Wrap(\"\", 3)` returns `nil`\n", KnownLanguages)
	added := after.Criteria[len(after.Criteria)-1]
	same(t, "added", []string{added.ID, added.Text, string(added.Check)}, []string{"AC-005", "`Wrap(\"\", 3)` returns `nil`", "example"})
	same(t, "new hash, original untouched", after.Hash != before.Hash && len(before.Criteria) == 4, true)
	assertRoundTrip(t, after)
	assertRoundTrip(t, before.Amend("Out of scope: nothing\n## Build\n- tabs\ncheck: `true`", KnownLanguages))
}

func TestSlice(t *testing.T) {
	c := compile(t, "## Build\n- A shop\n## Requirement 1: Buy\n### Acceptance criteria\n- Buys\n## Requirement 2: Sell\n### Acceptance criteria\n- Sells\n")
	part := c.Slice([]string{"AC-002"})
	same(t, "IDs", slices.Concat(part.criterionIDs(), itemIDs(part.Requirements)), []string{"AC-002", "REQ-001", "REQ-003"})
	same(t, "the original", len(c.Criteria)+len(c.Requirements), 5)
}
