package locate

import (
	"math"
	"path"
	"slices"
)

// mostNamesakes is how many declarations a use of a name may mean before it says nothing.
const mostNamesakes = 4

// graph says which units use which, going by names.
type graph struct {
	units  []*unit
	byName map[string][]int
}

func graphOf(units []*unit) graph {
	g := graph{units, map[string][]int{}}
	for i, u := range units {
		if u.Name != "" && !isPeripheral(u.File) {
			g.byName[u.short()] = append(g.byName[u.short()], i)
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

// link is how strongly a unit is tied to a better-known one.
type link struct {
	strength float64
	via      *unit
}

// callees passes each unit's strength on to what it uses. The more that is, the less each gets.
func (g graph) callees(strengths []float64) []link {
	links := make([]link, len(g.units))
	for i, from := range g.units {
		if strengths[i] < faint {
			continue
		}
		var meanings [][]int
		for _, name := range from.uses {
			if found := g.meant(name, from); len(found) > 0 && name != from.short() {
				meanings = append(meanings, found)
			}
		}
		for _, found := range meanings {
			strength := strengths[i] / float64(len(found)) / math.Pow(float64(len(meanings)), 0.25)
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
		var users []int
		for n, from := range g.units {
			if _, uses := slices.BinarySearch(from.uses, to.short()); uses && from.short() != to.short() && slices.Contains(g.meant(to.short(), from), i) {
				users = append(users, n)
			}
		}
		for _, n := range users {
			if strength := strengths[i] / math.Sqrt(float64(len(users))); strength > links[n].strength {
				links[n] = link{strength, to}
			}
		}
	}
	return links
}
