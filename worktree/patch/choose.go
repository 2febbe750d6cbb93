package patch

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

var (
	entryGuard  = lazy(`^if\s*\(?\s*(?:__name__\s*==|require\.main\s*===?|module\s*===?\s*require\.main|!module\.parent|import\.meta\.|process\.argv\[1\])`)
	readsInput  = lazy(`\b(?:argv|argparse|parse_args|stdin|fileinput|click|typer|parseArgs|readline|os\.Args|os\.Stdin|flag\.Parse|serve_forever|app\.run|uvicorn|listen)\b|\binput\(`)
	printing    = lazy(`\b(?:p?print|console\.\w+|process\.stdout\.write)\(`)
	demoStart   = lazy(`^(?:(?:p?print|console\.\w+|process\.stdout\.write|doctest\.testmod|unittest\.main|pytest\.main)\(|\.\.\.$)`)
	assertion   = lazy(`^(?:assert\b|(?:test|it|describe|expect)\()`)
	controlFlow = lazy(`^(?:for|while|if|try|with)\b|^[({]|\.(?:forEach|then)\(`)
	demoName    = lazy(`(?i)^_?(?:main|(?:run_?)?(?:tests?|demo|examples?)(?:_\w+|(?-i:[A-Z]\w*))?)$`)
	leadingCall = lazy(`^(?:await |asyncio\.run\(|sys\.exit\(|new )?([\w$]+)\(`)
	commandPath = lazy(`(?:^|/)(?:(?:cmd|bin|scripts)/|(?:main|__main__|cli|manage|server|setup)\.\w+$)`)
)

func isEntryGuard(u unit) bool {
	return u.Kind == lang.Statement && entryGuard().MatchString(u.source())
}

// choose returns the units of a reply that belong in the file.
func (t *target) choose(units, old []unit) []unit {
	units = slices.Clone(units)
	for i := len(units) - 1; i >= 0; i-- {
		if u := units[i]; u.Name != "" && u.Name != "init" && u.Name != "_" && u.Body.End > 0 && u.Kind != lang.Value && counterpart(units[i+1:], u) >= 0 {
			units = slices.Delete(units, i, i+1)
		}
	}
	units = slices.DeleteFunc(units, func(u unit) bool { return t.isEcho(u, old) })
	for i, u := range units {
		if at := counterpart(old, u); at >= 0 {
			units[i].members = slices.DeleteFunc(slices.Clone(u.members), func(m unit) bool { return t.isEcho(m, old[at].members) })
		}
	}
	if t.language == lang.Go {
		units = t.withoutForeignGo(units, old)
	} else {
		units = t.withoutDemos(units, old)
	}
	if t.grant.OnlyPlanned {
		return t.onlyPlanned(units, old)
	}
	return units
}

// isEcho reports whether u only repeats, with no body, a function that is there and was not asked for.
func (t *target) isEcho(u unit, old []unit) bool {
	return !t.planned(u.Name) && hollow(u) && counterpart(old, u) >= 0
}

// isCommand reports whether the file is meant to be run.
func (t *target) isCommand(units, old []unit) bool {
	runs := func(u unit) bool {
		return (u.Kind == lang.Statement || u.Kind == lang.Value || u.Name == "main") && readsInput().MatchString(u.source())
	}
	defines := func(u unit) bool { return u.Kind == lang.Function || u.Kind == lang.Type }
	named := commandPath().MatchString(t.path) && (path.Dir(t.path) != "." || !slices.ContainsFunc(units, func(u unit) bool { return t.planned(u.Name) }))
	return t.planned("main") && slices.ContainsFunc(slices.Concat(units, old), func(u unit) bool { return u.Name == "main" }) ||
		named || path.Base(t.path) == "__main__.py" || strings.HasPrefix(t.text, "#!") ||
		slices.ContainsFunc(units, runs) || !slices.ContainsFunc(slices.Concat(units, old), defines)
}

// withoutDemos drops the top-level code that only shows the reply off, and what exists only for that code.
func (t *target) withoutDemos(units, old []unit) []unit {
	command := t.isCommand(units, old) && !lang.IsTest(t.path)
	guarded := slices.ContainsFunc(slices.Concat(units, old), isEntryGuard)
	if command && !guarded {
		return units
	}
	var demos []unit
	move := func(isDemo func(unit) bool) bool {
		before := len(demos)
		units = slices.DeleteFunc(slices.Clone(units), func(u unit) bool {
			at := counterpart(old, u)
			settled := at >= 0 && (u.Name != "" || squeeze(old[at].source()) == squeeze(u.source()))
			if settled || t.planned(u.Name) || !isDemo(u) {
				return false
			}
			demos = append(demos, u)
			return true
		})
		return len(demos) > before
	}
	move(func(u unit) bool {
		if isEntryGuard(u) {
			at := counterpart(old, u)
			return !command && (at < 0 || !keepsCalls(old[at], u))
		}
		return u.Kind == lang.Statement && len(u.Exports) == 0 && t.showsOff(u, units)
	})
	for move(func(u unit) bool { return t.servesDemos(u, units, demos) }) {
	}
	return units
}

