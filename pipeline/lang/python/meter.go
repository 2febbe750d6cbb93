package python

import (
	"io/fs"
	"strings"

	"assay/pipeline/lang/testrun"
)

func (Python) Meter(_ fs.FS, _ string, files []string) testrun.Meter {
	return testrun.Meter{Env: []string{"ASSAY_COVER_PYTHON=" + strings.Join(files, "\n")}}
}
