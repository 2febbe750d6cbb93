package python

import (
	"io/fs"
	"regexp"
	"strings"

	"assay/pipeline/lang/toolchain"
)

var (
	// setupList matches a list of plain strings in setup.py that holds what the code or its tests need.
	setupList = regexp.MustCompile(`(?i)(?:\b(?:install_requires|tests_require)\s*=|["'](?:tests?|testing)["']\s*:)\s*\[((?:\s*(?:"[^"\n]*"|'[^'\n]*'|#.*|,))*)\s*\]`)
	listEntry = regexp.MustCompile(`#.*|"([^"]*)"|'([^']*)'`)
	// setupSection and setupValue match the same in setup.cfg and tox.ini, whose values go on over indented lines.
	setupSection = regexp.MustCompile(`(?m)^\[(?:options|options\.extras_require|testenv)\].*(?:\n(?:[^\[\n].*)?)*`)
	setupValue   = regexp.MustCompile(`(?m)^(?:install_requires|tests_require|tests?|testing|deps) *=(.*(?:\n[ \t]+.*)*)`)
	packageName  = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*\s*($|[\[<>=!~;(]|@ *(git\+|https:))`)
	setupName    = regexp.MustCompile(`(?m)^name *= *([\w.-]+)$|\bname *= *["']([\w.-]+)["'],`)
)

func setuptoolsName(tree fs.FS) string {
	if match := setupName.FindStringSubmatch(readAll(tree, "setup.cfg", "setup.py")); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// setuptoolsPackages lists the packages that setup.py, setup.cfg and tox.ini name in so many words. It runs none.
func setuptoolsPackages(tree fs.FS) []string {
	var entries []string
	for _, list := range setupList.FindAllStringSubmatch(toolchain.ReadText(tree, "setup.py"), -1) {
		for _, entry := range listEntry.FindAllStringSubmatch(list[1], -1) {
			entries = append(entries, entry[1]+entry[2])
		}
	}
	for _, section := range setupSection.FindAllString(readAll(tree, "setup.cfg", "tox.ini"), -1) {
		for _, value := range setupValue.FindAllStringSubmatch(section, -1) {
			entries = append(entries, strings.Split(value[1], "\n")...)
		}
	}
	var packages []string
	for _, entry := range entries {
		entry, _, _ = strings.Cut(entry, "#")
		if entry = strings.TrimSpace(entry); packageName.MatchString(entry) && !strings.ContainsAny(entry, "{:") {
			packages = append(packages, entry)
		}
	}
	return packages
}
