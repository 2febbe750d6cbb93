package eval

import "slices"

// Summary adds up one contender's results.
type Summary struct {
	Contender   string  `json:"contender"`
	Trials      int     `json:"trials"`
	Correct     int     `json:"correct"`
	Claimed     int     `json:"claimed"`
	WrongClaims int     `json:"wrong_claims"`
	Seconds     float64 `json:"seconds"`
	Usage       Usage   `json:"usage,omitzero"`
}

// ByContender parts results by contender, in order of appearance.
func ByContender(results []Result) [][]Result {
	var groups [][]Result
	for _, r := range results {
		i := slices.IndexFunc(groups, func(group []Result) bool { return group[0].Contender == r.Contender })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	return groups
}

// Summarize gives a summary for each contender.
func Summarize(results []Result) []Summary {
	var summaries []Summary
	for _, group := range ByContender(results) {
		summaries = append(summaries, summarize(group))
	}
	return summaries
}

func summarize(results []Result) Summary {
	s := Summary{Trials: len(results)}
	for _, r := range results {
		s.Contender = r.Contender
		s.Correct += count(r.Correct)
		s.Claimed += count(r.Claimed)
		s.WrongClaims += count(r.WrongClaim())
		s.Seconds += r.Seconds
		s.Usage.add(r.Usage)
	}
	return s
}

// CorrectAnHour is the rate of correct results over all the time taken.
func (s Summary) CorrectAnHour() float64 {
	if s.Seconds == 0 {
		return 0
	}
	return 3600 * float64(s.Correct) / s.Seconds
}

func (u *Usage) add(more Usage) {
	u.Cost = u.plus(more.Cost)
	for _, stage := range more.Stages {
		i := slices.IndexFunc(u.Stages, func(s StageCost) bool { return s.Stage == stage.Stage })
		if i < 0 {
			u.Stages = append(u.Stages, stage)
			continue
		}
		u.Stages[i].Cost = u.Stages[i].plus(stage.Cost)
	}
}

func (c Cost) plus(d Cost) Cost {
	return Cost{c.Calls + d.Calls, c.PromptTokens + d.PromptTokens, c.OutputTokens + d.OutputTokens, c.Seconds + d.Seconds}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
