package run

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"assay/pipeline/evidence"
	"assay/specs"
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomResult(r *rand.Rand) evidence.Result {
	result := evidence.Result{Outcome: pick(r, evidence.Passed, evidence.Passed, evidence.Passed, evidence.Failed, evidence.Failed,
		evidence.Skipped, evidence.Unfinished, evidence.NoBuild, evidence.NoTests, evidence.TimedOut, evidence.Flaky)}
	if r.IntN(10) > 0 {
		result.Ran = []evidence.Execution{{Command: "test"}}
	}
	return result
}

var ids = []string{"AC-001", "AC-002"}

func randomContract(r *rand.Rand) specs.Contract {
	contract := specs.Contract{Hash: pick(r, "h1", "h2")}
	for _, id := range ids {
		contract.Criteria = append(contract.Criteria, specs.Criterion{ID: id, Text: id + contract.Hash, Priority: pick(r, specs.Must, specs.Should)})
	}
	return contract
}

func randomTrial(r *rand.Rand, s State) *evidence.Trial {
	tree := pick(r, "t1", "t2")
	trial := evidence.Trial{Commit: tree, Tree: tree, SpecHash: pick(r, s.Contract.Hash, s.Contract.Hash, "h1"),
		Changed: pick(r, []string{"a.go"}, []string{"a.go"}, nil), Checks: map[string]evidence.Result{}, Stubs: map[string]evidence.Result{}}
	for _, id := range ids {
		for version := range 2 {
			key := fmt.Sprint(id, version)
			trial.Checks[key], trial.Stubs[key] = randomResult(r), randomResult(r)
		}
	}
	if r.IntN(6) == 0 {
		trial.Findings = []evidence.Finding{{Rule: "gate", Severity: evidence.Error, Taints: true}}
	}
	return &trial
}

func randomEvent(r *rand.Rand, s State) Event {
	switch r.IntN(14) {
	case 0:
		return Event{Revision: &Revision{Contract: randomContract(r)}}
	case 1:
		return Event{Plan: &specs.Plan{Steps: []specs.Step{{Files: []string{"a.go"}, Criteria: ids}}}}
	case 2, 3:
		var checks []evidence.Check
		for _, id := range ids[r.IntN(2):] {
			base := randomResult(r)
			checks = append(checks, evidence.Check{ID: fmt.Sprint(id, r.IntN(2)), Criterion: id,
				Origin: pick(r, evidence.FromSpec, evidence.FromModel), Base: pick(r, &base, &base, &base, nil), Kind: pick(r, evidence.Example, evidence.Written, evidence.Command, evidence.Unusable)})
		}
		return Event{Frozen: &Frozen{Checks: checks}}
	case 4, 5:
		return Event{Attempt: &Attempt{Commit: "c", By: pick(r, ByImplementer, ByDocumenter, ByPerson, ByAssay)}}
	case 6:
		return Event{Delivery: &Delivery{Commit: "c", Tree: pick(r, "t1", "t2")}}
	case 7:
		if s.Plan != nil {
			return Event{Review: &Review{Opinions: []evidence.Opinion{{Criterion: pick(r, ids...), Met: true}}}}
		}
	case 8:
		return Event{Command: &Command{Kind: pick(r, Retry, Resume, Approve, Merge, DropTest, EditTest), Subject: pick(r, ids...)}}
	case 9:
		return Event{Stop: &Stop{Kind: pick(r, Finished, Interrupted)}, Ended: &Ending{Note: "PASS"}}
	}
	return Event{Trial: randomTrial(r, s)}
}

// unproved states the meaning of "verified" apart from the code that computes it.
func unproved(s State, id string) string {
	if s.Best == nil {
		return "there is no trial"
	}
	trial := s.Best.Trial
	switch {
	case trial.Tree != s.Delivery.Tree, trial.SpecHash != s.Contract.Hash:
		return "the trial is stale"
	case len(trial.Changed) == 0:
		return "nothing changed"
	case len(trial.Findings) > 0:
		return "the gates are worse"
	}
	own, moved := 0, false
	for _, check := range s.Frozen.Checks {
		result := trial.Checks[check.ID]
		moved = moved || check.WasRed() && result.Outcome == evidence.Passed
		if check.Criterion != id {
			continue
		}
		own++
		caught := slices.Contains([]evidence.Outcome{evidence.Failed, evidence.Unfinished, evidence.TimedOut}, trial.Stubs[check.ID].Outcome)
		if result.Outcome != evidence.Passed || len(result.Ran) == 0 || check.Base == nil || check.Kind == evidence.Unusable || check.Origin == evidence.FromModel && !caught {
			return "its check proves nothing"
		}
	}
	if own == 0 || !moved {
		return "it has no check, or none went from red to green"
	}
	return ""
}

func TestNoSequenceOfEventsVerifiesWithoutEvidence(t *testing.T) {
	verified := 0
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 1))
		s := Apply(State{}, Event{Revision: &Revision{Contract: randomContract(r)}, Baseline: &evidence.Baseline{Commit: "base"}})
		for range 40 {
			before, table := s, fmt.Sprint(s.Table().Verified(), s.Work, s.Decisions)
			s = Apply(s, randomEvent(r, s))
			if table != fmt.Sprint(before.Table().Verified(), before.Work, before.Decisions) {
				t.Fatalf("seed %d: Apply changed the state that it was given", seed)
			}
			for _, id := range s.Table().Verified() {
				if verified++; unproved(s, id) != "" {
					t.Fatalf("seed %d: %s is verified, but %s", seed, id, unproved(s, id))
				}
			}
		}
	}
	if verified < 500 {
		t.Fatalf("only %d rows were verified, so the property was hardly tried", verified)
	}
}
