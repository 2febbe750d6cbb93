package agents

import (
	"fmt"
	"path"
	"slices"

	"assay/pipeline/lang"
)

// access is a kind of thing that a role may read or write.
type access string

const (
	// always marks what no grant withholds, such as the contract.
	always        access = ""
	theDocument   access = "document"
	theMap        access = "map"
	theCode       access = "code"
	theSignatures access = "signatures"
	theTests      access = "tests"
	theDiff       access = "diff"
	theDocs       access = "docs"
	theGuidance   access = "guidance"
)

// grant is the front matter of a role file.
type grant struct {
	Reads  []access `yaml:"reads"`
	Writes []access `yaml:"writes"`
	// Never lists folders, paths and patterns that the role may not write.
	Never []string `yaml:"never"`
}

func (g grant) reads(a access) bool { return a == always || slices.Contains(g.Reads, a) }

func (g grant) writes(file string) bool {
	kind := theCode
	switch {
	case lang.IsTest(file):
		kind = theTests
	case lang.IsDoc(file):
		kind = theDocs
	}
	barred := slices.ContainsFunc(g.Never, func(pattern string) bool { return lang.Covers(pattern, file) })
	return slices.Contains(g.Writes, kind) && !barred
}

// narrow applies an override. A list that the override leaves out stays as it is.
func (g grant) narrow(to grant) (grant, error) {
	var err error
	if g.Reads, err = subset("reads", g.Reads, to.Reads); err != nil {
		return grant{}, err
	}
	if g.Writes, err = subset("writes", g.Writes, to.Writes); err != nil {
		return grant{}, err
	}
	for _, pattern := range to.Never {
		if _, err := path.Match(pattern, ""); err != nil {
			return grant{}, fmt.Errorf("never: %q is not a valid pattern; correct it", pattern)
		}
	}
	g.Never = slices.Concat(g.Never, to.Never)
	return g, nil
}

func subset(key string, held, asked []access) ([]access, error) {
	if asked == nil {
		return held, nil
	}
	for _, a := range asked {
		if !slices.Contains(held, a) {
			return nil, fmt.Errorf("%s: %q would widen the grant; keep to %v", key, a, held)
		}
	}
	return asked, nil
}
