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
