package gguf

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	reader "github.com/ollama/ollama/fs/gguf"
	"github.com/ollama/ollama/fs/safetensors"
)

func TestOllamasOwnReaderReadsWhatIsWritten(t *testing.T) {
	// Row r holds r+1 in its first column, and 127 in its last.
	var raw []byte
	for at := range 4 * 32 {
		bits := math.Float32bits(map[int]float32{0: float32(at/32 + 1), 31: 127}[at%32])
		raw = append(raw, byte(bits>>16), byte(bits>>24))
	}
	weights, _ := io.ReadAll(safetensors.NewTensorDataFromBytes("model.layers.0.self_attn.k_proj.weight", "BF16", []int32{4, 32}, raw).SafetensorsReader())
	folder := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("model.safetensors", string(weights))
	write("config.json", `{"hidden_size":32,"num_attention_heads":8,"max_position_embeddings":99}`)
	write("tokenizer.json", `{"added_tokens":[{"id":0}],"model":{"vocab":{"a":1,"<end>":0},"merges":["a a"]}}`)
	converted, err := Convert(folder)
	if err != nil {
		t.Fatal(err)
	}
	write("model.gguf", string(converted))
	f, err := reader.Open(filepath.Join(folder, "model.gguf"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if tokens, window := f.KeyValue("tokenizer.ggml.tokens").Strings(), f.KeyValue("context_length").Uint(); !slices.Equal(tokens, []string{"<end>", "a"}) || window != 99 {
		t.Errorf("tokens %q, window %d", tokens, window)
	}
	info, content, err := f.TensorReader("blk.0.attn_k.weight")
	if err != nil {
		t.Fatal(err)
	}
	blocks, _ := io.ReadAll(content)
	if firsts := []byte{blocks[2], blocks[36], blocks[70], blocks[104]}; !slices.Equal(firsts, []byte{1, 3, 2, 4}) || !slices.Equal(info.Shape, []uint64{32, 4}) {
		t.Errorf("rows %v, shape %v", firsts, info.Shape)
	}
}
