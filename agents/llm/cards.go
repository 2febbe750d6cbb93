package llm

import "strings"

// card is the sampling that a family's makers advise for code. Zero leaves a setting to the caller or the server.
type card struct {
	// coolest is the temperature below which its models repeat themselves.
	coolest, topP float64
	topK          int
}

func cardOf(m Model) card {
	switch name := strings.ToLower(m.Name); {
	case strings.Contains(name, "qwen3") && m.Thinks:
		return card{coolest: 0.6, topP: 0.95, topK: 20}
	case strings.Contains(name, "qwen3"):
		return card{coolest: 0.7, topP: 0.8, topK: 20}
	case strings.Contains(name, "qwen2.5"):
		return card{topP: 0.8, topK: 20}
	case isGPTOSS(name):
		return card{coolest: 1, topP: 1}
	}
	return card{}
}

func isGPTOSS(name string) bool { return strings.Contains(strings.ToLower(name), "gpt-oss") }
