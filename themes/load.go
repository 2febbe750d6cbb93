package themes

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const defaultName = "terminal"

// Each palette lists good, bad, warn, accent, model, muted and selection.
var builtIn = map[string]scheme{
	defaultName: {
		Dark:  Palette{"2", "1", "3", "6", "5", "", "236"},
		Light: Palette{"2", "1", "130", "4", "5", "", "254"},
	},
	"colorblind": {
		Dark:  Palette{"#56b4e9", "#f0883e", "#f0e442", "#c8c8ff", "#cc79a7", "#9a9a9a", "#303030"},
		Light: Palette{"#0060a0", "#b34700", "#6e6400", "#3b3b8f", "#993d73", "#666666", "#e4e4e4"},
	},
	"ember": {
		Dark:  Palette{"#b0c060", "#f2695c", "#f0bc50", "#f09a55", "#d594a8", "#a39585", "#3a322c"},
		Light: Palette{"#56690f", "#ad2318", "#8a5d00", "#a8480a", "#8c4165", "#75685a", "#f0e4d0"},
	},
	"glacier": {
		Dark:  Palette{"#8fd1a8", "#ee8391", "#e9cd8c", "#85bdf0", "#bba2ee", "#8794aa", "#2b3445"},
		Light: Palette{"#1d7044", "#b3293f", "#855f00", "#1c5fa8", "#6a44b8", "#5e6a7e", "#dfe8f4"},
	},
	"mono": {},
}

// Names lists the built-in themes.
func Names() []string { return slices.Sorted(maps.Keys(builtIn)) }

// Load returns a built-in theme, or the one in the TOML file at that path. The
// empty name is the terminal's own palette. NO_COLOR takes the colours out of any theme.
func Load(name string, ascii bool) (Theme, error) {
	if name == "" {
		name = defaultName
	}
	colors, ok := builtIn[name]
	if !ok {
		var err error
		if colors, err = read(name); err != nil {
			return Theme{}, err
		}
	}
	if os.Getenv("NO_COLOR") != "" {
		colors = scheme{}
	}
	return Theme{Glyphs: glyphs(ascii), scheme: colors}.painted(colors.Dark), nil
}

// read starts from the default theme, so a file may set as little as one colour.
func read(path string) (scheme, error) {
	colors := builtIn[defaultName]
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return colors, fmt.Errorf("load theme %q: no such theme or file; choose one of %s", path, strings.Join(Names(), ", "))
	}
	if err != nil {
		return colors, fmt.Errorf("load theme: %w; check the path", err)
	}
	defer file.Close()
	if err := toml.NewDecoder(file).DisallowUnknownFields().Decode(&colors); err != nil {
		return colors, fmt.Errorf("load theme %q: %w; under [dark] and [light], set good, bad, warn, accent, model, muted or selection", path, err)
	}
	valid := regexp.MustCompile(`^(|#[0-9a-fA-F]{6}|1?\d?\d|2[0-4]\d|25[0-5])$`)
	for _, p := range []Palette{colors.Dark, colors.Light} {
		for _, value := range []string{p.Good, p.Bad, p.Warn, p.Accent, p.Model, p.Muted, p.Selection} {
			if !valid.MatchString(value) {
				return colors, fmt.Errorf(`load theme %q: %q is not a colour; write "#rrggbb", or "0" to "255"`, path, value)
			}
		}
	}
	return colors, nil
}
