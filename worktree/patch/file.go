// Package patch holds files that are yet to be written, and shows a tree as it
// would be with them. It is pure.
package patch

// File is the whole new content of a path, or its removal.
type File struct {
	Path   string `json:"path"`
	Text   string `json:"text"`
	Delete bool   `json:"delete,omitempty"`
}
