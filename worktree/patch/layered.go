package patch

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
