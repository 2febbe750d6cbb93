package themes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestVisible(t *testing.T) {
	for text, want := range map[string]string{
		"plain\n\t日本 é \ufffd": "plain\n\t日本 é \ufffd",
		"\x1b]0;title\a":       `\x1b]0;title\x07`,
		"10%\r20%\x7f":         `10%\r20%\x7f`,
		"a\u202eb\u2066":       `a\u202eb\u2066`,
		"\u009b2J":             `\u009b2J`,
		"\xff\xe6\x97":         `\xff\xe6\x97`,
	} {
		if got := Visible(text); got != want {
			t.Errorf("Visible(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzVisible(f *testing.F) {
	f.Add("\x1b[2J\xff\u202e")
	f.Fuzz(func(t *testing.T, text string) {
		got := Visible(text)
		if !utf8.ValidString(got) || strings.ContainsAny(got, "\x00\a\b\r\x1b\u009b\u202e") || Visible(got) != got {
			t.Errorf("Visible(%q) = %q", text, got)
		}
	})
}

func themeFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "theme.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFileOverridesOnlyWhatItSets(t *testing.T) {
	t.Setenv("NO_COLOR", "")
	theme, err := Load(themeFile(t, "[light]\ngood = \"#005500\"\n"), false)
	if err != nil {
		t.Fatal(err)
	}
	if light, dark := theme.On(false).Colors, theme.On(true).Colors; light.Good != "#005500" || light.Bad != "1" || dark.Good != "2" {
		t.Errorf("light %+v, dark %+v", light, dark)
	}
	if theme.Selection != nil {
		t.Error("a background was chosen before the terminal's was known")
	}
}

func TestBadThemesSayWhatToWrite(t *testing.T) {
	for name, want := range map[string]string{
		"solarised": "colorblind",
		themeFile(t, "[dark]\ngood = \"leaf\"\n"): "#rrggbb",
		themeFile(t, "[dark]\ngood = \"256\"\n"):  "#rrggbb",
		themeFile(t, "[dark]\ngod = \"2\"\n"):     "set good",
	} {
		if _, err := Load(name, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Load(%q): %v, want %q in it", name, err, want)
		}
	}
}

func TestNoColorEmptiesEveryTheme(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	for _, name := range Names() {
		theme, err := Load(name, false)
		if got := theme.On(true).Bad.Render("x"); err != nil || got != "x" {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}
