// Package patch applies a model's edits to text, all or none. It is pure: it
// reads through an fs.FS and returns the files that would result.
package patch

// Edit is what a reply holds for one file: the whole file, some of its
// declarations, or, when Old is set, the text that replaces Old.
type Edit struct {
	Path string
	Text string
	Old  string
}

// File is the whole new content of a path, or its removal.
type File struct {
	Path   string `json:"path"`
	Text   string `json:"text"`
	Delete bool   `json:"delete,omitempty"`
}

// Grant is what a set of edits may do.
type Grant struct {
	// Paths are the only files that may be written.
	Paths []string
	// Planned names the declarations that were asked for, and in a JavaScript test file the tests.
	Planned []string
	// Remove lists the declarations that go from an edited file when the reply leaves them out.
	Remove []Removal
	// OnlyPlanned takes the planned declarations and the new helpers that they use, and nothing else.
	OnlyPlanned bool
}

// Removal names one declaration of one file.
type Removal struct{ Path, Name string }

func (g Grant) removedFrom(path string) (list []string) {
	for _, removal := range g.Remove {
		if removal.Path == path {
			list = append(list, removal.Name)
		}
	}
	return list
}
