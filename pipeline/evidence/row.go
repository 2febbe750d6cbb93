package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/specs"
)

// doubt is a reason why a row is not verified.
type doubt struct {
	reason string
	cause  Cause
	next   string
}

const (
	nextRepair = "Retry, or escalate to a stronger model."
	nextCheck  = "Give the criterion an example or a `check:` command, or accept it by hand."
)

func (r Row) lower(why doubt) Row { return r.as(Generated, why) }

func (r Row) as(status Status, why doubt) Row {
	r.Status, r.Reason, r.Cause, r.Next = status, why.reason, why.cause, why.next
	return r
}

func (d Dossier) row(criterion specs.Criterion, proofs []Proof, errs []Finding) Row {
	row := Row{Criterion: criterion, Proofs: proofs, Origin: FromSpec, Opinion: d.opinion(criterion.ID)}
	if len(proofs) == 0 && criterion.Check == specs.CheckNone || slices.ContainsFunc(proofs, Proof.byModel) {
		row.Origin = FromModel
	}
	if criterion.Blocked != "" {
		if _, accepted := d.decision(Accept, criterion.ID); !accepted {
			return row.as(Blocked, doubt{criterion.Blocked, CauseSpec, "Fix the spec, or install what its check needs and resume."})
		}
	}
	if why, ok := d.deferral(criterion); ok {
		return row.as(Deferred, doubt{why, CauseSpec, "Make it a MUST to have it built."})
	}
	row = d.judge(row, errs)
	switch {
	case row.Status == Verified:
	case !d.hasCode(criterion.ID):
		row = d.withoutCode(row)
	case d.Plan != nil && slices.Contains(d.Plan.Foundation, criterion.ID):
		row = row.as(Foundation, doubt{"only groundwork was planned", CauseSpec, "Make it a MUST to have it built."})
	}
	return row
}

func (p Proof) byModel() bool { return p.Check.Origin == FromModel }

func (d Dossier) deferral(criterion specs.Criterion) (string, bool) {
	if criterion.Priority == specs.Must {
		return "", false
	}
	decision, ok := d.decision(Defer, criterion.ID)
	return decision.Why, ok
}

// hasCode reports whether git shows a change in the files planned for a criterion, or in any beyond the plan.
func (d Dossier) hasCode(id string) bool {
	if d.Trial == nil || len(d.Trial.Changed) == 0 {
		return false
	}
	if d.Plan == nil || slices.Contains(d.Plan.Foundation, id) || len(d.Trial.Beyond(*d.Plan)) > 0 {
		return true
	}
	return slices.ContainsFunc(d.Plan.FilesOf(id), func(f string) bool { return slices.Contains(d.Trial.Changed, f) })
}

func (d Dossier) withoutCode(row Row) Row {
	if decision, ok := d.decision(Block, row.Criterion.ID); ok {
		return row.as(Blocked, *d.blameModel(row.Criterion.ID, decision.Why, nextRepair))
	}
	if d.Unfinished {
		row.Pending = true
		return row.as(Blocked, doubt{"not reached yet", CauseEnvironment, "Let the run go on, or resume it."})
	}
	return row.as(Blocked, doubt{"git shows no code for it", CauseCode, "Commit the work, or name the right base with --base."})
}

// judge is the only way to Verified.
func (d Dossier) judge(row Row, errs []Finding) Row {
	if !d.fresh() {
		return row.lower(doubt{"its evidence is for another commit or spec", CauseEnvironment, "Resume the run, to have it checked again."})
	}
	acceptance, accepted := d.decision(Accept, row.Criterion.ID)
	if why := d.doubtChecks(row, accepted); why != nil {
		return row.lower(*why)
	}
	if len(d.Trial.Changed) == 0 {
		return row.lower(doubt{"git shows no code for it", CauseCode, nextRepair})
	}
	for _, f := range errs {
		if f.Taints && (f.Criterion == "" || f.Criterion == row.Criterion.ID) {
			return row.lower(doubt{fmt.Sprintf("%s: %s", f.Rule, f.Message), cmp.Or(f.Cause, CauseCode), "Mend it, or waive finding " + f.ID + "."})
		}
	}
	row.Status = Verified
	switch {
	case accepted:
		row.Origin, row.Reason = FromPerson, strings.TrimSuffix("accepted by hand: "+acceptance.Why, ": ")
	case row.Objected():
		return row.lower(doubt{"the reviewer objects: " + cmp.Or(row.Opinion.Fix, row.Opinion.Quote), CauseCodeOrTest, "Read the objection, then retry or accept the row."})
	case d.NoBase:
		row.Reason = "base not checked"
	case !slices.ContainsFunc(row.Proofs, func(p Proof) bool { return d.Trial.moved(p.Check) }):
		row.Guard, row.Reason = true, "guard: it did not fail on the base"
		if slices.ContainsFunc(row.Proofs, func(p Proof) bool { return d.Trial.RedUnasserted(p.Check) }) {
			row.Reason = "guard: its new tests also pass on code that gives a wrong constant answer"
		}
	}
	return row
}

