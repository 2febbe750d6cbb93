package ui

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// failingWith is a finished run in which AC-003's check came out that way.
func failingWith(result evidence.Result, gaveUp string) func(testing.TB) *story {
	return func(t testing.TB) *story {
		s := planned(t).round(1, false).stop(run.Finished, "")
		result.Ran = s.State.Best.Trial.Checks["TestRetryAfter"].Ran
		s.State.Best.Trial.Checks["TestRetryAfter"], s.State.GaveUp = result, gaveUp
		return s
	}
}

func lackingTool(t testing.TB) *story {
	s := passed(t)
	s.State.Contract.Criteria[0].Command = "absent --check"
	s.State.Contract = s.State.Contract.BlockMissingTools(func(string) bool { return false })
	return s
}

func (d *driver) footer() string { return d.screen()[strings.LastIndex(d.screen(), "\n"):] }

func TestTheScreenSaysWhatHappenedAndOffersTheKeysThatMendIt(t *testing.T) {
	wrong := evidence.Result{Outcome: evidence.Failed, Tests: []evidence.Test{{Outcome: evidence.Failed, Message: "\n  limit_test.go:88: got 0, want 2\nmore"}}}
	for _, c := range []struct {
		tell                    func(testing.TB) *story
		says, offers, withholds string
	}{
		{failingWith(wrong, ""), "AC-003 is failing: got 0, want 2.", "r retry  R hint", "fix spec"},
		{failingWith(wrong, "the clock is private"), "The implementer gave up: the clock is private. Press R", "R hint  s fix spec", "r retry"},
		{failingWith(evidence.Result{Outcome: evidence.NoTool}, ""), "a program that is missing", "v check again  t shell", "retry"},
		{failingWith(evidence.Result{Outcome: evidence.NoTests}, ""), "its check matched no test", "s fix spec", "escalate"},
		{lackingTool, "is not installed; install it or change the check. Press v", "v check again  s fix spec", "retry"},
		{flagged, "stops a PASS: a TODO", "r retry  R hint  W waive", "fix spec"},
		{passed, "Press m", "m merge  + follow-up", "retry"},
	} {
		drive(t, c.tell, func(d *driver) {
			d.resize(200, 24)
			d.expect(c.says)
			if footer := strings.TrimSpace(d.footer()); !strings.HasPrefix(footer, c.offers) || strings.Contains(footer, c.withholds) {
				t.Errorf("%s: the footer is %q", c.says, footer)
			}
		})
	}
}

func TestAPassedRunShowsNoRedMark(t *testing.T) {
	drive(t, func(t testing.TB) *story {
		s := passed(t)
		s.log(run.Action{Stage: run.StageTest}, failingOutput, true, 1)
		s.State.Logs[len(s.State.Logs)-1].Label = "wrong stub"
		return s
	}, func(d *driver) {
		d.resize(160, 45)
		for _, keys := range []string{"", "j j j enter", "] ]"} {
			if d.press(keys); strings.Contains(d.app.View().Content, "\x1b[31m") {
				t.Errorf("after %q:\n%s", keys, d.screen())
			}
		}
		d.expect("on wrong code · fails, as it should")
	})
}

func TestMarkdownInACriterionIsRendered(t *testing.T) {
	for text, want := range map[string]string{
		"**Never** call `a*b*c` or _this_, see [the docs](http://example.com)": "Never call a*b*c or this, see the docs",
		`"_" or "_" in __init__ is a*b*c`:                                      `"_" or "_" in __init__ is a*b*c`,
		"# of snake_case_names in <dir> & 2 * 3 &#27;":                         "# of snake_case_names in <dir> & 2 * 3 &#27;",
		"``a`b`` \\*x\\* `\\.` xs[0] ` open":                                   "a`b *x* \\. xs[0] ` open",
	} {
		if got := ansi.Strip(look{}.inline(text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheDiffLeadsFromACriterionToItsCodeAndItsTest(t *testing.T) {
	drive(t, partial, func(d *driver) {
		d.backend.diff += "diff --git a/handler.go b/handler.go\n@@ -1 +1 @@\n+one\n@@ -9 +9,2 @@\n+two\n+w.WriteHeader(429)\n" +
			"diff --git a/limit_test.go b/limit_test.go\n@@ -0,0 +1,2 @@\n+func TestOverLimit() {}\n+func TestRetryAfter() {}\n"
		d.press("k d")
		d.expect("limit_test.go  +2 -0      tests 4 criteria")
		for _, step := range [][3]string{
			{"n", "WriteHeader(429)", "AC-002 · change 1 of 3"}, {"n", "@@ -8,4", "change 2 of 3"}, {"t", "TestOverLimit", "AC-002 · its test"},
			{"c", "@@ -8,4", "AC-003 · change 1 of 3"}, {"N", "TestRetryAfter", "AC-003 · its test"},
		} {
			if d.press(step[0]); !strings.Contains(strings.Split(d.screen(), "\n")[2], step[1]) {
				t.Errorf("%s does not lead to %s:\n%s", step[0], step[1], d.screen())
			}
			d.expect(step[2])
		}
	})
}

func TestTranscriptsCanBeRereadRoleByRole(t *testing.T) {
	drive(t, func(t testing.TB) *story {
		s := planned(t).talk(run.Action{Stage: run.StagePlan}, "planner", "| two steps\n").round(1, false)
		return s.talk(run.Action{Stage: run.StageReview}, "reviewer", "| not met\n").stop(run.Finished, "")
	}, func(d *driver) {
		for _, step := range [][2]string{{"5", "│ not met"}, {"5", "│ two steps"}, {"]", "│ not met"}, {"esc", "FAIL: TestRetryAfter"}} {
			d.press(step[0])
			d.expect(step[1])
		}
	})
}

func TestAWishStartsFromTheHomeScreen(t *testing.T) {
	for keys, languages := range map[string][]string{"w paginate enter": nil, "w paginate enter L L enter": {"Go", "Python"}} {
		drive(t, nil, func(d *driver) {
			d.backend.languages = languages
			d.press(keys)
			want := run.Request{Text: "paginate", Watched: true, ShowPlan: true}
			if languages != nil {
				want.Language = "Python"
			}
			if !slices.Equal(d.backend.requests, []run.Request{want}) {
				t.Errorf("started %+v", d.backend.requests)
			}
		})
	}
}

func TestTheDiffMarksAddedLinesThatNoTestRan(t *testing.T) {
	drive(t, func(t testing.TB) *story {
		s := passed(t)
		s.State.Best.Trial.Coverage = evidence.Coverage{{File: "limit.go", Ran: []int{10, 14}, Unrun: []int{11, 12}}}
		return s
	}, func(d *driver) {
		d.expect("No test ran 2 added lines")
		d.press("d")
		d.expect("! 2 lines that no test ran")
		d.press("u")
		d.expect("━\n   10 + ")
		d.expect("\n!  11 + ")
		d.expect("\n   14 + ")
	})
}
