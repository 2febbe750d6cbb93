// Command assay turns a written spec into verified code on a local model.
package main

import (
	"os"

	"assay/ui/cli"
)

func main() { os.Exit(cli.Main()) }
