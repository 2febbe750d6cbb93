package locate

import (
	"math"
	"path"
	"slices"
)

const (
	// mostNamesakes is how many declarations a use of a name may mean before it says nothing.
	mostNamesakes = 4
	// deepestCall is how many calls are followed, and fade is the strength that each one leaves.
	deepestCall, fade = 4, 0.85
)

// graph says which units use which, going by names.
type graph struct {
	units  []*unit
	byName map[string][]int
	users  map[string][]int
}

func graphOf(units []*unit) graph {
	g := graph{units, map[string][]int{}, map[string][]int{}}
	for i, u := range units {
		if u.Name != "" && !isPeripheral(u.File) {
			g.byName[u.short()] = append(g.byName[u.short()], i)
		}
		for _, name := range u.uses {
			if name != u.short() {
				g.users[name] = append(g.users[name], i)
			}
		}
	}
	return g
}

// meant lists what a name may mean in a unit: the nearest declarations of it.
func (g graph) meant(name string, from *unit) []int {
	all := g.byName[name]
	for _, near := range []func(*unit) bool{
		func(u *unit) bool { return u.file == from.file && u.owner() == from.owner() },
		func(u *unit) bool { return u.file == from.file },
		func(u *unit) bool { return path.Dir(u.File) == path.Dir(from.File) },
		func(u *unit) bool { return path.Ext(u.File) == path.Ext(from.File) },
	} {
		found := filter(all, func(i int) bool { return g.units[i] != from && near(g.units[i]) })
		if len(found) > mostNamesakes {
			return nil
		} else if len(found) > 0 {
			return found
		}
	}
	return nil
}

// used lists what each name in a unit may mean.
func (g graph) used(from *unit) (meanings [][]int) {
	for _, name := range from.uses {
		if found := g.meant(name, from); len(found) > 0 && name != from.short() {
			meanings = append(meanings, found)
		}
	}
	return meanings
}

// reach passes each unit's strength on to all that it may run, fading a little with each call.
func (g graph) reach(strengths []float64) []link {
	links := make([]link, len(g.units))
	for range deepestCall {
		next := make([]float64, len(g.units))
		for i, from := range g.units {
			if strengths[i] < 2*faint {
				continue
			}
			for _, found := range g.used(from) {
				for _, to := range found {
					if strength := strengths[i] / float64(len(found)); strength > links[to].strength {
						links[to], next[to] = link{strength, from}, strength*fade
					}
				}
			}
		}
		strengths = next
	}
	return links
}

// members gives each method the link of its type.
func (g graph) members(links []link) []link {
	return mapped(g.units, func(u *unit) link {
		for _, i := range g.byName[u.owner()] {
			if g.units[i].file == u.file {
				return links[i]
			}
		}
		return link{}
	})
}

// link is how strongly a unit is tied to a better-known one.
type link struct {
	strength float64
	via      *unit
}

// callees passes each unit's strength on to what it uses. A helper that nothing else uses gets most.
func (g graph) callees(strengths []float64) []link {
	links := make([]link, len(g.units))
	for i, from := range g.units {
		if strengths[i] < faint {
			continue
		}
		meanings := g.used(from)
		for _, found := range meanings {
			users := len(g.users[g.units[found[0]].short()])
			strength := strengths[i] / float64(len(found)) / math.Pow(float64(len(meanings)), 0.25) / math.Sqrt(float64(max(1, users)))
			for _, to := range found {
				if strength > links[to].strength {
					links[to] = link{strength, from}
				}
			}
		}
	}
	return links
}

// callers passes each unit's strength on to what uses it.
func (g graph) callers(strengths []float64) []link {
	links := make([]link, len(g.units))
	for i, to := range g.units {
		if strengths[i] < faint || to.Name == "" {
			continue
		}
		users := filter(g.users[to.short()], func(n int) bool {
			return slices.Contains(g.meant(to.short(), g.units[n]), i)
		})
		for _, n := range users {
			if strength := strengths[i] / math.Sqrt(float64(len(users))); strength > links[n].strength {
				links[n] = link{strength, to}
			}
		}
	}
	return links
}
