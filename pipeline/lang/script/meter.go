package script

import (
	"io/fs"
	"strings"

	"assay/pipeline/lang/testrun"
)

func (Script) Meter(_ fs.FS, _ string, files []string) testrun.Meter {
	return testrun.Meter{Env: []string{"ASSAY_COVER_NODE=" + strings.Join(files, "\n")}}
}
