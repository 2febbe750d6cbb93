package pipeline

import (
	"testing"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

func TestABaselineIsReusedForAnyOfItsGates(t *testing.T) {
	service := greeter(t, true, nil)
	gate := func(command string) evidence.Gate { return evidence.Gate{Kind: evidence.Build, Command: command} }
	one, two, other := gate("sh -n old.sh"), gate("test -f old.sh"), gate("test -f words.md")
	for _, c := range []struct {
		gates  []evidence.Gate
		reused bool
	}{{[]evidence.Gate{one, two}, false}, {[]evidence.Gate{two}, true}, {[]evidence.Gate{one, two}, true}, {[]evidence.Gate{one, other}, false}} {
		service.Config.Gates = c.gates
		id, err := service.Start(run.Request{Text: greeting})
		if base := settled(t, service, id, err).Baseline; base.Reused != c.reused || len(base.Gates) != len(c.gates) {
			t.Errorf("%+v: got %+v", c, base)
		}
	}
}
