package testfile

import (
	"testing"

	"assay/pipeline/lang"
)

func TestANewTestFollowsTheLastOneOnItsSubject(t *testing.T) {
	tests := []lang.Test{{Name: "TestParseEmpty"}, {Name: "TestParse"}, {Name: "TestStack_Push"}, {Name: "TestLast"}}
	for name, want := range map[string]string{"TestParseSigns": "TestParse", "TestPushTwice": "TestStack_Push", "TestPeek": "TestLast"} {
		if got := likest(tests, name).Name; got != want {
			t.Errorf("%s follows %s", name, got)
		}
	}
}
