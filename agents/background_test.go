package agents

import (
	"fmt"
	"strings"
	"testing"

	"assay/specs"
)

// manualBrief has a linked manual that is far too long for a prompt, with one section for each shape.
func manualBrief(t *testing.T) Brief {
	t.Helper()
	manual := "# Shapes\n\nEvery length is in cubits.\n"
	for _, shape := range strings.Fields("Circle Kite Hexagon Rectangle Ellipse Rhombus Octagon Trapezium Sector Crescent Star Annulus") {
		manual += fmt.Sprintf("\n## %s\n\nThe code of a %[1]s is %[1]s-7.\n%s", shape, strings.Repeat("Some words to fill the page.\n", 30))
	}
	brief := areaBrief(t)
	brief.Contract.Criteria[0].Text = "A rectangle has an area"
	brief.Contract.Documents = []specs.Reference{specs.NewReference(specs.Document{Name: "Shape manual.pdf", Text: manual}, specs.Source{})}
	return brief
}

func TestARoleIsShownThePassagesThatItNeedsAndCanReadMore(t *testing.T) {
	brief := manualBrief(t)
	seat, chat := seated(t, strong, `{"read":"annulus"}`, `{"read":"Shape manual.pdf 40-50"}`, areaPlan)
	must(team(t).Plan(t.Context(), seat, brief, noneFrozen))
	contains(t, chat.calls[0].Text(), "cubits", "Rectangle-7", "Annulus")
	lacks(t, chat.calls[0].Text(), "Annulus-7", "Kite-7")
	contains(t, chat.lastPrompt(), "Annulus-7", "Kite-7")

	seat, chat = seated(t, weak, areaPlan, `{"places":[1]}`)
	must(team(t).Plan(t.Context(), seat, brief, noneFrozen))
	contains(t, chat.lastPrompt(), "cubits", "Rectangle-7")
	lacks(t, chat.lastPrompt(), `"read"`)

	seat, _ = seated(t, strong, `{"read":"annulus"}`)
	if _, err := team(t).Plan(t.Context(), seat, brief, noneFrozen); err == nil {
		t.Error("a planner that only reads gave a plan")
	}
}

func TestTheAnalystSeesTheCodeThatAWishIsAbout(t *testing.T) {
	const drafted = `{"title":"","lines":[{"kind":"proposal","quote":"negative","text":"Area(-1, 2) returns 0"}]}`
	wish, brief := specs.Document{Text: "an area is never negative"}, areaBrief(t)
	brief.Contract = specs.Contract{}
	seat, chat := seated(t, strong, drafted)
	must(team(t).Draft(t.Context(), seat, wish, brief))
	contains(t, chat.lastPrompt(), "func Area(w, h int) int", `"proposal"`)

	seat, chat = seated(t, weak, drafted)
	if draft := must(team(t, ".assay/roles/analyst.md", "---\nreads: [document]\n---\n").Draft(t.Context(), seat, wish, brief)); draft.Lines[0].Kind != specs.DraftCriterion {
		t.Errorf("a weak model proposed %+v", draft.Lines)
	}
	lacks(t, chat.lastPrompt(), "func Area", `"proposal"`)
}
