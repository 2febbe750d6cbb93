package specs_test

import (
	"assay/pipeline/lang"
	"assay/specs"
)

func init() { specs.KnownLanguages = lang.Known{} }
