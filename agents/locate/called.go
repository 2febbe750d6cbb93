package locate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// mostCalls bounds the expressions that are followed, and the calls in each.
const mostCalls = 40

// callee is a name that is called or built, with the dot and the name before it.
var callee = regexp.MustCompile(`(\w*)(\.|::|->)?\b([A-Za-z_]\w*)[({]`)

var constructors = []string{"__init__", "__new__", "constructor", "initialize"}

// Called lists the declarations that call expressions reach first, through other names
// and default exports. For a class that is its constructor, if it has one.
func (x *Index) Called(calls []string) []Place {
	return mapped(called(x.having(sourceFile), calls), func(u *unit) Place { return u.because(calledByExample) })
}

func called(files []*file, calls []string) (found []*unit) {
	declared := map[string][]*unit{}
	for _, call := range calls[:min(len(calls), mostCalls)] {
		call = quotation.ReplaceAllString(call, `""`)
		var reached []*unit
		sites := callee.FindAllStringSubmatch(call, mostCalls)
		for _, site := range sites {
			qualifier, member, name := site[1], site[2] != "", site[3]
			if _, known := declared[name]; !known {
				declared[name] = behind(files, name)
			}
			if u := likeliest(declared[name], qualifier, member, call, reached); u != nil {
				reached = append(reached, u)
			}
		}
		if len(reached) == 0 && len(sites) > 0 && sites[0][2] == "" {
			reached = defaultExport(files, sites[0][3])
		}
		for _, u := range reached {
			if u = constructorOf(u); !slices.Contains(found, u) {
				found = append(found, u)
			}
		}
	}
	return found
}

// behind lists the declarations of a name, or else of the name that it stands for.
func behind(files []*file, name string) []*unit {
	found := declaredIn(files, name)
	for _, f := range files {
		if len(found) == 0 && hasName(f.text(), name) {
			if original := f.outline().aliases[name]; original != "" && original != "default" {
				found = declaredIn(files, original)
			}
		}
	}
	return found
}

// likeliest chooses among the declarations of a name, by how it is called and what the same expression has reached.
func likeliest(candidates []*unit, qualifier string, member bool, call string, reached []*unit) *unit {
	scores := mapped(candidates, func(u *unit) float64 {
		owner := u.owner()
		if owner != "" && !member {
			return 0
		}
		score := 2 + 1/float64(2+strings.Count(u.File, "/"))
		for _, clue := range []struct {
			holds  bool
			weight float64
		}{
			{owner != "" && hasName(call, owner) || owner == "" && hasName(u.File, qualifier), 8},
			{slices.ContainsFunc(reached, func(r *unit) bool { return hasName(r.signature, owner) }), 4},
			{slices.ContainsFunc(reached, func(r *unit) bool { return r.file == u.file }), 2},
			{!isPeripheral(u.File), 3},
			{u.exported, 1},
			{member == (owner != ""), 1},
			{u.kind != lang.Value && u.End > u.Line+1, 1},
		} {
			if clue.holds {
				score += clue.weight
			}
		}
		return score
	})
	for _, u := range best(candidates, scores, 1) {
		return u
	}
	return nil
}

// defaultExport is what a name that nothing declares may have been imported from:
// the module of that name, or else the project's index.
func defaultExport(files []*file, name string) []*unit {
	scores := mapped(files, func(f *file) float64 {
		module := lang.Stem(f.path)
		switch {
		case !lang.TraitsOf(f.path).DefaultExports || isPeripheral(f.path):
			return 0
		case strings.EqualFold(strings.Join(parts(module), ""), name):
			return 2
		case module == "index" && slices.Contains([]string{".", "src", "lib"}, path.Dir(f.path)):
			return 1 / float64(len(f.path))
		}
		return 0
	})
	for _, f := range best(files, scores, 3) {
		o := f.outline()
		if found := filter(o.declarations, func(u *unit) bool {
			return u.Name == "default" || u.Name == o.aliases["default"] ||
				strings.HasPrefix(u.signature, "export default") || strings.HasPrefix(u.signature, "module.exports =")
		}); len(found) > 0 {
			return found[:1]
		}
	}
	return nil
}

func constructorOf(u *unit) *unit {
	for _, d := range u.file.outline().declarations {
		if u.kind == lang.Type && d.owner() == u.Name && slices.Contains(constructors, d.short()) {
			return d
		}
	}
	return u
}
