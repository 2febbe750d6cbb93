package specs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"assay/pipeline/lang/spell"
)

// LintPlan lists every reason why the plan may not be built; none means that
// it is good. frozen, which may be nil, says which paths no step may touch.
func LintPlan(c Contract, p Plan, frozen func(path string) bool) []string {
	lint := planLint{contract: c, frozen: frozen, placed: map[string]string{}, deleted: map[string]string{}, declared: map[[2]string]string{}}
	if len(p.Steps) == 0 {
		lint.report("the plan has no step")
	}
	var ids []string
	for _, step := range p.Steps {
		if slices.Contains(ids, step.ID) {
			lint.report("two steps have the ID %q", step.ID)
		}
		ids = append(ids, step.ID)
		lint.checkPaths(step)
		lint.checkSignatures(step)
		lint.checkExclusions(step)
	}
	lint.checkAccounts(p)
	return distinct(lint.problems)
}

type planLint struct {
	contract Contract
	frozen   func(path string) bool
	placed   map[string]string    // criterion to how the plan accounts for it
	deleted  map[string]string    // path to the step that deletes it
	declared map[[2]string]string // file and name to signature
	problems []string
}

func (l *planLint) report(format string, args ...any) {
	l.problems = append(l.problems, fmt.Sprintf(format, args...))
}

// IsPlainPath reports whether path is a clean, relative path of a file that
// is not part of git's or assay's own folders.
func IsPlainPath(path string) bool {
	if !spell.InProject(path) || path[0] == '~' || path[0] == '-' ||
		strings.ContainsAny(path, `\:*?`) || strings.ContainsFunc(path, unicode.IsControl) {
		return false
	}
	top, _, _ := strings.Cut(strings.ToLower(path), "/")
	return top != ".assay"
}

func (l *planLint) checkPaths(step Step) {
	if len(step.paths()) == 0 {
		l.report("step %q names no file", step.ID)
	}
	for _, path := range step.paths() {
		switch {
		case !IsPlainPath(path):
			l.report("step %q: %q is not a plain path inside the project", step.ID, path)
		case l.frozen != nil && l.frozen(path):
			l.report("step %q: %q is frozen and may not be changed", step.ID, path)
		}
	}
	for _, path := range step.Delete {
		l.deleted[path] = step.ID
	}
	for _, path := range step.Files {
		if by, gone := l.deleted[path]; gone {
			l.report("step %q writes %q, which step %q deletes", step.ID, path, by)
		}
	}
}

func (l *planLint) checkSignatures(step Step) {
	for _, signature := range step.Signatures {
		if signature.File != "" && !IsPlainPath(signature.File) {
			l.report("step %q: %q is not a plain path inside the project", step.ID, signature.File)
		}
		if !strings.Contains(signature.Text, "(") {
			continue
		}
		key, text := [2]string{signature.File, signature.Name}, strings.Join(strings.Fields(signature.Text), " ")
		if earlier, seen := l.declared[key]; seen && earlier != text && declarationHead(earlier, signature.Name) == declarationHead(text, signature.Name) {
			l.report("step %q declares %q, which contradicts %q", step.ID, text, earlier)
		}
		l.declared[key] = text
	}
}

// declarationHead is what precedes the name, which tells apart the methods of two types.
func declarationHead(text, name string) string {
	head, _, _ := strings.Cut(text, name+"(")
	return head
}

// checkExclusions refuses a step that names an exclusion, unless the spec asks
// for the same words elsewhere.
func (l *planLint) checkExclusions(step Step) {
	named := slices.Concat([]string{step.Title}, step.Files)
	for _, signature := range step.Signatures {
		named = append(named, signature.Name)
	}
	said := phrase(strings.Join(named, " "))
	for _, exclusion := range l.contract.Exclusions {
		subject := exclusionSubject(exclusion.Text)
		if subject != "" && strings.Contains(said, subject) && !strings.Contains(phrase(l.contract.asked()), subject) {
			l.report("step %q builds %q, which %s excludes", step.ID, exclusion.Text, exclusion.ID)
		}
	}
}

const covered = "covered"

func (l *planLint) checkAccounts(p Plan) {
	for _, step := range p.Steps {
		l.place(step.Criteria, covered)
	}
	l.place(p.Foundation, "foundation-only")
	l.place(p.Deferred, "deferred")
	for _, criterion := range l.contract.Criteria {
		how := l.placed[criterion.ID]
		switch {
		case criterion.Blocked != "":
		case how == "":
			l.report("%s is not accounted for: cover it in a step", criterion.ID)
		case how != covered && criterion.Priority == Must:
			l.report("%s is a MUST and cannot be %s: cover it in a step", criterion.ID, how)
		}
		delete(l.placed, criterion.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(l.placed)) {
		l.report("%q is not a criterion of this spec", id)
	}
}

func (l *planLint) place(ids []string, how string) {
	for _, id := range ids {
		if earlier := l.placed[id]; earlier != "" && earlier != how {
			l.report("%q is both %s and %s", id, earlier, how)
		}
		l.placed[id] = how
	}
}