// doubtChecks finds the first check that does not prove its criterion. A
// person's acceptance stands in for a model's test, never for the spec's own check.
func (d Dossier) doubtChecks(row Row, accepted bool) *doubt {
	if len(row.Proofs) == 0 && !accepted {
		return &doubt{"it has no check", CauseSpec, nextCheck}
	}
	for _, proof := range row.Proofs {
		if accepted && (proof.byModel() || !proof.Check.IsUsable()) {
			continue
		}
		if why := d.doubtProof(proof); why != nil {
			return why
		}
	}
	return nil
}

func (d Dossier) doubtProof(p Proof) *doubt {
	switch {
	case p.Check.Kind == Unwritten:
		return &doubt{p.Check.Unusable, CauseModel, nextCheck}
	case !p.Check.IsUsable():
		return &doubt{p.Check.Unusable, CauseSpec, nextCheck}
	case p.Result == nil, len(p.Result.Ran) == 0, p.Check.Base == nil && !d.NoBase:
		return &doubt{"its check has not run", CauseEnvironment, "Resume the run."}
	case p.Result.Outcome != Passed:
		return d.doubtResult(p)
	case d.Trial.dodged(p) != "":
		return &doubt{d.Trial.dodged(p) + " failed on the base, and now it is skipped", CauseCode, "Make that test run and pass."}
	case p.byModel() && d.Trial.Stubs[p.Check.ID].Outcome == NoBuild:
		return &doubt{"assay's wrong stub of this code does not build, so the tester's test is untried", CauseEnvironment, nextCheck}
	case p.byModel() && d.Trial.IsWeak(p.Check):
		return &doubt{"the tester's test does not catch code that gives a wrong constant answer", CauseTest, nextCheck}
	}
	return nil
}

// dodged names a test that made a check red on the base, and is skipped instead of passing.
func (t Trial) dodged(p Proof) string {
	was := outcomes(t.onBase(p.Check).Tests)
	for _, test := range p.Result.Tests {
		if test.Outcome == Skipped && was[test.Key()] == Failed {
			return test.Key()
		}
	}
	return ""
}

func (d Dossier) doubtResult(p Proof) *doubt {
	reason := fmt.Sprintf("%s: %s", p.Check.Name(), p.Result.Summary())
	switch outcome := p.Result.Outcome; {
	case p.Result.Sandbox != "":
		return &doubt{reason, CauseEnvironment, p.Result.Sandbox}
	case outcome == NoTool:
		return &doubt{reason, CauseEnvironment, "Install the program that the check runs, then retry."}
	case outcome == NoTests, outcome == Skipped:
		return &doubt{reason, CauseTest, "Make the check name a test that exists and runs."}
	case outcome == Flaky:
		return &doubt{reason + ", it both passed and failed on this commit", CauseTest, "Make the test deterministic."}
	case d.runnerAtFault(p):
		return &doubt{reason + ", and the runner reported no test", CauseEnvironment, "Read the log. If that is not how this project runs its tests, name the command under [gates] in .assay/config.toml."}
	case d.Spent[p.Check.Criterion] > 0 && !p.byModel() && (outcome != TimedOut || p.Check.HasTest()):
		return d.blameModel(p.Check.Criterion, reason, fmt.Sprintf("This is the best of %d tries. Escalate to a stronger model, or retry with a hint.", d.Spent[p.Check.Criterion]))
	case outcome == TimedOut:
		return &doubt{reason, CauseCodeOrTest, "Look for what never ends. If it is only slow, raise `timeout` in the configuration."}
	case p.byModel():
		return &doubt{reason, CauseCodeOrTest, "Read the tester's test: edit or drop it if it is wrong, else retry."}
	case d.Plan == nil:
		return &doubt{reason, CauseCode, "Read the log, mend the code and verify again."}
	}
	return &doubt{reason, CauseCode, nextRepair}
}

// blameModel is the only way to CauseModel for code, and is closed when the model lacked something.
func (d Dossier) blameModel(criterion, reason, next string) *doubt {
	if lacked := d.Lacked[criterion]; lacked != "" {
		return &doubt{reason, CauseContext, "The implementer lacked this: " + strings.TrimRight(lacked, ".") + ". Retry with a hint that names the file or gives the fact."}
	}
	return &doubt{reason, CauseModel, next}
}

// runnerAtFault reports whether assay's test never came to run, and not for the
// code's sake: the runner failed without a word of it, or runs no test of the project's either.
func (d Dossier) runnerAtFault(p Proof) bool {
	if !p.Check.RunsByName() || slices.ContainsFunc(p.Result.Tests, func(t Test) bool { return t.Outcome != NoBuild }) {
		return false
	}
	return p.Result.Outcome == Failed || slices.ContainsFunc(d.Trial.Findings, func(f Finding) bool { return f.Rule == RuleDeadSuite })
}
