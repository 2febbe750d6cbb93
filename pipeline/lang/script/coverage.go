package script

import (
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

var (
	threshold = regexp.MustCompile(`(?i)check-?coverage["']?\s*[:=]\s*true|--check-coverage|--100|"100":\s*true|thresholds|coverageThreshold`)
	major     = regexp.MustCompile(`\d+`)
)

// coverage is what a project's settings say of measuring its tests, which can double their time.
type coverage struct {
	// off holds the options that stop the runner from measuring it.
	off string
	// isDemanded is set when too little of it fails the tests.
	isDemanded bool
}

func coverageOf(tree fs.FS, manifest packageJSON, framework string) coverage {
	read := func(patterns ...string) string {
		var text strings.Builder
		for _, pattern := range patterns {
			files, _ := fs.Glob(tree, pattern)
			for _, file := range files {
				text.WriteString(toolchain.ReadText(tree, file))
			}
		}
		return text.String()
	}
	settings := read("vite*.config.*", "jest.config.*", ".nycrc*", "nyc.config.*", ".c8rc*", ".taprc")
	c := coverage{isDemanded: threshold.MatchString(settings + read("package.json"))}
	version, _ := strconv.Atoi(major.FindString(manifest.DevDependencies[tap]))
	switch {
	case framework == tap && version >= 18:
		c.off = " --disable-coverage --allow-empty-coverage"
	case framework == tap && version > 0:
		c.off = " --no-coverage"
	case framework == vitest && strings.Contains(settings, "coverage"):
		c.off = " --coverage.enabled=false"
	case framework == jest && strings.Contains(settings+read("package.json"), "collectCoverage"):
		c.off = " --coverage=false"
	}
	return c
}

// spare makes a command of the test script measure no coverage that nothing demands.
func (c coverage) spare(command, framework string) string {
	call, ok := cmdline.Sole(command)
	started, at := call.Program(frameworkOf)
	asks := slices.ContainsFunc(call.Words, func(word string) bool { return word == "--" || strings.Contains(word, "coverage") })
	if !ok || c.isDemanded || started != framework || asks {
		return command
	}
	if wrapper, rest, _ := strings.Cut(command, " "); at == 1 && spell.OneOf(wrapper, "c8", "nyc") {
		command = strings.TrimSpace(rest)
	}
	return command + c.off
}
