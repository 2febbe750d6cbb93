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

func TestAContinuedLineDoesNotSetTheIndentation(t *testing.T) {
	const text = "from calc import (half,\n                  twice)\n\ndef test_half():\n    assert half(2) == 1\n"
	outline, err := Parse("a.py", []byte(text))
	if got := (testgen.Source{Text: text, File: outline}).Unit(); err != nil || got != "    " {
		t.Errorf("got %q, %v", got, err)
	}
}
