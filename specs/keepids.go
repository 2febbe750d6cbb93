package specs

import (
	"cmp"
	"slices"
)

// KeepIDs gives each criterion and item the ID that it had in previous, even if
// it was moved or reworded. A new one gets an ID that is neither in previous nor
// retired. The hash stays as it is.
func (c Contract) KeepIDs(previous Contract, retired []string) Contract {
	return renumbered(c, previous, func(prefix string, now, was []identity) []string {
		return number(prefix, inherit(now, was), slices.Concat(each(was, identity.ID), retired))
	})
}

// matching pairs what a spec holds now with what it held.
type matching struct {
	now, was []identity
	// partner holds, for each of now, its index in was or -1.
	partner []int
	taken   []bool
}

// inherit gives, for each of now, the ID of its match in was, or "". Stronger
// signs of sameness are tried first.
func inherit(now, was []identity) []string {
	m := matching{now: now, was: was, partner: slices.Repeat([]int{-1}, len(now)), taken: make([]bool, len(was))}
	m.pairBy(func(i identity) string { return i.text + "\x00" + i.check + "\x00" + i.label })
	m.pairBy(func(i identity) string { return i.text })
	m.pairBy(func(i identity) string { return i.label })
	m.pairBy(func(i identity) string { return i.check })
	m.pairReworded()
	ids := make([]string, len(now))
	for i, j := range m.partner {
		if j >= 0 {
			ids[i] = was[j].id
		}
	}
	return ids
}

// pairBy pairs those with equal keys; repeats pair in order.
func (m *matching) pairBy(key func(identity) string) {
	waiting := map[string][]int{}
	for j, old := range m.was {
		if k := key(old); !m.taken[j] && k != "" {
			waiting[k] = append(waiting[k], j)
		}
	}
	for i, current := range m.now {
		if k := key(current); m.partner[i] < 0 && len(waiting[k]) > 0 {
			m.partner[i], m.taken[waiting[k][0]] = waiting[k][0], true
			waiting[k] = waiting[k][1:]
		}
	}
}

// pairReworded pairs the most alike of what is left. It looks only near the
// place where each would have been, which keeps the cost linear.
func (m *matching) pairReworded() {
	const reach, alike, alikeInPlace = 25, 0.5, 0.25
	type candidate struct {
		now, was int
		score    float64
	}
	var candidates []candidate
	place := -1
	for i, current := range m.now {
		if place++; m.partner[i] >= 0 {
			place = m.partner[i]
			continue
		}
		for j := max(0, place-reach); j < min(len(m.was), place+reach); j++ {
			if m.taken[j] {
				continue
			}
			if score := likeness(current.text, m.was[j].text); score >= alike || j == place && score >= alikeInPlace {
				candidates = append(candidates, candidate{i, j, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range candidates {
		if m.partner[c.now] < 0 && !m.taken[c.was] {
			m.partner[c.now], m.taken[c.was] = c.was, true
		}
	}
}

// likeness is the share of three-letter runs that two texts have in common,
// which works in scripts with no spaces too.
func likeness(a, b string) float64 {
	first, second := trigrams(a), trigrams(b)
	shared := 0
	for run := range first {
		if second[run] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(first)+len(second)))
}

func trigrams(text string) map[[3]rune]bool {
	letters, runs := []rune(phrase(text)), map[[3]rune]bool{}
	for i := 0; i+3 <= len(letters); i++ {
		runs[[3]rune(letters[i:i+3])] = true
	}
	return runs
}
