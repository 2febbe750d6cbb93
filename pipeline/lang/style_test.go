package lang

import (
	"testing"

	"assay/pipeline/lang/testgen"
)

func TestAStringInsideAnotherKeepsItsQuotes(t *testing.T) {
	source := func(text string) testgen.Source {
		outline, err := Parse("a.py", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return testgen.Source{Text: text, File: outline}
	}
	if got := source(`get('x', f"/{saved['id']}", f"{a}'b'{c}")`).Like(source(`get("a")`)); got != `get("x", f"/{saved['id']}", f"{a}'b'{c}")` {
		t.Errorf("got %s", got)
	}
}
