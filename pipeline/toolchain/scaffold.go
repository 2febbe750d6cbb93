package toolchain

import (
	"cmp"
	"fmt"
	"strings"

	"assay/worktree/patch"
)

const nodeManifest = `{
  "name": %q,
  "version": "0.1.0",
  "type": "module",
  "scripts": {
    "test": %q
  }%s
}
`

const typescriptTools = `,
  "devDependencies": {
    "@types/node": "^22.0.0",
    "tsx": "^4.0.0",
    "typescript": "^5.7.0"
  }`

const typescriptConfig = `{
  "compilerOptions": {
    "target": "es2022",
    "module": "nodenext",
    "types": ["node"],
    "strict": true,
    "skipLibCheck": true,
    "noEmit": true
  }
}
`

// Scaffold is the least that an empty repository needs before code in the
// language can be tested. It is empty for a language that is not known.
func Scaffold(language, name string) []patch.File {
	name = cmp.Or(strings.ToLower(strings.Join(wordsOf(name), "-")), "app")
	ignoreModules := patch.File{Path: ".gitignore", Text: "node_modules/\n"}
	switch language {
	case golang:
		// The domain keeps a name such as "sort" apart from the standard library.
		return []patch.File{{Path: "go.mod", Text: "module example.com/" + name + "\n\ngo 1.22\n"}}
	case python:
		return []patch.File{
			{Path: ".gitignore", Text: "__pycache__/\n.pytest_cache/\n.venv/\n"},
			{Path: "pyproject.toml", Text: fmt.Sprintf("[project]\nname = %q\nversion = \"0.1.0\"\n", name)},
		}
	case javascript:
		return []patch.File{ignoreModules, {Path: "package.json", Text: fmt.Sprintf(nodeManifest, name, "node --test", "")}}
	case typescript:
		const script = "node --import tsx --test $(find . -name node_modules -prune -o -name '*.test.ts' -print)"
		return []patch.File{
			ignoreModules,
			{Path: "package.json", Text: fmt.Sprintf(nodeManifest, name, script, typescriptTools)},
			{Path: "tsconfig.json", Text: typescriptConfig},
		}
	default:
		return nil
	}
}
