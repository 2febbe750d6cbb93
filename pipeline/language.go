package pipeline

import (
	"fmt"
	"slices"

	"assay/pipeline/lang"
)

// Languages lists those that a new run may choose from. There are none where the repository already has code.
func (s *Service) Languages() []string {
	if s.repoErr != nil {
		return nil
	}
	head, _, err := s.repo.Head(s.ctx)
	if err == nil && head != "" {
		tree, err := s.repo.Tree(s.ctx, head)
		if err != nil || slices.ContainsFunc(tree.Paths(), func(p string) bool { return lang.IsManifest(p) || lang.LanguageOf(p) != "" }) {
			return nil
		}
	}
	return lang.Names()
}

// chosenLanguage checks a request's language against the repository, and against the one that its spec names.
func chosenLanguage(name, named string, offered func() []string) (string, error) {
	chosen := string(lang.TraitsNamed(name).Name)
	switch {
	case name == "":
	case chosen == "":
		return "", InputError{fmt.Errorf("cannot start a project in %q: choose %s", name, lang.Titles())}
	case len(offered()) == 0:
		return "", InputError{fmt.Errorf("cannot choose %s: this repository already has code, which decides. Start the run without a language", name)}
	case named != "" && named != chosen:
		return "", InputError{fmt.Errorf("cannot choose %s: the spec is written for %s. Change the spec, or start the run without a language", name, named)}
	}
	return chosen, nil
}
