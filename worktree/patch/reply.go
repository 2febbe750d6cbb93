package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// bareClass stands in for the class that a reply left off its methods.
const bareClass = "__bare__"

var (
	strayEllipsis = lazy(`^(\.\.\.|…)\s*$`)
	strayGo       = lazy(`^(?:[\w.]+\(.*\)|\w+(?:, \w+)* := .*[^{(,])\s*(?://.*)?$`)
	selfParameter = lazy(`\bdef \w+\(\s*(?:self|cls)\b`)
)

// readReply parses a reply in the shapes that models send: indented, with no
// package clause, with stray lines, or as methods without their class.
func (t *target) readReply(text string, old *code) (*code, error) {
	text = trimLines(text)
	if t.language == lang.Python && indentOf(text) != "" && selfParameter().MatchString(text) {
		if reply, err := t.fragment("class " + bareClass + ":\n" + text); err == nil {
			return reply, nil
		}
	}
	text = shift(text, indentOf(text), "")
	if t.language == lang.Go {
		text = t.withPackage(text, old)
	}
	for {
		reply, err := t.fragment(text)
		problem, located := errors.AsType[*lang.Error](err)
		if !located {
			return reply, err
		}
		if t.isScript() && slices.ContainsFunc(old.units(), unit.isClass) {
			if reply, err := t.fragment("class " + bareClass + " {\n" + shift(text, "", old.step()) + "}\n"); err == nil {
				return reply, nil
			}
		}
		lines := strings.Split(text, "\n")
		at := min(problem.Line, len(lines)) - 1
		stray := strayEllipsis().MatchString(lines[at]) && old.text != "" ||
			strayGo().MatchString(lines[at]) && strings.HasPrefix(problem.Message, "expected declaration")
		if stray {
			text = strings.Join(slices.Delete(lines, at, at+1), "\n")
		} else if strings.Contains(lines[at], "...") && isPlaceholder(strings.Trim(lines[at][strings.Index(lines[at], "..."):], " }")) {
			return nil, placeholderError(lines[at])
		} else {
			return nil, fmt.Errorf("the code does not parse at %q: %s; send valid code", strings.TrimSpace(lines[at]), problem.Message)
		}
	}
}

func (t *target) fragment(text string) (*code, error) {
	if t.language == lang.Go {
		text = formatGo(text)
	}
	file, err := lang.ParseFragment(t.path, []byte(text))
	return &code{file, text}, err
}

// adopt gives each method that came without its class to the one class that it can belong to.
func (t *target) adopt(units, old []unit) ([]unit, error) {
	var adopted []unit
	for _, u := range units {
		orphans := u.members
		if u.Kind == lang.Function && t.language == lang.Python && isBareMethod(u, old) {
			orphans = []unit{u}
		} else if u.Name != bareClass {
			adopted = append(adopted, u)
			continue
		}
		for _, orphan := range orphans {
			class, ok := t.classOf(orphan, orphans, old)
			if !ok {
				return nil, fmt.Errorf("the class of %s is unclear; send the method inside its class", orphan.ShortName())
			}
			if orphan.Name != "" {
				orphan.Name = class + "." + orphan.ShortName()
				orphan.names = []string{orphan.Name}
			}
			if orphan.Kind == lang.Function {
				orphan.Kind = lang.Method
			}
			holder := lang.Decl{Name: class, Kind: lang.Type, Span: orphan.Span, Code: orphan.Code}
			adopted = append(adopted, unit{Decl: holder, in: u.in, names: []string{class}, members: []unit{orphan}})
		}
	}
	return adopted, nil
}

func isBareMethod(u unit, old []unit) bool {
	return counterpart(old, u) < 0 && slices.ContainsFunc(old, unit.isClass) &&
		(selfParameter().MatchString(u.Signature) || strings.HasPrefix(u.source(), "@staticmethod"))
}

// classOf tries the strongest clue first: the plan, a member of that name, the other orphans, the only class.
func (t *target) classOf(orphan unit, orphans, old []unit) (string, bool) {
	has := func(class, method unit) bool {
		return slices.ContainsFunc(class.members, func(m unit) bool { return m.ShortName() == method.ShortName() })
	}
	plans := func(class, method unit) bool {
		return slices.Contains(t.grant.Planned, class.Name+"."+method.ShortName())
	}
	for _, clue := range []func(class unit) bool{
		func(class unit) bool { return plans(class, orphan) },
		func(class unit) bool { return has(class, orphan) },
		func(class unit) bool {
			return slices.ContainsFunc(orphans, func(o unit) bool { return plans(class, o) || has(class, o) })
		},
		func(class unit) bool { return t.planned(class.Name) },
		func(unit) bool { return true },
	} {
		fits := slices.DeleteFunc(slices.Clone(old), func(class unit) bool { return !class.isClass() || !clue(class) })
		if len(fits) > 0 {
			return fits[0].Name, len(fits) == 1
		}
	}
	return "", false
}
