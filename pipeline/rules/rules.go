package rules

import "assay/pipeline/evidence"

// Rule describes one built-in rule.
type Rule struct {
	Name, Summary string
	Severity      evidence.Severity
	// Taints marks a rule that guards the evidence. It cannot be turned off.
	Taints bool
}

// All lists the built-in rules.
func All() []Rule { return nil }

// Check runs every rule that is on, and returns all findings.
func Check(change Change, settings Settings) []evidence.Finding { return nil }
