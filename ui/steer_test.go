package ui

import (
	"slices"
	"testing"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

func previewing(t testing.TB) *story {
	s := planned(t).stop(run.NeedsApproval, "These are the criteria and the plan.")
	s.State.ShowPlan, s.State.Frozen = true, run.Frozen{}
	return s
}

func awaitingRelease(t testing.TB) *story {
	var broken []evidence.Finding
	for _, name := range []string{"TestUnlimited", "TestNoHeader"} {
		broken = append(broken, evidence.Finding{
			Rule: evidence.RuleRegression, Severity: evidence.Error, Test: name, Message: name + " passed on the base, and now: failed", Detail: "old_test.go:9: " + name + " was refused",
		})
	}
	draft := run.TestFile{Path: "old_test.go", Tests: []string{"TestNoHeader"}, Text: "func TestNoHeader(t *testing.T) {\n\texpectHeader(t, \"Retry-After\")\n}\n"}
	broken[0].Taints = true
	return planned(t).round(1, true, broken...).then(run.Event{Stop: run.ReleaseStop([]string{"TestUnlimited", "TestNoHeader"}, []run.TestFile{draft})})
}

func TestSteeringKeysSendTheirCommands(t *testing.T) {
	for _, c := range []struct {
		tell func(testing.TB) *story
		keys string
		want []run.Command
	}{
		{writing, "H ceil enter", []run.Command{{Kind: run.Hint, Text: "ceil"}}},
		{partial, "H", nil},
		{previewing, "C ! enter", []run.Command{{Kind: run.EditCriterion, Subject: "AC-001", Text: "Allows a burst of 10 requests!"}}},
		{previewing, "C enter", nil},
		{previewing, "j - y", []run.Command{{Kind: run.DropCriterion, Subject: "AC-002"}}},
		{previewing, "G k C :Serve enter", []run.Command{{Kind: run.EditPlan, Subject: "1.2", Text: "handler.go:Serve"}}},
		{previewing, "G - y", []run.Command{{Kind: run.EditPlan, Subject: "1.3"}}},
		{awaitingRelease, "j u", []run.Command{{Kind: run.Approve, Subject: "TestNoHeader"}}},
		{awaitingRelease, "g u", nil},
		{awaitingRelease, "a", []run.Command{{Kind: run.Approve}}},
	} {
		drive(t, c.tell, func(d *driver) {
			d.press(c.keys)
			d.expectCommands(c.want...)
		})
	}
}

func TestAnOldTestIsReleasedBesideItsFailureAndItsNewText(t *testing.T) {
	drive(t, awaitingRelease, func(d *driver) {
		d.press("j")
		d.expect("TestNoHeader was refused")
		d.expect(`expectHeader(t, "Retry-After")`)
		s := awaitingRelease(t).then(run.Event{Command: &run.Command{Kind: run.Approve, Subject: "TestNoHeader"}})
		d.update(s)
		d.expect("✓ released TestNoHeader")
		d.expect("TestUnlimited was refused")
		d.expect("breaks 1 old test.")
		if len(s.State.Frozen.Updated) != 1 || s.then(run.Event{Command: &run.Command{Kind: run.Approve, Subject: "TestUnlimited"}}).State.Stop != nil {
			t.Errorf("updated %v, and stopped for %v", s.State.Frozen.Updated, s.State.Stop)
		}
	})
}

func TestRowsShowTheWorkOnThem(t *testing.T) {
	mark := func(id string, phase run.Phase, nth int) run.Event {
		return run.Event{Marks: []run.Mark{{Criterion: id, Phase: phase, Nth: nth, Of: 8}}}
	}
	drive(t, func(t testing.TB) *story {
		return begun(t, limiterContract()).working(run.Action{Stage: run.StageChecks}).then(mark("AC-001", run.Writing, 4)).then(mark("AC-002", run.Writing, 5))
	}, func(d *driver) {
		d.expect("10 requests    its test is written")
		d.expect("writing its test, 5 of 8")
		s := planned(t).working(run.Action{Stage: run.StageImplement, Round: 1}).then(mark("AC-002", run.Green, 0))
		d.update(s)
		d.expect("AC-001 · red ")
		d.expect("AC-002 · green ")
	})
}

func TestAFollowUpOnAMergedRunStartsANewOne(t *testing.T) {
	drive(t, func(t testing.TB) *story { return passed(t).stop(run.Merged, "Merged.") }, func(d *driver) {
		d.press("+ more enter")
		if want := (run.Request{Text: "more", After: "rate-limiter-1", Watched: true, ShowPlan: true}); !slices.Equal(d.backend.requests, []run.Request{want}) {
			t.Errorf("started %+v", d.backend.requests)
		}
	})
}
