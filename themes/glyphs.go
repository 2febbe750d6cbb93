package themes

// Glyphs are the marks of a screen. Each is one cell wide.
type Glyphs struct {
	Pass, Fail, Blocked, Partial, Skipped, Pending, Attention string
	Cursor, Ellipsis, Separator                               string
	// Rule and FocusRule head a pane, and Divider parts two that are side by side.
	Rule, FocusRule, Divider string
	Full, Empty              string
	Spinner                  []string
}

func glyphs(ascii bool) Glyphs {
	if ascii {
		return Glyphs{
			Pass: "+", Fail: "x", Blocked: "#", Partial: "~", Skipped: "-", Pending: ".", Attention: "!",
			Cursor: ">", Ellipsis: "~", Separator: "|",
			Rule: "-", FocusRule: "=", Divider: "|", Full: "#", Empty: ".",
			Spinner: []string{"|", "/", "-", `\`},
		}
	}
	return Glyphs{
		Pass: "✓", Fail: "✗", Blocked: "■", Partial: "◐", Skipped: "-", Pending: "·", Attention: "!",
		Cursor: "❯", Ellipsis: "…", Separator: "·",
		Rule: "─", FocusRule: "━", Divider: "│", Full: "▰", Empty: "▱",
		Spinner: []string{"◴", "◷", "◶", "◵"},
	}
}