func (t *target) showsOff(u unit, units []unit) bool {
	source := u.source()
	if demoStart().MatchString(source) {
		return true
	}
	if lang.IsTest(t.path) || slices.ContainsFunc(u.in.Imports, func(i lang.Import) bool { return u.Span.Contains(i.Span) }) {
		return false
	}
	if call := leadingCall().FindStringSubmatch(source); call != nil && (t.planned(call[1]) || demoName().MatchString(call[1])) {
		registers := func(other unit) bool {
			return other.Name != call[1] && (other.Kind == lang.Function || other.Kind == lang.Type) && u.mentions(other.Name)
		}
		return demoName().MatchString(call[1]) || !slices.ContainsFunc(units, registers)
	}
	return assertion().MatchString(source) || controlFlow().MatchString(source) && printing().MatchString(source)
}

// servesDemos reports whether u is a variable or driver that no real code uses, or a statement about one.
func (t *target) servesDemos(u unit, units, demos []unit) bool {
	if u.Kind == lang.Statement {
		return !isEntryGuard(u) && slices.ContainsFunc(demos, func(d unit) bool { return slices.ContainsFunc(d.names, u.mentions) })
	}
	driver := u.Kind == lang.Function && demoName().MatchString(u.Name)
	variable := u.Kind == lang.Value && u.Name != strings.ToUpper(u.Name)
	if !driver && !variable || lang.IsTest(t.path) || t.isScript() && (u.Exported || t.exports.has(u.Name)) {
		return false
	}
	uses := func(other unit) bool { return other.Span != u.Span && slices.ContainsFunc(u.names, other.mentions) }
	needed := slices.ContainsFunc(units, func(other unit) bool {
		return (other.Kind != lang.Statement || isEntryGuard(other)) && uses(other)
	})
	return !needed && (slices.ContainsFunc(demos, uses) || u.Name == "main" && !slices.ContainsFunc(units, uses))
}

// keepsCalls reports whether the new version of an entry point still makes at least half of the old one's calls.
func keepsCalls(old, u unit) bool {
	total, kept := 0, 0
	for _, call := range old.in.Calls {
		if old.Span.Contains(call.Span) && !strings.Contains(strings.ToLower(call.Callee), "print") {
			if total++; strings.Contains(u.source(), call.Callee+"(") {
				kept++
			}
		}
	}
	return 2*kept >= total
}

// onlyPlanned keeps the planned units, and then each new one that a kept one uses.
func (t *target) onlyPlanned(units, old []unit) []unit {
	var candidates []unit
	for _, u := range units {
		if u.Kind == lang.Type && len(u.members) > 0 && counterpart(old, u) >= 0 && !t.planned(u.Name) {
			for _, member := range u.members {
				holder := u
				holder.members, holder.Body, holder.Span = []unit{member}, lang.Span{}, member.Span
				candidates = append(candidates, holder)
			}
		} else {
			candidates = append(candidates, u)
		}
	}
	taken := make([]bool, len(candidates))
	for grew := true; grew; {
		grew = false
		for i, u := range candidates {
			if !taken[i] && t.wanted(u, old, candidates, taken) {
				taken[i], grew = true, true
			}
		}
	}
	var chosen []unit
	for i, u := range candidates {
		if taken[i] {
			chosen = append(chosen, u)
		}
	}
	return chosen
}

func (t *target) wanted(u unit, old, candidates []unit, taken []bool) bool {
	owner, _, _ := strings.Cut(u.Name, ".")
	plannedTest := func(test lang.Test) bool {
		return u.Span.Contains(test.Span) && slices.Contains(t.grant.Planned, test.Name)
	}
	if slices.ContainsFunc(u.names, t.planned) || t.planned(owner) || isEntryGuard(u) && t.planned("main") ||
		slices.ContainsFunc(u.members, func(m unit) bool { return t.planned(m.Name) }) ||
		slices.ContainsFunc(u.in.Tests, plannedTest) && counterpart(old, u) < 0 && !restatesTests(u, old) {
		return true
	}
	if at := counterpart(old, u); at >= 0 {
		if u.Body.End > 0 || len(u.members) != 1 || counterpart(old[at].members, u.members[0]) >= 0 {
			return false
		}
		u = u.members[0]
	}
	for i, user := range candidates {
		used := slices.ContainsFunc(u.names, func(name string) bool { return user.mentions(name[strings.LastIndexByte(name, '.')+1:]) })
		companion := user.Kind == lang.Type && user.Body.End > 0 && user.Name == owner || u.Group.End > 0 && u.Group == user.Group
		if (taken[i] || slices.ContainsFunc(user.in.Tests, func(test lang.Test) bool {
			return user.Span.Contains(test.Span) && slices.Contains(t.grant.Planned, test.Name)
		})) && (used || companion) {
			return true
		}
	}
	return false
}

// restatesTests reports whether u holds a test that the file already has.
func restatesTests(u unit, old []unit) bool {
	return len(old) > 0 && slices.ContainsFunc(u.in.Tests, func(test lang.Test) bool {
		return u.Span.Contains(test.Span) && slices.ContainsFunc(old[0].in.Tests, func(o lang.Test) bool { return o.Name == test.Name })
	})
}
