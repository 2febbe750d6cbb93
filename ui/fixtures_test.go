package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
)

const (
	failingOutput = "=== RUN   TestBurst\n--- PASS: TestBurst (0.00s)\n=== RUN   TestOverLimit\n--- PASS: TestOverLimit (0.00s)\n" +
		"=== RUN   TestPerKey\n--- PASS: TestPerKey (0.00s)\n=== RUN   TestRetryAfter\n" +
		"    limit_test.go:88: Retry-After = \"0\", want \"2\"\n--- FAIL: TestRetryAfter (0.00s)\nFAIL\nFAIL\texample.com/limit\t0.412s\n"
	passingOutput = "=== RUN   TestRetryAfter\n--- PASS: TestRetryAfter (0.00s)\nPASS\nok  \texample.com/limit\t0.398s\n"
	modelTest     = "package limit\n\nfunc TestPerKey(t *testing.T) {\n\tcheckKeys(t, \"a\", \"b\")\n}\n"
	sampleDiff    = `diff --git a/limit.go b/limit.go
index 1111111..2222222 100644
--- a/limit.go
+++ b/limit.go
@@ -8,4 +8,9 @@ type Limiter struct {
 // Allow reports whether key may make a request.
 func (l *Limiter) Allow(key string) bool {
-	return true
+	if l.used[key] >= 10 {
+		log.Printf("%s is over its limit", key)
+		return false
+	}
+	l.used[key]++
+	return true
 }
diff --git a/README.md b/README.md
new file mode 100644
--- /dev/null
+++ b/README.md
@@ -0,0 +1 @@
+# Rate limiter
`
)

func limiterContract() specs.Contract {
	c := specs.Contract{
		Title: "Rate limiter", Goal: "Keep one client from using up the API.", Hash: "3f9a1c77",
		Exclusions:  []specs.Item{{ID: "EX-001", Text: "Limits shared between servers"}},
		Assumptions: []specs.Assumption{{Rule: "default-language", Text: "The language is Go."}},
	}
	for i, text := range []string{"Allows a burst of 10 requests", "Request 11 gets status `429`", "429 carries Retry-After seconds", "Each API key has its own limit", "Limits survive a restart"} {
		c.Criteria = append(c.Criteria, specs.Criterion{
			ID: fmt.Sprintf("AC-%03d", i+1), Text: text, Priority: specs.Must, Check: specs.CheckExample, Source: specs.Source{File: "limit.md", Line: 12 + i},
		})
	}
	c.Criteria[3].Check, c.Criteria[4].Check, c.Criteria[4].Priority = specs.CheckNone, specs.CheckNone, specs.May
	return c
}

// story builds a run's state from events, as the pipeline would.
type story struct {
	t   testing.TB
	dir string
	now time.Time
	run.Snapshot
}

func (s *story) then(e run.Event) *story {
	e.At = s.now
	s.State = run.Apply(s.State, e)
	return s
}

func (s *story) stage(action run.Action, seconds, tokens int, result run.Event) *story {
	s.then(run.Event{Began: &run.StageRun{Action: action}})
	s.now = s.now.Add(time.Duration(seconds) * time.Second)
	if tokens > 0 {
		s.then(run.Event{Call: &run.Call{PromptTokens: tokens}})
	}
	if result.Ended == nil {
		result.Ended = &run.Ending{}
	}
	return s.then(result)
}

