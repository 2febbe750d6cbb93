package trial

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/rules"
)

// MeasureDocs measures a commit that differs from an earlier trial's only in documentation that no
// test reads. What the suites found stands, and all else runs again. It is false for any other commit.
func (b Bench) MeasureDocs(ctx context.Context, earlier evidence.Trial, commit string, terms Terms) (found evidence.Trial, ok bool, err error) {
	pages, err := b.Commits.Paths(ctx, earlier.Commit, commit)
	if err != nil {
		return found, false, err
	}
	tree, err := b.Commits.Tree(ctx, commit)
	if err != nil || earlier.SpecHash != b.Contract.Hash || testsMayRead(pages, tree, tree.Paths(), earlier.Gates) {
		return found, false, err
	}
	if err := b.SetUp(ctx, Layout{Commit: commit}); err != nil {
		return found, false, err
	}
	suites := slices.DeleteFunc(slices.Clone(earlier.Gates), func(g evidence.GateResult) bool { return g.Kind != evidence.Suite })
	m, err := trial{Bench: b, ctx: ctx, leavesSuites: true}.runAll(commit, evidence.Only(terms.Checks, func(c evidence.Check) bool {
		isGate := slices.ContainsFunc(suites, func(g evidence.GateResult) bool { return g.Command == c.Command })
		return !earlier.Checks.Has(c) || !c.HasTest() && !isGate
	}))
	if err != nil {
		return found, false, err
	}
	found = earlier
	found.Commit, found.Tree, found.Gates, found.Checks = commit, tree.ID, slices.Concat(m.gates.results, suites), maps.Clone(earlier.Checks)
	maps.Copy(found.Checks, m.found)
	for _, page := range pages {
		found.Changed = append(slices.DeleteFunc(slices.Clone(found.Changed), func(file string) bool { return file == page.Name }), page.Name)
	}
	change, err := b.change(ctx, Layout{Commit: commit}, terms)
	if err != nil {
		return found, false, err
	}
	inPages := func(f evidence.Finding) bool {
		return slices.ContainsFunc(pages, func(p rules.Path) bool { return p.Name == f.File })
	}
	found.Findings = slices.Concat(slices.DeleteFunc(slices.Clone(earlier.Findings), inPages), evidence.CompareGates(b.Base.Gates, m.gates.results, evidence.Excuses{}),
		slices.DeleteFunc(b.validate(change, terms), func(f evidence.Finding) bool { return !inPages(f) }))
	return found, true, nil
}

var testsDocs = regexp.MustCompile(`(?i)doctest|sybil|markdown|\*\.(?:mdx?|rst)|["']\.(?:mdx?|rst)["']|["'/]docs["'/]`)

// testsMayRead reports whether some changed file is no documentation, or code names it, or the tests seem to be about such files.
func testsMayRead(changed []rules.Path, tree fs.FS, paths []string, gates []evidence.GateResult) bool {
	if slices.ContainsFunc(changed, func(p rules.Path) bool {
		return !lang.IsDoc(p.Name) || lang.IsTest(p.Name) || p.Deleted || p.From != ""
	}) {
		return true
	}
	names := func(text string) bool {
		return slices.ContainsFunc(changed, func(p rules.Path) bool { return strings.Contains(text, path.Base(p.Name)) })
	}
	for _, gate := range gates {
		if gate.Kind == evidence.Suite && (names(gate.Command) || testsDocs.MatchString(gate.Command) ||
			slices.ContainsFunc(gate.Result.Tests, func(t evidence.Test) bool { return lang.IsDoc(t.Suite) })) {
			return true
		}
	}
	return slices.ContainsFunc(paths, func(file string) bool {
		if lang.IsDoc(file) {
			return false
		}
		data, _ := fs.ReadFile(tree, file)
		// A manifest names the README for its registry's sake.
		if lang.IsManifest(file) {
			return namedInScript.Match(data)
		}
		return names(string(data)) || (lang.IsTest(file) || lang.IsRunnerConfig(file)) && testsDocs.Match(data)
	})
}

var namedInScript = regexp.MustCompile(`(?i)doctest|"\w*test[\w:]*": *"[^"]*(?:\.md|docs|readme)|testpaths.*(?:\.md|\.rst|docs)`)
