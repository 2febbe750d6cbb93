package testgen

import "testing"

func TestKeyWordsLeaveOutTheFunctionsOwn(t *testing.T) {
	for _, function := range []string{"IsLonger", "isLonger", "is_longer"} {
		if got := KeyWords(function, "longer empty text"); got != "empty text" {
			t.Errorf("%s: got %q", function, got)
		}
	}
}
