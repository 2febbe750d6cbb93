package checks

import (
	"strings"
	"testing"

	"assay/pipeline/evidence"
)

func TestTheTesterWritesANamedTestInAnyLanguage(t *testing.T) {
	const old, file = "class SumTest {\n  void old() {}\n}\n", "src/test/java/a/SumTest.java"
	one := strings.Replace(old, "}\n}", "}\n  void adds() {}\n}", 1)
	two := strings.Replace(one, "}\n}", "}\n  void carries() {}\n}", 1)
	base := files{"src/main/java/a/Sum.java": "", file: old}
	m := maker(t, base, "src/main/java/a/Sum.java", "Sums", "It adds\n  check: `mvn test -Dtest=SumTest#adds`",
		"It carries\n  check: `gradle test --tests a.SumTest.carries`", "It is as it was\n  check: `mvn test -Dtest=SumTest#old`")
	expectLaid(t, m.with(&fake{replies: []string{one, two}}).frozen(t), base, file, two)

	for _, check := range m.with(&fake{replies: []string{strings.Replace(two, "old", "gone", 1)}}).frozen(t).State.Frozen.Checks {
		if check.Kind != evidence.Command {
			t.Errorf("a reply that lost an old test gave %+v", check)
		}
	}

	base = files{"lib/sum.rb": ""}
	m = maker(t, base, "lib/sum.rb", "Sums", "It adds\n  check: `ruby test/sum_test.rb test/input.txt`")
	expectLaid(t, m.with(&fake{replies: []string{"exit 1\n"}}).frozen(t), base, "test/sum_test.rb", "exit 1\n")
	m = maker(t, base, "lib/Sum.pm", "Sums", "It adds\n  check: `prove -l t/sum.t`")
	expectLaid(t, m.with(&fake{replies: []string{"exit 1\n"}}).frozen(t), base, "t/sum.t", "exit 1\n")
}
