package testrun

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

func ReadEvents(file string) Tally {
	var results Tally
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
			results.Crashed = true
			continue
		}
		results.Ran, e.Message = true, ansi.Strip(e.Message)
		switch e.Kind {
		case "begin":
			open++
		case "end":
			open--
		case "crash":
			results.Crashed = true
		case "broken":
			results.AddBroken(e.Suite, e.Message)
		case "start":
			running[e.Key()] = evidence.Test{Suite: e.Suite, Name: e.Name, Outcome: evidence.Unfinished}
		case "test":
			delete(running, e.Key())
			results.Add(e.Test)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(running)) {
		results.Add(running[key])
	}
	results.Crashed = results.Crashed || open > 0 || lines.Err() != nil
	return results
}
