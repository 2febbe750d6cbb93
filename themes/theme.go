// Package themes names colours and glyphs by their role, and makes foreign text
// safe to show. It draws nothing and never queries the terminal.
package themes

import (
	"image/color"

	"charm.land/lipgloss/v2"
)

// Theme is a style for each role. Colour never carries a meaning alone, so
// every screen must still read with all of them empty.
type Theme struct {
	Glyphs Glyphs
	// Colors are those of the styles, for libraries that take no style.
	Colors Palette

	Good, Bad, Warn lipgloss.Style
	// Accent marks focus, keys and work under way, and Model what a model wrote.
	Accent, Model lipgloss.Style
	Muted, Strong lipgloss.Style
	// Selection is the background of the selected row. It is nil until On says
	// what the terminal's own background is.
	Selection color.Color

	scheme scheme
}

// Palette gives each role "#rrggbb", a terminal colour from "0" to "255", or
// "" for the terminal's foreground.
type Palette struct {
	Good      string `toml:"good"`
	Bad       string `toml:"bad"`
	Warn      string `toml:"warn"`
	Accent    string `toml:"accent"`
	Model     string `toml:"model"`
	Muted     string `toml:"muted"`
	Selection string `toml:"selection"`
}

// scheme is also the shape of a theme file.
type scheme struct {
	Dark  Palette `toml:"dark"`
	Light Palette `toml:"light"`
}

// On returns the theme for a terminal whose background is known to be dark or light.
func (t Theme) On(dark bool) Theme {
	palette := t.scheme.Light
	if dark {
		palette = t.scheme.Dark
	}
	t = t.painted(palette)
	if palette.Selection != "" {
		t.Selection = lipgloss.Color(palette.Selection)
	}
	return t
}

func (t Theme) painted(p Palette) Theme {
	return Theme{
		Glyphs: t.Glyphs, Colors: p, scheme: t.scheme,
		Good: ink(p.Good), Bad: ink(p.Bad), Warn: ink(p.Warn),
		Accent: ink(p.Accent), Model: ink(p.Model),
		Muted:  ink(p.Muted).Faint(p.Muted == ""),
		Strong: lipgloss.NewStyle().Bold(true),
	}
}

func ink(name string) lipgloss.Style {
	if name == "" {
		return lipgloss.NewStyle()
	}
	return lipgloss.NewStyle().Foreground(lipgloss.Color(name))
}
