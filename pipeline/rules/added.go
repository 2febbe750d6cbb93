package rules

// AddedCode lists, by file, the lines that a change adds outside tests, other than comments and brackets.
func AddedCode(change Change) map[string][]int {
	added := map[string][]int{}
	for _, p := range change.Changed {
		if f := newFiles(change, p)[0]; isProduct(f) && isAuthored(f) {
			for line, text := range f.addedLines(f.now.code) {
				if identifier.Matches(text) {
					added[f.Name] = append(added[f.Name], line)
				}
			}
		}
	}
	return added
}
