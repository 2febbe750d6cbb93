package evidence

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"assay/specs"
)

// Dossier is all that reconciliation may look at.
type Dossier struct {
	Contract specs.Contract
	// Plan is nil when someone else wrote the code.
	Plan   *specs.Plan
	Checks []Check
	// Tree is the delivered tree. A Trial of any other counts for nothing.
	Tree      string
	Trial     *Trial
	NoBase    bool
	BaseGates []GateResult
	Findings  []Finding
	Opinions  []Opinion
	Decisions []Decision
	// Unfinished is true while more work is due.
	Unfinished bool
	// Spent counts, by criterion, the candidates of a step whose budget has run
	// out, where the model alone wrote the code.
	Spent map[string]int
	// Lacked holds, by criterion, what the implementer needed and was not given.
	Lacked map[string]string
}

// Reconcile gives each criterion the least complete status that the evidence
// supports, and computes the verdict.
func Reconcile(d Dossier) Table {
	table := Table{Findings: d.findings(), BaseFailures: baseFailures(d.BaseGates)}
	if d.fresh() {
		table.Coverage = d.Trial.Coverage
	}
	proofs := map[string][]Proof{}
	for _, check := range d.Checks {
		proofs[check.Criterion] = append(proofs[check.Criterion], d.proof(check))
	}
	errs := table.Errors()
	for _, criterion := range d.Contract.Criteria {
		table.Rows = append(table.Rows, d.row(criterion, proofs[criterion.ID], errs))
	}
	d.holdGuards(table.Rows)
	table.Verdict, table.Requirements = table.verdict(), d.requirements(table)
	return table
}

func (d Dossier) fresh() bool {
	return d.Trial != nil && d.Trial.Tree == d.Tree && d.Trial.SpecHash == d.Contract.Hash
}

func (d Dossier) proof(check Check) Proof {
	if d.fresh() {
		if result, ok := d.Trial.Checks[check.ID]; ok {
			return Proof{check, &result}
		}
	}
	return Proof{Check: check}
}

func (d Dossier) decision(kind DecisionKind, subject string) (Decision, bool) {
	for _, decision := range slices.Backward(d.Decisions) {
		if decision.Kind == kind && decision.Subject == subject && !decision.Lapsed {
			return decision, true
		}
	}
	return Decision{}, false
}

func (d Dossier) findings() []Finding {
	all := slices.Concat(d.Findings, d.unmet())
	if d.fresh() {
		all = append(all, d.Trial.Findings...)
	}
	for i, f := range all {
		sum := sha256.Sum256([]byte(f.Rule + "\x00" + f.File + "\x00" + f.Message))
		all[i].ID = fmt.Sprintf("F-%X", sum[:3])
		_, all[i].Waived = d.decision(Waive, all[i].ID)
	}
	return all
}

// holdGuards lowers rows that rest on guards alone, unless a check has shown the
// change to do something or it is meant to do nothing. A person's word is no check.
func (d Dossier) holdGuards(rows []Row) {
	accepted := func(r Row) bool { return r.Origin == FromPerson }
	moved := slices.ContainsFunc(rows, func(r Row) bool { return r.Status == Verified && !r.Guard && !accepted(r) })
	if moved || d.Contract.Refactor {
		return
	}
	next := "Add a criterion that fails without the change, or put `kind: refactor` in the spec's front matter."
	if slices.ContainsFunc(rows, accepted) {
		next = "Accepting a row runs no check. Give a criterion one that fails without the change, or merge the PARTIAL knowingly."
	}
	for i, row := range rows {
		if row.Guard {
			rows[i] = row.lower(doubt{row.Reason + ", and no other check went from red to green", CauseSpec, next})
		}
	}
}
