package config

import (
	_ "embed"

	"assay/worktree/patch"
)

var (
	//go:embed starter/spec.md
	starterSpec string
	//go:embed starter/config.toml
	starterConfig string
)

// Starter gives the files of `assay init`: a spec that runs as it stands, and a
// configuration in which every setting is a comment.
func Starter() []patch.File {
	return []patch.File{{Path: "specs/example.md", Text: starterSpec}, {Path: ProjectFile, Text: starterConfig}}
}
