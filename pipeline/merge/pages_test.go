package merge

import "testing"

func TestOnlyAnAdditionThatFitsFollowsTheTargetsPage(t *testing.T) {
	const conflict = ""
	for page, want := range map[pageConflict]string{
		{"Old.\n", "Old.\nOurs.\n", "Old.\nTheirs.\n", ""}:             "Old.\nTheirs.\n\nOurs.\n",
		{"Old.\n", "Old.\nOurs.\n", "New.\n", "Area"}:                  conflict,
		{"Old.\n", "Old. Ours.\n", "Old.\nTheirs.\n", ""}:              conflict,
		{"Old.\n\n\n", "Old.\n\n## Area\n\nOurs.\n", "New.\n", "Area"}: "New.\n\n## Area\n\nOurs.\n",
		{"", "# Area\n\nOurs.\n", "# Shapes\r\n", "Area"}:              "# Shapes\r\n\r\n## Area\r\n\r\nOurs.\r\n",
		{"", "# Area\n\nOurs.\n", "# Shapes\n", ""}:                    conflict,
		{"", "# Geometry\n\nOurs.\n", "# Shapes\n\nTheirs.\n", "Area"}: conflict,
	} {
		if got, joined := page.join(); got != want || joined != (want != conflict) {
			t.Errorf("%q: got %q, %v", page, got, joined)
		}
	}
}
