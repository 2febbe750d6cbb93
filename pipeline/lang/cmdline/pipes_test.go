package cmdline

import (
	"os/exec"
	"testing"
)

func TestACommandThatFailsBeforeAPipeFailsTheLine(t *testing.T) {
	for line, passes := range map[string]bool{
		"echo a | grep -q a":                                         true,
		"echo a | grep -q b":                                         false,
		"false | cat":                                                false,
		"echo a | false | cat":                                       false,
		"false | cat | cat && true":                                  false,
		"set -e; false | cat":                                        false,
		"! false | grep -q error":                                    false,
		`test "$(false | wc -l)" -eq 0`:                              false,
		"(echo ok; sleep 0.1; echo more; exit 1) | grep -q ok":       false,
		"echo a | grep b | head -1":                                  false,
		"cat <<END | grep -q a\na\nEND":                              true,
		"(echo ok; sleep 0.1; echo more) | grep -q ok":               true,
		"yes | head -1":                                              true,
		"yes | cat | grep -q y":                                      true,
		"(trap '' PIPE; while echo y; do :; done; exit 1) | head -1": true,
		"{ false || true; } | cat":                                   true,
		"! echo a | grep b | grep c":                                 true,
		`test "$(echo a | grep b | wc -l)" -eq 0`:                    true,
		"sh -c 'false | cat'":                                        false,
		`timeout 60 sh -ec "echo 'a' | false | cat"`:                 false,
		`sh -c 'echo "$1" | grep -qx "a b"' sh 'a b'`:                true,
		"sh -c 'yes | head -1' | grep -q y":                          true,
		"! sh -c 'false | cat'":                                      false,
		`test "$(echo sh -c 'a | b')" = 'sh -c a | b'`:               true,
		"false | cat & wait":                                         true,
		"echo '|' | grep -qx '|' # false | cat":                      true,
	} {
		strict := StrictPipes(line)
		if output, err := exec.Command("/bin/sh", "-c", strict).CombinedOutput(); (err == nil) != passes {
			t.Errorf("%s: got %v, %s\nas %s", line, err, output, strict)
		}
	}
}
