package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// anyClass holds methods that came without their class while they are parsed.
const anyClass = "AnyClass"

// readBlock outlines the code of an edit. It takes the file's package, and
// methods that stand alone are put in the one class that they can belong to.
func readBlock(file string, e Edit, old *code) (*code, error) {
	text := lang.InPackage(file, e.Text, old.Package)
	reply, err := outline(file, text)
	if err == nil && !slices.ContainsFunc(reply.units, func(u unit) bool { return isLoneMethod(u, old) }) {
		return reply, nil
	}
	if methods, ok := asMethods(file, text, old); ok {
		return inClass(methods, old, e.Name)
	}
	if reply, again := outline(file, shift(text, firstIndent(text), "", nil)); again == nil && firstIndent(text) != "" {
		return reply, nil
	}
	if problem, located := errors.AsType[*lang.Error](err); located {
		return nil, parseError("the code does not parse", text, problem)
	}
	return reply, err
}

func isLoneMethod(u unit, old *code) bool {
	isMethod, _ := lang.HasReceiver(old.path, u.Signature)
	return u.Kind == lang.Function && isMethod && !slices.ContainsFunc(old.units, u.restates) &&
		slices.ContainsFunc(old.units, func(class unit) bool { return len(class.members) > 0 })
}

// asMethods outlines text as the body of a class.
func asMethods(file, text string, old *code) (*code, bool) {
	if has, needed := lang.HasReceiver(file, text); needed && !has {
		return nil, false
	}
	wrapped := "class " + anyClass + " {\n" + text + "\n}\n"
	if old.traits().Indented {
		// Parsed as it stands first, so that lines inside its strings are not moved.
		if flat, err := outline(file, text); err == nil {
			text = shift(text, "", "    ", flat.inLiteral)
		}
		wrapped = "class " + anyClass + ":\n" + text
	}
	methods, err := outline(file, wrapped)
	return methods, err == nil && len(methods.units) == 1 && len(methods.units[0].members) > 0
}

// inClass names the class of lone methods: the one that the edit names, or the only one that fits.
func inClass(methods, old *code, name string) (*code, error) {
	holder := &methods.units[0]
	owner, _, _ := strings.Cut(name, ".")
	hasOne := func(class unit) bool {
		return slices.ContainsFunc(holder.members, func(m unit) bool {
			return slices.ContainsFunc(class.members, func(o unit) bool { return o.Name != "" && o.ShortName() == m.ShortName() })
		})
	}
	for _, fits := range []func(unit) bool{func(class unit) bool { return class.Name == owner }, hasOne, func(unit) bool { return true }} {
		classes := slices.DeleteFunc(slices.Clone(old.units), func(u unit) bool { return len(u.members) == 0 || !fits(u) })
		if len(classes) > 1 {
			break
		}
		if len(classes) == 1 {
			holder.names = classes[0].names
			for i, member := range holder.members {
				if member.Name != "" {
					holder.members[i].names = []string{classes[0].Name + "." + member.ShortName()}
				}
			}
			return methods, nil
		}
	}
	return nil, fmt.Errorf("the class of %s is unclear; name it after the path, as in FILE: path Class.%[1]s", holder.members[0].ShortName())
}

// inLiteral reports whether an offset is inside a string whose value its indentation is part of.
func (c *code) inLiteral(offset int) bool {
	inside := func(s lang.Span) bool { return s.Start < offset && offset < s.End }
	return slices.ContainsFunc(c.Strings, func(t lang.Token) bool { return inside(t.Span) }) &&
		!slices.ContainsFunc(c.Decls, func(d lang.Decl) bool { return inside(d.Docstring) })
}
