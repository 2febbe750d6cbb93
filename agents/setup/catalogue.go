package setup

import (
	"fmt"

	"assay/agents/llm"
	"assay/agents/setup/gguf"
)

// Toy is the smallest model that assay can download. It shows a run working,
// and can do no real work.
const Toy = "smollm2:135m"

// offer is a model that assay knows how to get.
type offer struct {
	name  string
	bytes int64
	// needs is the least machine, and server the oldest Ollama, that it suits.
	needs  machine
	server string
	hub    hubModel
}

// hubModel is where Hugging Face has an offer's weights.
type hubModel struct {
	repository, revision string
	files                []hubFile
	// convert makes one GGUF file of a folder that holds the files, unless the first is one already.
	convert func(folder string) ([]byte, error)
}

// hubFile has a pinned digest, or is checked against the one that the hub states.
type hubFile struct{ name, sha256 string }

var smallCoder = offer{
	name: "qwen2.5-coder:1.5b", bytes: 1.1 * gigabyte,
	hub: hubModel{
		repository: "Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF", revision: "main",
		files: []hubFile{{name: "qwen2.5-coder-1.5b-instruct-q4_k_m.gguf"}},
	},
}

// recommended runs from weakest to strongest. Memory is a little under the
// nominal size, since the system keeps some for itself.
var recommended = []offer{
	smallCoder,
	{name: "qwen3.5:4b", bytes: 3.4 * gigabyte, needs: machine{7.5 * gigabyte, 4}, server: "0.17.5"},
	{name: "qwen3.5:9b", bytes: 6.6 * gigabyte, needs: machine{15 * gigabyte, 4}, server: "0.17.5"},
	{name: "qwen3.6:35b", bytes: 23 * gigabyte, needs: machine{32 * gigabyte, 8}, server: "0.21.0"},
}

var toy = offer{
	name: Toy, bytes: 0.27 * gigabyte,
	hub: hubModel{
		repository: "HuggingFaceTB/SmolLM2-135M-Instruct", revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac", convert: gguf.Convert,
		files: []hubFile{
			{"config.json", "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"},
			{"tokenizer.json", "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"},
			{"model.safetensors", "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"},
		},
	},
}

// Recommended names the model to pull for real work on this machine.
func Recommended() string { return recommend(thisMachine(), "", 0).name }

// recommend chooses for a machine and a server version, within a download of
// maxBytes. An empty version and zero bytes limit nothing.
func recommend(m machine, version string, maxBytes int64) offer {
	best := recommended[0]
	for _, o := range recommended[1:] {
		suits := m.memory >= o.needs.memory && m.cores >= o.needs.cores && llm.VersionAtLeast(version, o.server)
		if suits && (maxBytes == 0 || o.bytes <= maxBytes) {
			best = o
		}
	}
	return best
}

// String names the offer with its size, if that is known.
func (o offer) String() string {
	if o.bytes == 0 {
		return o.name
	}
	return fmt.Sprintf("%s (%.1f GB)", o.name, float64(o.bytes)/gigabyte)
}
