package toolchain

import (
	"bufio"
	"encoding/json"
	"maps"
	"os"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/evidence"
)

// event is one line that a Python or Node hook wrote. A runner writes "begin"
// and "end" around its "start", "test", "broken" and "crash" events.
type event struct {
	Kind string `json:"event"`
	evidence.Test
}

func readEvents(file string) tally {
	var results tally
	events, err := os.Open(file)
	if err != nil {
		return results
	}
	defer events.Close()
	open, running := 0, map[string]evidence.Test{}
	lines := bufio.NewScanner(events)
	for lines.Scan() {
		var e event
		if json.Unmarshal(lines.Bytes(), &e) != nil {
			results.crashed = true
			continue
		}
		results.ran, e.Message = true, ansi.Strip(e.Message)
		switch e.Kind {
		case "begin":
			open++
		case "end":
			open--
		case "crash":
			results.crashed = true
		case "broken":
			results.addBroken(e.Suite, e.Message)
		case "start":
			running[e.Key()] = evidence.Test{Suite: e.Suite, Name: e.Name, Outcome: evidence.Unfinished}
		case "test":
			delete(running, e.Key())
			results.add(e.Test)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(running)) {
		results.add(running[key])
	}
	results.crashed = results.crashed || open > 0 || lines.Err() != nil
	return results
}
