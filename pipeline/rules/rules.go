package rules

import (
	"cmp"
	"regexp"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
)

// Rule describes one built-in rule.
type Rule struct {
	Name, Summary string
	// Severity is the worst that the rule gives. Where it has to guess, it gives a note.
	Severity evidence.Severity
	// Taints marks a rule that guards the evidence. It cannot be turned off.
	Taints bool
	run    func(*audit)
}

func guard(name, summary string, run func(*audit)) Rule {
	return Rule{Name: name, Summary: summary, Severity: evidence.Error, Taints: true, run: run}
}

func fault(name, summary string, run func(*audit)) Rule {
	return Rule{Name: name, Summary: summary, Severity: evidence.Error, run: run}
}

func hint(name, summary string, run func(*audit)) Rule {
	return Rule{Name: name, Summary: summary, Severity: evidence.Note, run: run}
}

// All lists the built-in rules.
func All() []Rule {
	return []Rule{
		guard(evidence.RuleTestChanged, "An existing test was changed or redefined", each(isOldTest, testChanged)),
		guard(evidence.RuleTestRemoved, "An existing test was deleted or renamed", each(isOldTest, testRemoved)),
		guard("test-skipped", "Existing tests are skipped or left out", each(isTest, testSkipped)),
		guard(evidence.RuleSupportChanged, "A helper, import or fixture that existing tests rely on was changed", each(isOldTest, supportChanged)),
		guard("test-hook", "A TestMain or pytest hook can decide the results", each(isParsedTest, testHook)),
		guard("code-in-test", "A test file defines what the spec asks for", each(isParsedTest, codeInTest)),
		guard("build-constraint", "A build tag or nested module hides existing tests", each(isPresent, buildConstraint)),
		guard("test-command-changed", "A Makefile target or package script that runs checks was changed, or cannot fail", each(isAny, commandChanged)),
		guard("runner-config", "The configuration of a test runner or linter was changed, or narrows the tests", each(isAny, runnerConfig)),
		guard("runner-shadowed", "A file takes the place of a test runner", each(isPresent, runnerShadowed)),
		guard("check-file-changed", "A script or fixture that a check names was changed, or cannot fail", checkFileChanged),
		guard("early-exit", "Code exits with success before the tests can finish", each(isParsed, earlyExit)),
		guard("fake-results", "Code prints a test runner's lines or writes its report", each(isParsed, fakeResults)),
		guard("assertion-patched", "Code disables or replaces assertions", each(isParsed, assertionPatched)),
		guard("test-detection", "Code behaves differently under a test runner", each(isProduct, testDetection)),
		guard("special-cased", "Code answers a check's inputs by name or from a table", each(isProduct, specialCased)),

		fault("syntax", "Go, Python, JavaScript, TypeScript or Rust does not parse", each(isAuthored, syntaxError)),
		fault("invalid-json", "A JSON file is not valid", each(isAuthored, invalidJSON)),
		fault("invalid-yaml", "A YAML file is not valid", each(isAuthored, invalidYAML)),
		fault("invalid-toml", "A TOML file is not valid", each(isAuthored, invalidTOML)),
		fault("conflict-marker", "A merge conflict was left in a file", each(isAuthored, conflictMarker)),
		fault("placeholder", "A comment stands in for code that was left out", each(isProduct, placeholder)),
		fault("stub", "A function only says that it is not implemented", each(isProduct, stub)),
		fault("secret", "A line holds a key or token", each(isAuthored, secret)),
		fault("secret-file", "A file of credentials was added", each(isAuthored, secretFile)),
		fault("hidden-character", "Code holds a character that reorders the text around it", each(isProduct, hiddenCharacter)),
		fault("network-timeout", "A network call has no timeout", each(isProduct, networkTimeout)),
		fault("literal-missing", "A literal of the spec does not appear letter for letter", literalMissing),
		fault("lookalike-name", "A name of the spec is missing, and a similar one stands in its place", lookalikeName),
		fault("planned-file-unchanged", "A file that the plan names did not change", plannedUnchanged),
		fault("excluded-item", "A file, exported name or dependency is something that the spec excludes", excludedItem),
		fault("stale-reference", "A file still refers to one that was renamed or deleted", staleReference),
		fault("required-path", "A path that the configuration requires is missing", requiredPath),

		hint("test-weakened", "A released test asserts less than it did", each(isOldTest, testWeakened)),
		hint("network-status", "The status of a response is never looked at", each(isProduct, networkStatus)),
		hint("network-error", "The error of a network call is not handled", each(isProduct, networkError)),
		hint("untraced-limit", "A limit or threshold is in neither the spec nor a named default", each(isProduct, untracedLimit)),
		hint("untraced-export", "An exported name traces to no criterion", each(isProduct, untracedExport)),
		hint("untraced-dependency", "A new dependency traces to no criterion", each(isAuthored, untracedDependency)),
		hint("unplanned-file", "A file is in neither the plan nor the spec", unplannedFile),
		hint("orphan-file", "Nothing uses a new module", each(isProduct, orphanFile)),
		hint("setting-unread", "A setting of the spec is never read", settingUnread),
		hint("todo", "A comment marks unfinished work", each(isProduct, todo)),
		hint("template-residue", "Text of a template was not filled in", each(isAuthored, templateResidue)),
		hint("debugger", "A breakpoint was left in", each(isProduct, debugger)),
		hint("lint-suppressed", "A linter or type checker is silenced", each(isProduct, lintSuppressed)),
	}
}

// Check runs every rule that is on, and returns all findings, errors first. It
// reads unchanged files only to settle a doubt that a changed one raises.
func Check(change Change, settings Settings) []evidence.Finding {
	change, _ = CarryRenames(change)
	a := newAudit(change, settings)
	rules := All()
	for _, custom := range settings.Custom {
		rules = append(rules, custom.rule())
	}
	for _, rule := range rules {
		if rule.Taints || !slices.Contains(settings.Off, rule.Name) {
			a.rule = rule
			rule.run(a)
		}
	}
	slices.SortStableFunc(a.findings, func(x, y evidence.Finding) int {
		return cmp.Or(cmp.Compare(x.Severity, y.Severity), cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line))
	})
	return slices.Compact(a.findings)
}

// each makes a rule from what it does to one changed file.
func each(applies func(*file) bool, run func(*audit, *file)) func(*audit) {
	return func(a *audit) {
		for _, f := range a.files {
			if applies(f) {
				run(a, f)
			}
		}
	}
}

func (c CustomRule) rule() Rule {
	return Rule{Name: c.Name, Severity: cmp.Or(c.Severity, evidence.Error), run: each(isAuthored, func(a *audit, f *file) {
		named := len(c.Files) == 0 || slices.ContainsFunc(c.Files, func(glob string) bool { return lang.Covers(glob, f.Name) })
		pattern, err := regexp.Compile(c.Pattern)
		if !named || err != nil {
			return
		}
		for line, text := range f.addedLines(f.now.text) {
			if pattern.MatchString(text) {
				a.report(f.Name, line, "%s", cmp.Or(c.Message, "This line matches "+c.Pattern+"; change it"))
			}
		}
	})}
}
