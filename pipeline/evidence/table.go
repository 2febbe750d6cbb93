package evidence

import (
	"slices"

	"assay/specs"
)

// Status is how far a criterion got.
type Status string

// The statuses, least complete first.
const (
	Blocked    Status = "blocked"
	Deferred   Status = "deferred"
	Foundation Status = "foundation"
	Generated  Status = "generated"
	Verified   Status = "verified"
)

// Cause is where the fault of an unverified row most likely lies.
type Cause string

// The causes.
const (
	CauseCode        Cause = "code"
	CauseTest        Cause = "test"
	CauseCodeOrTest  Cause = "code or test"
	CauseSpec        Cause = "spec"
	CauseEnvironment Cause = "environment"
	CauseContext     Cause = "context"
	CauseModel       Cause = "model"
)

// Verdict is the outcome of a whole table.
type Verdict string

// The verdicts.
const (
	Pass    Verdict = "PASS"
	Partial Verdict = "PARTIAL"
	Fail    Verdict = "FAIL"
)

// Proof is a check with its result on the delivered commit, if it has one.
type Proof struct {
	Check  Check
	Result *Result
}

// Row is one criterion, reconciled. Unless it is verified it has a Reason, a
// Cause and a Next step.
type Row struct {
	Criterion specs.Criterion
	Status    Status
	Origin    Origin
	// Guard marks a row whose checks passed on the base too.
	Guard bool
	// Pending marks a row that an unfinished run has not reached.
	Pending bool
	Reason  string
	Cause   Cause
	Next    string
	Proofs  []Proof
	Opinion *Opinion
}

// Objected reports whether the reviewer lowers the row, as it can only one that rests on the tester's test.
func (r Row) Objected() bool { return r.Origin == FromModel && r.Opinion != nil && !r.Opinion.Met }

// ChecksPass reports whether the row has checks, and each ran and passed.
func (r Row) ChecksPass() bool { return r.every(func(o Outcome) bool { return o == Passed }) }

func (r Row) every(ok func(Outcome) bool) bool {
	return len(r.Proofs) > 0 && !slices.ContainsFunc(r.Proofs, func(p Proof) bool { return p.Result == nil || !ok(p.Result.Outcome) })
}

// Table is the reconciliation of a contract with the evidence.
type Table struct {
	Verdict      Verdict
	Rows         []Row
	Findings     []Finding
	Requirements []Requirement
	// BaseFailures names the tests and gates that already failed on the base.
	BaseFailures []string
	Coverage     Coverage
}

// Verified lists the IDs of the verified rows.
func (t Table) Verified() []string {
	var ids []string
	for _, row := range t.Rows {
		if row.Status == Verified {
			ids = append(ids, row.Criterion.ID)
		}
	}
	return ids
}

// Errors lists the findings that stop a PASS.
func (t Table) Errors() []Finding { return Errors(t.Findings) }

// Row finds a criterion's row.
func (t Table) Row(id string) (Row, bool) {
	i := slices.IndexFunc(t.Rows, func(r Row) bool { return r.Criterion.ID == id })
	if i < 0 {
		return Row{}, false
	}
	return t.Rows[i], true
}

// Built reports whether all is verified that can be until the spec changes.
func (t Table) Built() bool {
	t.Rows = slices.DeleteFunc(slices.Clone(t.Rows), func(r Row) bool { return r.Criterion.Blocked != "" })
	return t.verdict() == Pass
}

func (t Table) verdict() Verdict {
	switch {
	case len(t.Verified()) == 0:
		return Fail
	case len(t.Errors()) > 0, slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Status != Verified && r.Status != Deferred }):
		return Partial
	}
	return Pass
}
