// Package patch holds files that are yet to be written, and shows a tree as it
// would be with them. It is pure.
package patch

// File is the whole new content of a path, or its removal.
type File struct {
	Path   string `json:"path"`
	Text   string `json:"text"`
	Delete bool   `json:"delete,omitempty"`
}

// Layered gives one file a path, from the last layer that has it. It changes no layer.
func Layered(layers ...[]File) []File {
	var files []File
	at := map[string]int{}
	for _, layer := range layers {
		for _, file := range layer {
			if i, ok := at[file.Path]; ok {
				files[i] = file
				continue
			}
			at[file.Path] = len(files)
			files = append(files, file)
		}
	}
	return files
}
