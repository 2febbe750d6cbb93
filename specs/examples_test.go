package specs

import "testing"

func TestCalledName(t *testing.T) {
	for code, want := range map[string]string{
		`Parse("1").Equal(nil)`:      "Parse",
		`Money{}.Digits()`:           "Money.Digits",
		`(&Money{n: 1}).Digits()`:    "Money.Digits",
		`(*Money)(nil).Is(nil)`:      "Money.Is",
		`Money::parse("1").unwrap()`: "Money.parse",
		`text::read::<u8>("1")`:      "text.read",
		`Ring("abc")[-4]`:            "Ring",
		`load("a")["key"]`:           "load",
		`list(pairs((), n=2))`:       "pairs",
		`len("abc")`:                 "len",
		`bool(valid("a"))`:           "valid",
		`list(pairs(items))`:         "",
		`Money{}`:                    "",
	} {
		if got := calledName(code); got != want {
			t.Errorf("calledName(%s) = %q, want %q", code, got, want)
		}
	}
}

func TestAnyKindOfSpaceMayFillACheckbox(t *testing.T) {
	for _, item := range []string{"- [ ] ", "-\u00a0[\u00a0]\u00a0", "- [  ] ", "- [ x] ", "- [x ] "} {
		c := compile(t, "# Half\n\n## Acceptance criteria\n"+item+"`half(8)` returns `4`\n")
		same(t, item, checked(c), []string{"half(8)=4"})
	}
}
