package setup

import (
	"cmp"
	"slices"
	"strings"

	"assay/agents/llm"
)

const toyParameters = 400_000_000

// unfitWords mark models that are not made to follow an instruction.
var unfitWords = []string{"embed", "rerank", "minilm", "bge-", "guard", "-base", ":base"}

// codingWords mark families that write code as well as a general model of twice their size.
var codingWords = []string{"coder", "devstral", "codestral", "qwen3.", "gpt-oss", "gemma4"}

// IsToy reports whether a model is too small for real work.
func IsToy(m llm.Model) bool { return m.Parameters > 0 && m.Parameters < toyParameters }

// size is what a model's weights take.
func size(m llm.Model) int64 {
	return cmp.Or(m.Bytes, int64(float64(m.Parameters)*llm.BytesAParameter))
}

// fits leaves room beside the weights for their window, the system and the project's tests.
func fits(m llm.Model, memory int64) bool { return size(m)+size(m)/10+2*gigabyte <= memory }

// Pick chooses the strongest model that fits in a server's Memory, else the
// smallest that does not. It takes a toy only if nothing else is there, and
// never a remote or an embedding model.
func Pick(models []llm.Model, memory int64) (llm.Model, bool) {
	ranked := rank(models)
	if serious := slices.DeleteFunc(slices.Clone(ranked), IsToy); len(serious) > 0 {
		ranked = serious
	}
	if len(ranked) == 0 {
		return llm.Model{}, false
	}
	for _, m := range slices.Backward(ranked) {
		if fits(m, memory) {
			return m, true
		}
	}
	return slices.MinFunc(ranked, func(a, b llm.Model) int { return cmp.Compare(size(a), size(b)) }), true
}

// Stronger gives the next rung above a model that fits in memory. A model of unknown size has none.
func Stronger(models []llm.Model, than llm.Model, memory int64) (llm.Model, bool) {
	for _, m := range rank(models) {
		if than.Parameters > 0 && strength(m) > strength(than) && fits(m, memory) && !llm.SameName(m.Name, than.Name) {
			return m, true
		}
	}
	return llm.Model{}, false
}

// rank orders the models that may be chosen unasked, weakest first.
func rank(models []llm.Model) []llm.Model {
	ranked := slices.DeleteFunc(slices.Clone(models), func(m llm.Model) bool { return m.Remote || named(m, unfitWords) })
	slices.SortFunc(ranked, func(a, b llm.Model) int {
		return cmp.Or(cmp.Compare(strength(a), strength(b)), strings.Compare(a.Name, b.Name))
	})
	return ranked
}

func strength(m llm.Model) int64 {
	if named(m, codingWords) {
		return 2 * m.Parameters
	}
	return m.Parameters
}

func named(m llm.Model, words []string) bool {
	name := strings.ToLower(m.Name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}
