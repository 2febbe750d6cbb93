package specs

import "testing"

func TestFunctionsAreThoseThatTheSpecAsksFor(t *testing.T) {
	for goal, want := range map[string][]string{
		"Add ´Core´, which drops ´metadata´.": {"Parse", "Core"},
		"Add a ´Bump´ method.":                {"Parse", "Bump"},
		"It ignores ´strict´.":                {"Parse"},
	} {
		c := compile(t, "# Versions\n\n"+goal+"\n\n"+criteria(`´Parse("1.2.3-a").Core().String()´ returns ´"1.2.3"´`))
		same(t, goal, c.Functions(), want)
	}
}
