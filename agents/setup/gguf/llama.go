package gguf

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/ollama/ollama/fs/safetensors"
)

type config struct {
	Width       uint32  `json:"hidden_size"`
	FeedForward uint32  `json:"intermediate_size"`
	Layers      uint32  `json:"num_hidden_layers"`
	Heads       uint32  `json:"num_attention_heads"`
	KeyHeads    uint32  `json:"num_key_value_heads"`
	Window      uint32  `json:"max_position_embeddings"`
	Begin       uint32  `json:"bos_token_id"`
	End         uint32  `json:"eos_token_id"`
	Epsilon     float32 `json:"rms_norm_eps"`
	RopeBase    float32 `json:"rope_theta"`
}

type tokenizer struct {
	Added []struct{ ID int } `json:"added_tokens"`
	Model struct {
		Vocab  map[string]int
		Merges []string
	}
}

var tensorNames = strings.NewReplacer("model.layers", "blk", "model.embed_tokens", "token_embd", "model.norm", "output_norm",
	"input_layernorm", "attn_norm", "post_attention_layernorm", "ffn_norm", "self_attn.o_proj", "attn_output", "self_attn.", "attn_", "mlp.", "ffn_", "_proj", "")

// Convert reads config.json, tokenizer.json and model.safetensors, in bfloat16, from a folder.
// It trusts their content, so they must have been checked against pinned digests.
func Convert(folder string) ([]byte, error) {
	c, configErr := readJSON[config](filepath.Join(folder, "config.json"))
	words, wordsErr := readJSON[tokenizer](filepath.Join(folder, "tokenizer.json"))
	if err := errors.Join(configErr, wordsErr); err != nil {
		return nil, err
	}
	weights, err := safetensors.OpenForExtraction(filepath.Join(folder, "model.safetensors"))
	if err != nil {
		return nil, err
	}
	defer weights.Close()
	tensors, err := weights.ExtractAll()
	var f file
	f.describe(c)
	f.vocabulary(words)
	for _, t := range tensors {
		raw, err := io.ReadAll(t.Reader())
		if err != nil {
			return nil, err
		}
		name, values := tensorNames.Replace(t.Name), widen(raw)
		if strings.Contains(name, "attn_q") || strings.Contains(name, "attn_k") {
			values = interleave(values, int(c.Width), int(c.Width/c.Heads))
		}
		f.tensor(name, t.Shape, values)
	}
	return f.bytes(), err
}

func readJSON[T any](path string) (value T, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}

func (f *file) describe(c config) {
	const mostlyQ8, quantizationVersion = 7, 2
	putText(f.key("general.architecture", stringType), "llama")
	count := func(name string, value uint32) { put(f.key(name, uint32Type), value) }
	count("general.file_type", mostlyQ8)
	count("general.quantization_version", quantizationVersion)
	count("llama.block_count", c.Layers)
	count("llama.context_length", c.Window)
	count("llama.embedding_length", c.Width)
	count("llama.feed_forward_length", c.FeedForward)
	count("llama.attention.head_count", c.Heads)
	count("llama.attention.head_count_kv", c.KeyHeads)
	count("llama.rope.dimension_count", c.Width/c.Heads)
	count("tokenizer.ggml.bos_token_id", c.Begin)
	count("tokenizer.ggml.eos_token_id", c.End)
	put(f.key("llama.attention.layer_norm_rms_epsilon", float32Type), c.Epsilon)
	put(f.key("llama.rope.freq_base", float32Type), c.RopeBase)
}

func (f *file) vocabulary(words tokenizer) {
	const normal, control = 1, 3
	tokens, kinds := make([]string, len(words.Model.Vocab)), make([]int32, len(words.Model.Vocab))
	for token, id := range words.Model.Vocab {
		tokens[id], kinds[id] = token, normal
	}
	for _, added := range words.Added {
		kinds[added.ID] = control
	}
	putText(f.key("tokenizer.ggml.model", stringType), "gpt2")
	putText(f.key("tokenizer.ggml.pre", stringType), "default")
	put(f.key("tokenizer.ggml.add_bos_token", boolType), false)
	f.texts("tokenizer.ggml.tokens", tokens)
	f.texts("tokenizer.ggml.merges", words.Model.Merges)
	put(f.key("tokenizer.ggml.token_type", arrayType, int32Type), uint64(len(kinds)))
	put(&f.values, kinds...)
}

// widen reads bfloat16, which is the upper half of a float32.
func widen(raw []byte) []float32 {
	values := make([]float32, len(raw)/2)
	for i := range values {
		values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
	}
	return values
}

// interleave puts the two halves of each head's rows in pairs, which is how GGUF's readers rotate them.
func interleave(values []float32, width, headRows int) []float32 {
	paired := make([]float32, 0, len(values))
	for row := range len(values) / width {
		within := row % headRows
		from := row - within + within/2 + within%2*headRows/2
		paired = append(paired, values[from*width:(from+1)*width]...)
	}
	return paired
}
