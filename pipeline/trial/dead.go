package trial

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/agents/locate"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
)

// RefuseDead is an error for a base whose suite is dead, unless the spec is about mending it.
func (b Bench) RefuseDead(ctx context.Context, base evidence.Baseline) error {
	b.Base = base
	for _, gate := range base.Gates {
		if !gate.Dead || b.demandsOldTests(ctx, gate.Command) || asksToMend(b.Contract) {
			continue
		}
		tree, err := b.Commits.Tree(ctx, base.Commit)
		if err != nil {
			return err
		}
		index := locate.New(tree, tree.Paths())
		if bringsWhatIsMissing(b.Contract, gate.Result.Detail, tree.Paths(), func(name string) bool { return len(index.Declared(name)) > 0 }) {
			continue
		}
		fault, mend := "runs no test on the base", "Mend that, or name the right command under [gates] in .assay/config.toml"
		if gate.Result.Outcome == evidence.TimedOut {
			fault, mend = "does not end on the base", "Mend the test that hangs, or raise `timeout` in .assay/config.toml"
		} else if slices.ContainsFunc(gate.Result.Tests, reachedCode) {
			fault = "crashes on the base before all its tests have run"
		}
		return fmt.Errorf("`%s` %s (%s), so no change could be shown to keep the tests passing. Its output is in %s. %s. "+
			"Then start again, or run `assay resume` if no commit was needed. To have assay mend it, give the spec a criterion with check: `%[1]s`",
			gate.Command, fault, gate.Why(), gate.Result.Ran[0].Log, strings.TrimSuffix(strings.TrimSpace(gate.Result.Sandbox+" "+mend), "."))
	}
	return nil
}

// demandsOldTests reports whether a criterion's command runs the suite, or tests that the base has.
func (b Bench) demandsOldTests(ctx context.Context, suite string) bool {
	return slices.ContainsFunc(b.Contract.Criteria, func(c specs.Criterion) bool {
		if ref, named := b.Project.NamedTest(c.Command); named {
			return b.BaseHasTest(ctx, ref.Name)
		}
		if file, named := b.Project.NamedFile(c.Command); named {
			_, old := b.Commits.Read(ctx, b.Base.Commit, file)
			return old
		}
		return strings.Contains(c.Command, suite) || lang.RunsTests(c.Command)
	})
}

var (
	mending = regexp.MustCompile(`(?i)\b(?:fix|mend|repair|restore|unbreak)\w* (?:the |our )?(?:broken |failing )?(?:test suite|tests|suite|build|test run)\b|` +
		`\b(?:tests|suite)\b[^.\n]{0,40}\b(?:again|cannot|can't|no longer|do(?:es)? ?n[o']t (?:load|run|build|compile|start|end)|fails? to|hangs?|(?:is|are) broken)\b`)
	quotedName = regexp.MustCompile("`([\\pL_][\\w./-]+)(?:\\([^`]*)?`")
)

// wording is what a spec asks for, in its own words.
func wording(c specs.Contract) string {
	lines := []string{c.Title, c.Goal}
	for _, item := range slices.Concat(c.Requirements, c.Interfaces) {
		lines = append(lines, item.Text)
	}
	for _, criterion := range c.Criteria {
		lines = append(lines, criterion.Text)
	}
	return strings.Join(lines, "\n")
}

func asksToMend(c specs.Contract) bool { return mending.MatchString(wording(c)) }

// bringsWhatIsMissing reports whether a failure names something that the spec names too, and the base lacks.
func bringsWhatIsMissing(c specs.Contract, failure string, paths []string, declared func(name string) bool) bool {
	names := slices.Clone(c.Files)
	for _, signature := range c.Signatures {
		names = append(names, lang.ShortName(signature.Name))
	}
	for _, quoted := range quotedName.FindAllStringSubmatch(wording(c), -1) {
		names = append(names, quoted[1])
	}
	files := strings.Join(paths, "\n")
	return slices.ContainsFunc(names, func(name string) bool {
		if lang.LanguageOf(name) != "" && !slices.Contains(paths, name) {
			return hasWord(failure, lang.Stem(name))
		}
		return hasWord(failure, name) && !hasWord(files, name) && !declared(name)
	})
}

func hasWord(text, word string) bool {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(word) + `\b`).MatchString(text)
}
