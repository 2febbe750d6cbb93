package agents

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/agents/locate"
	"assay/specs"
)

var (
	changelogName = regexp.MustCompile(`(?i)^(?:change(?:s|log)|history|news|release[-_ ]?notes)(?:\.(?:md|rst|txt|adoc))?$`)
	unreleased    = regexp.MustCompile(`(?i)\bunreleased\b|\bnext release\b|\bin development\b`)
)

func isChangelog(file string) bool { return changelogName.MatchString(path.Base(file)) }

func isReadme(file string) bool { return strings.HasPrefix(strings.ToUpper(path.Base(file)), "README") }

// passagesFor finds the documentation that a change may outdate, and the top of
// the changelog. A fix touches no README, and no changelog that is written only at a release.
func passagesFor(brief Brief, changed change) []locate.Place {
	const mostPassages, changelogLines = 4, 30
	var names []string
	for _, file := range changed.work() {
		names = append(names, changedNames(brief, file)...)
	}
	fix := brief.Plan.Kind == specs.Fix
	passages := slices.DeleteFunc(brief.Index.Docs(distinct(names), wordsOf(brief.Contract), 2*mostPassages), func(p locate.Place) bool {
		return isChangelog(p.File) || fix && isReadme(p.File)
	})
	passages = passages[:min(len(passages), mostPassages)]
	if at := slices.IndexFunc(brief.Paths, func(file string) bool { return isChangelog(file) && !strings.Contains(file, "/") }); at >= 0 {
		top := wholeFile(brief, brief.Paths[at])
		if top.End = min(top.End, changelogLines); !fix || unreleased.MatchString(placeText(brief, top)) {
			passages = append(passages, top)
		}
	}
	return passages
}

// changedNames lists the declarations of a file that hold a line which the change adds.
func changedNames(brief Brief, file fileDiff) []string {
	const telling = 12
	added := slices.DeleteFunc(change{file}.added(), func(line string) bool { return len(strings.TrimSpace(line)) < telling })
	var names []string
	for _, p := range brief.Index.Outline(file.path) {
		if text := placeText(brief, p); slices.ContainsFunc(added, func(line string) bool { return strings.Contains(text, line) }) {
			names = append(names, p.Name)
		}
	}
	return names
}
