package ui

import (
	"fmt"
	"strings"

	"charm.land/glamour/v2"
	glamouransi "charm.land/glamour/v2/ansi"
	"charm.land/glamour/v2/styles"

	"assay/themes"
)

// markdown lays out a document with Glamour, in the theme's colours.
func markdown(text string) layout {
	return func(l look, width int) (document, error) {
		renderer, err := glamour.NewTermRenderer(
			glamour.WithStyles(l.markdownStyle()),
			glamour.WithWordWrap(min(width, 120)),
		)
		if err != nil {
			return document{}, fmt.Errorf("lay out Markdown: %w", err)
		}
		out, err := renderer.Render(themes.Visible(text))
		if err != nil {
			return document{}, fmt.Errorf("lay out Markdown: %w", err)
		}
		// Glamour decodes character references, which can spell control bytes.
		out = strings.ReplaceAll(themes.KeepColors(withoutLinks(out)), "\t", "    ")
		return document{rows: wrap(strings.Trim(out, "\n"), width)}, nil
	}
}

// withoutLinks takes out terminal hyperlinks, whose targets a reader cannot see.
func withoutLinks(text string) string {
	var out strings.Builder
	for found := true; found; {
		var before string
		before, text, found = strings.Cut(text, "\x1b]8;")
		out.WriteString(before)
		_, text, _ = strings.Cut(text, "\a")
	}
	return out.String()
}

func (l look) markdownStyle() glamouransi.StyleConfig {
	ink := func(color string, bold bool) glamouransi.StylePrimitive {
		if color == "" {
			return glamouransi.StylePrimitive{Bold: &bold}
		}
		return glamouransi.StylePrimitive{Color: &color, Bold: &bold}
	}
	style := styles.ASCIIStyleConfig
	style.Document.Margin = new(uint(1))
	style.Heading.StylePrimitive = ink(l.Colors.Accent, true)
	style.Heading.BlockSuffix = "\n"
	style.H1.Prefix, style.H2.Prefix, style.H3.Prefix = "", "", ""
	style.Strong = ink("", true)
	style.Emph = glamouransi.StylePrimitive{Italic: new(true)}
	if l.Colors.Warn != "" {
		style.Code.StylePrimitive = ink(l.Colors.Warn, false)
	}
	style.Item.BlockPrefix = "- "
	style.ImageText.Format = "Image: {{.text}}"
	style.Table.CenterSeparator, style.Table.RowSeparator = &l.Glyphs.Rule, &l.Glyphs.Rule
	style.Table.ColumnSeparator = new(" ")
	return style
}
