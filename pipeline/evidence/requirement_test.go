package evidence

import (
	"testing"

	"assay/specs"
)

func TestTheTableShowsTheRequirementsThatNoCheckProves(t *testing.T) {
	met, unmet := []Opinion{{Criterion: "REQ-001", Met: true}}, []Opinion{{Criterion: "REQ-001", Fix: "add it"}}
	for _, c := range []struct {
		text, owner string
		opinions    []Opinion
		want        string
	}{
		{"Add `half(n int)` to `a.go`", "", nil, "PASS"},
		{"Add `half` and `third`", "", nil, "PASS no check proves it"},
		{"Numbers are halved", "REQ-001", nil, "PASS"},
		{"It is thread safe", "", met, "PASS no check proves it, and the reviewer finds it met"},
		{"It is thread safe", "", unmet, "PARTIAL the reviewer objects: add it"},
	} {
		d := proved()
		d.Contract.Requirements, d.Contract.Files, d.Opinions = []specs.Item{{ID: "REQ-001", Text: c.text}}, []string{"a.go"}, c.opinions
		d.Contract.Criteria[0].Text, d.Contract.Criteria[0].Requirement = "`half(4)` returns `2`", c.owner
		table := Reconcile(d)
		got := string(table.Verdict)
		for _, r := range table.Unproved() {
			got += " " + r.Reason
		}
		if got != c.want {
			t.Errorf("%s: got %s", c.text, got)
		}
	}
}
