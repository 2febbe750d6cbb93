package trial

import (
	"assay/pipeline/config"
	"assay/pipeline/lang"
	"assay/worktree"
	"assay/worktree/proc"
)

// ProjectOf lays the configured commands over the detected ones.
func ProjectOf(settings config.Config, tree *worktree.Tree, hints lang.Hints) lang.Project {
	hints.Installed = proc.Installed
	project := lang.Detect(tree, tree.Paths(), hints)
	if settings.Setup != "" {
		project.Setup, project.Build = settings.Setup, ""
	}
	if len(settings.Gates) > 0 {
		project.Gates, project.Limits = settings.Gates, nil
	}
	return project
}
