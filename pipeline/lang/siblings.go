package lang

import (
	"path"
	"path/filepath"
	"slices"

	"assay/pipeline/lang/spell"
)

// importSiblings has each part import the parts that it requires from the same checkout.
// An installed copy of one would hold old code, or lead to the user's own folder.
func (all candidates) importSiblings() {
	roots := map[*candidate][]string{}
	for _, c := range all {
		roots[c] = c.Roots
	}
	for _, c := range all {
		required := candidates{c}
		for i := 0; i < len(required); i++ {
			for _, other := range all {
				named := func(name string) bool {
					return name != "" && (name == spell.SnakeCase(other.Name) || name == spell.SnakeCase(path.Base(other.Dir)))
				}
				if other.kind != c.kind || slices.Contains(required, other) || !slices.ContainsFunc(required[i].Requires, named) {
					continue
				}
				required = append(required, other)
				for _, root := range roots[other] {
					way, _ := filepath.Rel(c.Dir, path.Join(other.Dir, root))
					c.Roots = append(slices.Clip(c.Roots), way)
				}
			}
		}
	}
}
