package journal

import (
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// upgraded gives an event of format 1 what that format left to be worked out: the kinds of the tester's checks, and of those that cannot run.
func upgraded(event run.Event) run.Event {
	// Its recheck, like the fixing of a spec, measured nothing again unless something had changed.
	if event.Version == 1 && event.Command != nil && event.Command.Kind == run.Recheck {
		event.Command.Kind = run.FixSpec
	}
	if event.Version > 1 || event.Frozen == nil {
		return event
	}
	for i := range event.Frozen.Checks {
		switch check := &event.Frozen.Checks[i]; {
		case strings.HasPrefix(check.Unusable, "the tester gave no usable test"):
			check.Kind = evidence.Unwritten
		case check.Unusable != "":
			check.Kind = evidence.Unusable
		case check.Source != "" && check.Command != "":
			check.Kind = evidence.Named
		case check.Source != "":
			check.Kind = evidence.Written
		}
	}
	return event
}
