package locate

// Scores says how well each text matches a query, as a share of the best.
func Scores(query string, texts []string) []float64 { return termsIn(query).scores(texts) }
