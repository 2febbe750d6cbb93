package lang

// Names lists the languages in which a new project can be written, the default first.
func Names() []string {
	var names []string
	for _, language := range languages {
		names = append(names, language.Traits().Title)
	}
	return names
}
