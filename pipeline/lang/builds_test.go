package lang

import (
	"testing"
	"testing/fstest"
)

func TestPerlTestsAreAGate(t *testing.T) {
	t.Setenv("PATH", "")
	module := files{"Makefile.PL": "", "lib/N.pm": "", "t/two.t": ""}
	for want, content := range map[string]files{
		"prove -lr t": module,
		"make test":   module.and(files{"Makefile": "test:\n\tprove\n"}),
	} {
		if p := content.detect("prove make", "lib/N.pm"); len(p.Gates) != 1 || p.Gates[0].Command != want || !p.HasTests(p.Gates[0]) {
			t.Errorf("got %v, want %s", p.Gates, want)
		}
	}
}

func TestACommandNamesATestInC(t *testing.T) {
	base := fstest.MapFS{"Makefile": {Data: []byte("test_all: test_two\ntest_%: tests/test_%.c\n")}}
	for command, want := range map[string]string{
		"make test_three":                      "tests/test_three.c",
		"cc tests/test_three.c n.c && ./a.out": "tests/test_three.c",
		"test -f tests/test_three.c && make":   "",
		"make test_all":                        "",
		"make install":                         "",
	} {
		if ref, named := OtherTest(command, "n.c", base, []string{"n.c", "tests/test_two.c"}); ref.File != want || named != (want != "") {
			t.Errorf("%s: got %+v, want %q", command, ref, want)
		}
	}
}
