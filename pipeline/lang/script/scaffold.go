package script

import (
	"fmt"

	"assay/pipeline/lang/toolchain"
)

const nodeManifest = `{
  "name": %q,
  "version": "0.1.0",
  "type": "module",
  "directories": {
    "test": "test"
  },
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

func (l Script) Scaffold(name string) []toolchain.NewFile {
	ignoreModules := toolchain.NewFile{Path: ".gitignore", Text: "node_modules/\n"}
	readme := toolchain.Readme(name, "npm install", "npm test")
	if !l.typed() {
		return []toolchain.NewFile{ignoreModules, readme, {Path: "package.json", Text: fmt.Sprintf(nodeManifest, name, "node --test", "")}}
	}
	const script = "node --import tsx --test $(find . -name node_modules -prune -o -name '*.test.ts' -print)"
	return []toolchain.NewFile{
		ignoreModules,
		readme,
		{Path: "package.json", Text: fmt.Sprintf(nodeManifest, name, script, typescriptTools)},
		{Path: "tsconfig.json", Text: typescriptConfig},
	}
}
