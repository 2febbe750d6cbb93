package script

import "testing"

func TestRunnerKeepsWhatLoadsTests(t *testing.T) {
	for script, want := range map[string]string{
		"eslint . && c8 mocha -r ts-node/register --reporter dot 'test/**'": "mocha -r ts-node/register",
		"TZ=UTC jest --coverage --config=unit.js":                           "TZ=UTC jest --config=unit.js",
		"node --import tsx --test src/*.test.ts":                            "node --import tsx --test",
		"node --experimental-vm-modules node_modules/jest/bin/jest.js":      "node --experimental-vm-modules node_modules/jest/bin/jest.js",
	} {
		if _, got := (packageJSON{Scripts: map[string]string{"test": script}}).runner(); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}
