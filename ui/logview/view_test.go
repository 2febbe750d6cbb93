package logview

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func logOf(t testing.TB, text string) *View {
	t.Helper()
	view := New(filepath.Join(t.TempDir(), "log"))
	grow(t, view, text)
	return view
}

func grow(t testing.TB, view *View, text string) {
	t.Helper()
	file, err := os.OpenFile(view.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		t.Fatal(err)
	}
}

func show(t testing.TB, view *View, width, height int, moves ...Move) Page {
	t.Helper()
	page, err := view.Show(width, height, moves...)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func numbered(lines int) string {
	var out strings.Builder
	for i := range lines {
		fmt.Fprintf(&out, "line %d\n", i+1)
	}
	return out.String()
}

func expect(t *testing.T, page Page, rows ...string) {
	t.Helper()
	if got, want := ansi.Strip(strings.Join(page.Rows, "\n")), strings.Join(rows, "\n"); got != want {
		t.Errorf("got rows\n%s\nwant\n%s", got, want)
	}
}

func TestFollowsUntilScrolled(t *testing.T) {
	view := logOf(t, numbered(5))
	expect(t, show(t, view, 20, 2), "line 4", "line 5")
	grow(t, view, "si")
	expect(t, show(t, view, 20, 2), "line 5", "si")
	show(t, view, 20, 2, Scroll(-2))
	grow(t, view, "x\nseven\n")
	page := show(t, view, 20, 2)
	expect(t, page, "line 3", "line 4")
	if page.First != 3 || page.Last != 4 || page.Lines != 7 || page.Following {
		t.Errorf("%+v", page)
	}
	show(t, view, 20, 2, Scroll(50))
	grow(t, view, "eight\n")
	expect(t, show(t, view, 20, 2), "seven", "eight")
}

func TestOnlyColoursAreObeyed(t *testing.T) {
	view := logOf(t, "\x1b[38;5;8mgrey\n\x1b[2J\x1b]52;c;eA==\a\n1%\r2%\r\n\xff\x1b[8mhid\na\tb\n")
	want := []string{"\x1b[38;5;8mgrey\x1b[m", `\x1b[2J\x1b]52;c;eA==\x07`, `1%\r2%`, `\xff\x1b[8mhid`, "a       b"}
	if got := show(t, view, 40, 9).Rows; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrapAndPan(t *testing.T) {
	view := logOf(t, "\x1b[31m0123456789\n")
	page := show(t, view, 6, 3)
	expect(t, page, "012345", "6789")
	if !strings.HasPrefix(page.Rows[1], "\x1b[31m") {
		t.Errorf("the colour ends at the wrap: %q", page.Rows)
	}
	expect(t, show(t, view, 6, 3, ToggleWrap, Pan(3)), "345678")
}

func TestSearchGoesRoundTheFile(t *testing.T) {
	view := logOf(t, "a Needle\n"+numbered(20000)+"b needle\n"+numbered(20000))
	expect(t, show(t, view, 20, 1, Search("NEEDLE")), "a Needle")
	expect(t, show(t, view, 20, 1, Again(1)), "b needle")
	expect(t, show(t, view, 20, 1, Again(-1)), "a Needle")
	expect(t, show(t, view, 20, 1, Again(-1)), "b needle")
	if !show(t, view, 20, 1, Search("thread")).Missed {
		t.Error("found what is not there")
	}
}

func TestFailuresAreCountedAcrossWrites(t *testing.T) {
	view := logOf(t, "ok\n    --- FA")
	show(t, view, 40, 1)
	grow(t, view, "IL: TestA\nok\n\x1b[31mnot ok 2\nend\n")
	expect(t, show(t, view, 40, 1, NextFailure), "    --- FAIL: TestA")
	if page := show(t, view, 40, 1, NextFailure); page.Failure != 2 || page.Failures != 2 {
		t.Errorf("%+v", page)
	}
}

func TestNodeFailuresAreCountedOnce(t *testing.T) {
	const run = "✖ one (1ms)\n✔ fine (1ms)\n✖ two (1ms)\nℹ fail 2\n\n\x1b[31m✖ failing tests:\x1b[39m\n\n" +
		"test at a.test.js:2:1\n✖ one (1ms)\n  Error: x\n\ntest at a.test.js:4:1\n✖ two (1ms)\n  Error: y\n"
	view := logOf(t, run)
	if page := show(t, view, 40, 1); page.Failures != 2 {
		t.Errorf("one run has %d failures, want 2", page.Failures)
	}
	grow(t, view, run)
	if page := show(t, view, 40, 1); page.Failures != 4 {
		t.Errorf("two runs have %d failures, want 4", page.Failures)
	}
}

func TestMissingAndTruncatedFiles(t *testing.T) {
	view := New(filepath.Join(t.TempDir(), "log"))
	expect(t, show(t, view, 20, 2))
	grow(t, view, numbered(50))
	show(t, view, 20, 2, Scroll(-5))
	if err := os.WriteFile(view.path, []byte("new\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, show(t, view, 20, 2), "new")
}

func TestScrollingEitherWayLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		var text strings.Builder
		for range 6 {
			text.WriteString(strings.Repeat([]string{"x", "日本", "é", "🙂a"}[random.IntN(4)], random.IntN(1500)) + "\n")
		}
		view := logOf(t, text.String())
		all := show(t, view, 300, 10000).Rows
		if strings.Join(all, "") != strings.ReplaceAll(text.String(), "\n", "") {
			t.Fatal("the rows are not the text")
		}
		forward := show(t, view, 300, 1, Start).Rows
		for range len(all) - 1 {
			forward = append(forward, show(t, view, 300, 1, Scroll(1)).Rows...)
		}
		if !slices.Equal(forward, all) {
			t.Fatal("scrolling down gives other rows than reading up from the end")
		}
	}
}

func TestATenMegabyteLine(t *testing.T) {
	view := logOf(t, strings.Repeat("字", 10<<20/3)+"end")
	page := show(t, view, 41, 5)
	if len(page.Rows) != 5 || page.Lines != 1 || !strings.HasSuffix(strings.Join(page.Rows, ""), "end") {
		t.Errorf("%+v", page)
	}
}

func FuzzRowsFit(f *testing.F) {
	f.Add("\x1b[31m日本\te\u0301\xff\r\x1b[", uint8(7))
	f.Fuzz(func(t *testing.T, text string, extra uint8) {
		width := 40 + int(extra)
		for _, row := range show(t, logOf(t, text), width, 10).Rows {
			if ansi.StringWidth(row) > width || strings.ContainsAny(ansi.Strip(row), "\x1b\r\n\t\a") {
				t.Errorf("row %q", row)
			}
		}
	})
}

func BenchmarkScrollAMillionLines(b *testing.B) {
	view := logOf(b, numbered(1_000_000))
	for b.Loop() {
		show(b, view, 160, 40, Scroll(-1))
	}
}

func TestAHugeLogShowsItsEnd(t *testing.T) {
	view := logOf(t, "")
	if err := os.Truncate(view.path, 1<<30); err != nil {
		t.Fatal(err)
	}
	grow(t, view, "\nend\n")
	page := show(t, view, 40, 1)
	if expect(t, page, "end"); !page.Partial || len(view.data) > mostHeld {
		t.Errorf("%d bytes are held for %+v", len(view.data), page)
	}
}
