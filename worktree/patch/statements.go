package patch

import (
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// superseded lists the old top-level statements that a reply of the whole file
// does away with. A statement has no name by which to replace it, so keeping it
// would run both versions. A reply that leaves out more than it could have
// rewritten is taken for a partial one, and drops nothing.
func (t *target) superseded(present, chosen []unit) []unit {
	if t.grant.OnlyPlanned || t.language == lang.Go || lang.IsTest(t.path) {
		return nil
	}
	acts := func(u unit) bool {
		return u.Kind == lang.Statement && len(u.Exports) == 0 && !isEntryGuard(u) && !startsWithText().MatchString(u.source()) &&
			!slices.ContainsFunc(u.in.Imports, func(i lang.Import) bool { return u.Span.Contains(i.Span) })
	}
	var gone []unit
	restated := false
	for _, old := range present {
		switch kept := counterpart(chosen, old) >= 0; {
		case kept:
			restated = true
		case old.Name != "":
			return nil
		case acts(old):
			gone = append(gone, old)
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(chosen), func(u unit) bool { return !acts(u) || counterpart(present, u) >= 0 })
	whole := restated || len(present) == len(gone) && t.isCommand(chosen, present) && len(gone) == 1
	if !whole || !slices.ContainsFunc(chosen, acts) || len(gone) > max(1, len(fresh)) {
		return nil
	}
	if slices.ContainsFunc(chosen, func(u unit) bool { return readsInput().MatchString(u.source()) }) || commandPath().MatchString(t.path) {
		return gone
	}
	// Elsewhere statements register things, so one goes only for another that has all its names.
	return slices.DeleteFunc(gone, func(old unit) bool {
		return !slices.ContainsFunc(fresh, func(u unit) bool { return covers(u, old) })
	})
}

// pairUp gives, for each offered unit, the index of the present one that it replaces, or -1.
// What has no name of its own can occur many times, so each is replaced once, by an identical one first.
func pairUp(present, offered []unit) []int {
	replaces, free := slices.Repeat([]int{-1}, len(offered)), slices.Clone(present)
	for _, identical := range []bool{true, false} {
		for i, u := range offered {
			if replaces[i] >= 0 {
				continue
			}
			at := counterpart(free, u)
			if at < 0 || identical && squeeze(free[at].source()) != squeeze(u.source()) {
				continue
			}
			if replaces[i] = at; u.Name == "" || u.Name == "init" && u.in.Language == lang.Go {
				free[at] = unit{Decl: lang.Decl{Name: "taken"}}
			}
		}
	}
	return replaces
}

func covers(u, old unit) bool {
	missing := func(t lang.Token) bool { return !strings.Contains(u.source(), t.Text) }
	return !slices.ContainsFunc(within(old.in.Names, old.Span), missing) && !slices.ContainsFunc(within(old.in.Strings, old.Span), missing)
}

// startsWithText matches a docstring or a directive such as "use strict".
var startsWithText = lazy(`^["']`)