func (s *story) log(action run.Action, text string, done bool, exit int) evidence.Execution {
	log := run.Log{Action: action, Path: filepath.Join(s.dir, fmt.Sprint(len(s.State.Logs))), Command: "go test -v ./...", Done: done, ExitCode: exit}
	if err := os.WriteFile(log.Path, []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
	s.then(run.Event{Log: &log})
	return evidence.Execution{Command: log.Command, ExitCode: exit, Log: log.Path}
}

func (s *story) talk(action run.Action, role, text string) *story {
	log := run.Log{Action: action, Path: s.log(action, text, true, 0).Log, Role: role, Done: true}
	return s.then(run.Event{Log: &log})
}

func begun(t testing.TB, contract specs.Contract) *story {
	s := &story{t: t, dir: t.TempDir(), now: time.Now().Add(-time.Hour)}
	return s.then(run.Event{
		Started:  &run.Origin{ID: "rate-limiter-1", Branch: "assay/rate-limiter-1", Target: "main", Model: "coder:9b"},
		Revision: &run.Revision{Contract: contract, Spec: run.Spec{Edit: filepath.Join(s.dir, "limit.md")}},
	})
}

func planned(t testing.TB) *story {
	s := begun(t, limiterContract())
	s.stage(run.Action{Stage: run.StageBaseline}, 2, 0, run.Event{
		Baseline: &evidence.Baseline{Commit: "base"}, Place: &run.Place{Worktree: s.dir, Sandbox: run.Sandbox{Level: "bubblewrap"}},
	})
	s.stage(run.Action{Stage: run.StagePlan}, 9, 1200, run.Event{
		Plan: &specs.Plan{Deferred: []string{"AC-005"}, Steps: []specs.Step{{
			Title: "Count requests by key", Files: []string{"limit.go", "handler.go"}, Criteria: []string{"AC-001", "AC-002", "AC-003", "AC-004"},
			Signatures: []specs.Signature{{Text: "func (l *Limiter) Allow(key string) bool"}},
		}}},
		Decisions: []evidence.Decision{{Kind: evidence.Defer, Subject: "AC-005", Why: "optional"}},
	})
	var checks []evidence.Check
	for i, name := range []string{"TestBurst", "TestOverLimit", "TestRetryAfter", "TestPerKey"} {
		checks = append(checks, evidence.Check{
			ID: name, Criterion: fmt.Sprintf("AC-%03d", i+1), Kind: evidence.Example, Origin: evidence.FromSpec, File: "limit_test.go", Test: name, Base: &evidence.Result{Outcome: evidence.NoBuild},
		})
	}
	checks[3].Kind, checks[3].Origin, checks[3].Source = evidence.Written, evidence.FromModel, modelTest
	return s.stage(run.Action{Stage: run.StageChecks}, 14, 900, run.Event{Frozen: &run.Frozen{Checks: checks}})
}

func (s *story) round(n int, pass bool, findings ...evidence.Finding) *story {
	action, commit := run.Action{Stage: run.StageImplement, Round: n}, fmt.Sprint("commit", n)
	s.stage(action, 16, 3100, run.Event{Round: &run.Round{}, Attempt: &run.Attempt{Action: action, Commit: commit, By: run.ByImplementer}})
	action.Stage = run.StageTest
	text, exit, outcome := failingOutput, 1, evidence.Failed
	if pass {
		text, exit, outcome = passingOutput, 0, evidence.Passed
	}
	ran := []evidence.Execution{s.log(action, text, true, exit)}
	passed := evidence.Result{Outcome: evidence.Passed, Ran: ran}
	return s.stage(action, 3, 0, run.Event{Ended: &run.Ending{Failed: !pass}, Trial: &evidence.Trial{
		Commit: commit, Tree: commit, SpecHash: s.State.Contract.Hash, Changed: []string{"handler.go", "limit.go"}, Findings: findings,
		Checks: map[string]evidence.Result{"TestBurst": passed, "TestOverLimit": passed, "TestPerKey": passed, "TestRetryAfter": {Outcome: outcome, Ran: ran, Tests: []evidence.Test{{Name: "TestRetryAfter", Outcome: outcome}}}},
		Stubs:  map[string]evidence.Result{"TestPerKey": {Outcome: evidence.Failed}},
	}})
}

func (s *story) stop(kind run.StopKind, message string) *story {
	return s.then(run.Event{Stop: &run.Stop{Kind: kind, Message: message}})
}

func (s *story) working(action run.Action) *story {
	s.now = time.Now().Add(-7 * time.Second)
	s.State.Live = true
	return s.then(run.Event{Began: &run.StageRun{Action: action}})
}

func partial(t testing.TB) *story {
	review := &run.Review{Opinions: []evidence.Opinion{
		{Criterion: "AC-001", Met: true},
		{Criterion: "AC-003", Quote: `h.Set("Retry-After", "0")`, Fix: "Round the wait up to whole seconds."},
	}}
	s := planned(t).round(1, false).round(2, false).round(3, false)
	return s.stage(run.Action{Stage: run.StageReview, Round: 3}, 11, 2000, run.Event{Review: review, Ended: &run.Ending{Failed: true}}).stop(run.Finished, "")
}

func passed(t testing.TB) *story {
	s := planned(t).round(1, false).round(2, true)
	s.stage(run.Action{Stage: run.StageReview, Round: 2}, 11, 2000, run.Event{})
	s.stage(run.Action{Stage: run.StageDocument}, 8, 700, run.Event{Ended: &run.Ending{Fallback: "its text named a function that the change lacks"}})
	return s.stop(run.Finished, "")
}

func flagged(t testing.TB) *story {
	finding := evidence.Finding{Rule: "placeholder", Severity: evidence.Error, File: "limit.go", Line: 31, Message: "a TODO stands in for code"}
	return planned(t).round(1, true, finding).stop(run.Finished, "")
}

func writing(t testing.TB) *story {
	s := planned(t).round(1, false).working(run.Action{Stage: run.StageImplement, Round: 2})
	s.Progress = run.Progress{
		Role: "implementer", Phase: "writing", Tokens: 212, TokensPerSecond: 38, PromptTokens: 2900, Window: 8192, Candidate: 2, Candidates: 4,
		MostTokens: 2048,
	}
	s.talk(run.Action{Stage: run.StageImplement, Round: 2}, "implementer", "== The implementer is shown\n> Make Retry-After whole seconds.\n== It thinks\n~ The wait is cut, not rounded.\n"+
		"== It says\n| func (l *Limiter) wait(key string) int {\n| \treturn int(math.Ceil(")
	return s
}

func checking(t testing.TB) *story {
	action := run.Action{Stage: run.StageTest, Round: 2}
	s := planned(t).round(1, false).working(action)
	s.log(action, "=== RUN   TestBurst\n\x1b[32m--- PASS: TestBurst (0.00s)\x1b[0m\n=== RUN   TestOverLimit\n", false, 0)
	s.State.Replay = true
	return s
}

func awaitingApproval(t testing.TB) *story {
	return planned(t).stop(run.NeedsApproval, "The plan and its checks wait for approval.")
}

func handedOver(t testing.TB) *story {
	return partial(t).stop(run.HandedOver, "No stronger model is installed, so the work is yours.")
}

func manyCriteria(t testing.TB) *story {
	contract := limiterContract()
	for i := len(contract.Criteria); i < 500; i++ {
		contract.Criteria = append(contract.Criteria, specs.Criterion{ID: fmt.Sprintf("AC-%03d", i+1), Text: "Another rule", Priority: specs.Must})
	}
	return begun(t, contract)
}

func someRuns() []run.Summary {
	at := func(minutes int) time.Time { return time.Now().Add(-time.Duration(minutes) * time.Minute) }
	runs := []run.Summary{
		{ID: "csv-export-1", Title: "CSV export", Status: "running", Live: true, Verified: 1, Criteria: 7, Created: at(3), Updated: at(0)},
		{ID: "slugs-1", Title: "Slugs", Status: "merged", Verdict: evidence.Pass, Verified: 4, Criteria: 4, Created: at(4000), Updated: at(4000)},
		{ID: "backoff-1", Title: "Retry with backoff", Status: "finished", Verdict: evidence.Pass, Verified: 3, Criteria: 3, Created: at(200), Updated: at(190)},
		{ID: "rate-limiter-1", Title: "Rate limiter", Status: "finished", Verdict: evidence.Partial, NeedsYou: true, Verified: 3, Criteria: 5, Created: at(20), Updated: at(12)},
		{ID: "drop-v1-1", Title: "Remove the v1 API", Status: "needs approval", NeedsYou: true, Criteria: 2, Created: at(50), Updated: at(48)},
	}
	for i := range runs {
		runs[i].Model, runs[i].Branch = "coder:9b", "assay/"+runs[i].ID
	}
	return runs
}
