package cli_test

import "testing"

func BenchmarkStart(b *testing.B) {
	m := newMachine(b, nil)
	for _, flag := range []string{"--version", "--help"} {
		b.Run(flag, func(b *testing.B) {
			for b.Loop() {
				m.assay(0, flag)
			}
		})
	}
}
