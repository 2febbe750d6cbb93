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
