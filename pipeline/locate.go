package pipeline

import (
	"os"
	"slices"

	"assay/agents/locate"
	"assay/pipeline/run"
	"assay/specs"
)

// Locate ranks the places that a request's text is about, in the checkout as it is on disk.
func (s *Service) Locate(request run.Request, most int) ([]locate.Place, error) {
	if s.repoErr != nil {
		return nil, InputError{s.repoErr}
	}
	found, err := s.compiler.resolve(request)
	if err != nil {
		return nil, err
	}
	head, _, err := s.repo.Head(s.ctx)
	if err != nil {
		return nil, err
	}
	tree, err := s.repo.Tree(s.ctx, head)
	if err != nil {
		return nil, err
	}
	uncommitted, err := s.repo.Uncommitted(s.ctx)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(s.repo.Dir())
	if err != nil {
		return nil, err
	}
	defer root.Close()
	paths := slices.DeleteFunc(slices.Concat(tree.Paths(), uncommitted), func(file string) bool {
		info, err := root.Lstat(file)
		return err != nil || !info.Mode().IsRegular()
	})
	return locate.New(root.FS(), paths).Rank(locate.Query{Text: specs.Clean(found.Text)}, most), nil
}
