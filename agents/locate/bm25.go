package locate

import (
	"cmp"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"
)

const (
	// saturation and lengthPenalty are the k1 and b of BM25.
	saturation, lengthPenalty = 1.2, 0.6
	// titleWeight is added for a word of the first line, and exampleWeight is what a word of an example counts for.
	titleWeight, exampleWeight = 2, 0.3
)

// terms are the words of a query, numbered, with their weights.
type terms struct {
	number map[string]int
	weight []float64
}

// termsIn weighs a text's words by how often its sentences have them. The first line counts most, and examples least.
func termsIn(text string) terms {
	text = strings.TrimSpace(text)
	title, _, _ := strings.Cut(text, "\n")
	counts, titled, example := map[string]float64{}, map[string]bool{}, marked(text, examplesIn(text))
	for at, name := range eachIdentifier(text) {
		for _, term := range termsOf(name) {
			counts[term] += 1 - (1-exampleWeight)*truth(example[at])
			titled[term] = titled[term] || at < len(title)
		}
	}
	t := terms{number: map[string]int{}}
	for i, term := range slices.Sorted(maps.Keys(counts)) {
		t.number[term], t.weight = i, append(t.weight, math.Log2(1+counts[term])+titleWeight*truth(titled[term]))
	}
	return t
}

// tally is a text's length in names, and how often it has each term that it has.
type tally struct {
	length int
	counts []count
}

type count struct{ term, times int }

// tallies counts the terms in each text.
func (t terms) tallies(texts []string) []tally {
	batches := slices.Collect(slices.Chunk(texts, len(texts)/runtime.GOMAXPROCS(0)+1))
	return slices.Concat(inParallel(batches, t.tallyBatch)...)
}

func (t terms) tallyBatch(texts []string) []tally {
	tallies, known, times := make([]tally, len(texts)), map[string][]int{}, make([]int, len(t.weight))
	for i, text := range texts {
		var held []int
		for _, name := range eachIdentifier(text) {
			tallies[i].length++
			numbers, seen := known[name]
			if !seen {
				numbers = t.numbersOf(name)
				known[name] = numbers
			}
			for _, n := range numbers {
				if times[n]++; times[n] == 1 {
					held = append(held, n)
				}
			}
		}
		for _, n := range held {
			tallies[i].counts, times[n] = append(tallies[i].counts, count{n, times[n]}), 0
		}
	}
	return tallies
}

func (t terms) numbersOf(name string) (numbers []int) {
	split := termsOf(name)
	for _, term := range split {
		if n, wanted := t.number[term]; wanted {
			numbers = append(numbers, n)
		} else if len(split) == 1 {
			numbers = append(numbers, t.joinedIn(term)...)
		}
	}
	return numbers
}

// joinedIn finds two terms that are written as one word, as in setdefault.
func (t terms) joinedIn(word string) []int {
	for i := 3; i <= len(word)-3; i++ {
		if second, found := t.number[word[i:]]; found {
			if first, found := t.number[stem(word[:i])]; found {
				return []int{first, second}
			}
		}
	}
	return nil
}

// coverage is the share of a name's parts that are terms.
func (t terms) coverage(name string) float64 {
	split := parts(name)
	return float64(len(filter(split, func(part string) bool { return len(t.numbersOf(part)) > 0 }))) / float64(max(1, len(split)))
}

// scores gives each text's BM25 as a share of the best.
func (t terms) scores(texts []string) []float64 {
	tallies, having, length := t.tallies(texts), make([]int, len(t.weight)), 1
	for _, one := range tallies {
		length += one.length
		for _, c := range one.counts {
			having[c.term]++
		}
	}
	scores := make([]float64, len(texts))
	for i, one := range tallies {
		damping := saturation * (1 - lengthPenalty + lengthPenalty*float64(one.length*len(texts))/float64(length))
		for _, c := range one.counts {
			scores[i] += t.weight[c.term] * rarity(having[c.term], len(texts)) * float64(c.times) / (float64(c.times) + damping)
		}
	}
	return shares(scores)
}

// shares divides scores by the greatest.
func shares(scores []float64) []float64 {
	best := 0.0
	for _, score := range scores {
		best = max(best, score)
	}
	for i := 0; best > 0 && i < len(scores); i++ {
		scores[i] /= best
	}
	return scores
}

func mapped[T, R any](items []T, of func(T) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = of(item)
	}
	return results
}

// best lists at most so many of the items that score above zero, the highest first.
func best[T any](items []T, scores []float64, most int) (chosen []T) {
	order := make([]int, 0, len(items))
	for i := range items {
		if scores[i] > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, i := range order[:max(0, min(most, len(order)))] {
		chosen = append(chosen, items[i])
	}
	return chosen
}
