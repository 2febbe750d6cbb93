package run

import (
	"slices"
	"time"
)

// Activity is what a run has done, whatever came of it.
type Activity struct {
	// Turn counts finished stages and commands.
	Turn   int
	Stages []StageRun
	Calls  []Call
	Logs   []Log
	// GaveUp is the implementer's reason, if it declined to go on in the latest round.
	GaveUp string
	Marks  []Mark
}

// track takes an event in. One that is inStage counts towards the open stage.
func (a *Activity) track(e Event, inStage bool) {
	if e.Began != nil {
		a.Stages = append(slices.Clip(a.Stages), StageRun{Action: e.Began.Action, At: e.At})
	}
	if last := len(a.Stages) - 1; last >= 0 && a.Stages[last].Ending == nil && inStage {
		a.Stages = slices.Clone(a.Stages)
		stage := &a.Stages[last]
		stage.Took, stage.Ending = e.At.Sub(stage.At), e.Ended
		if e.Call != nil {
			stage.Usage = stage.Usage.plus(*e.Call)
		}
	}
	a.mark(e)
	if e.Round != nil {
		a.GaveUp = e.Round.GaveUp
	}
	if e.Ended != nil {
		a.Turn++
	}
	if e.Call != nil {
		a.Calls = append(slices.Clip(a.Calls), *e.Call)
	}
	if e.Log != nil {
		others := slices.DeleteFunc(slices.Clone(a.Logs), func(l Log) bool { return l.Path == e.Log.Path })
		a.Logs = append(others, *e.Log)
	}
}

// Usage adds up every model call.
func (a Activity) Usage() Usage {
	var total Usage
	for _, call := range a.Calls {
		total = total.plus(call)
	}
	return total
}

func (u Usage) plus(call Call) Usage {
	return Usage{u.Calls + 1, u.PromptTokens + call.PromptTokens, u.OutputTokens + call.OutputTokens}
}

// Worked is the time spent in stages, which leaves out waiting for a person.
func (a Activity) Worked() time.Duration {
	var total time.Duration
	for _, stage := range a.Stages {
		total += stage.Took
	}
	return total
}
