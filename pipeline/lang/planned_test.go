package lang

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestAPlannedSourceFolderIsWherePythonImportsFrom(t *testing.T) {
	tree := fstest.MapFS{"pyproject.toml": {Data: []byte("[project]\nname = \"shop\"\n")}}
	project := Detect(tree, []string{"pyproject.toml"}, Hints{Changed: []string{"src/shop/app.py"}, Installed: func(string) bool { return true }})
	if len(project.Parts) != 1 || !slices.Equal(project.Parts[0].Roots, []string{"src", "."}) {
		t.Errorf("got %+v", project.Parts)
	}
}
