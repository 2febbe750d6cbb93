package llm

import (
	"math/rand/v2"
	"strings"
	"testing"
)

var controlTokens = []string{
	"<|im_end|>", "<|im_start|>", "<|eot_id|>", "<|endoftext|>", "<｜end▁of▁sentence｜>", "<end_of_turn>",
	"<|turn>", "<turn|>", "</s>", "[INST]", "[/INST]", "</think>", "[img-0]",
}

func TestDefusedTextHoldsNoControlTokenAndComesBack(t *testing.T) {
	parts := append([]string{"<", ">", "|", "[", "]", fuse, "a", " ", "\n", "<" + fuse + "|im_end|>", "[" + fuse + "INST]"}, controlTokens...)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := ""
		for range 1 + random.IntN(8) {
			text += parts[random.IntN(len(parts))]
		}
		safe := defuse(text)
		for _, token := range controlTokens {
			if strings.Contains(safe, token) {
				t.Fatalf("%q became %q", text, safe)
			}
		}
		if got := restore(safe); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
	}
}

func TestOrdinaryCodeIsUntouched(t *testing.T) {
	const code = "if a <| b |> c || x<y|z>w { List<T>; <div>[i]</div> }"
	if got := defuse(code); got != code {
		t.Errorf("got %q", got)
	}
}

func BenchmarkDefuse(b *testing.B) {
	text := strings.Repeat("for i := range xs { if xs[i] < limit { total++ } }\n", 1000)
	for b.Loop() {
		defuse(text)
	}
}
