package agents

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"assay/agents/locate"
	"assay/specs"
)

const (
	deferred   = "deferred"
	foundation = "foundation"
)

// planReply has steps or, for a plan of one step, only its places.
type planReply struct {
	Kind   specs.Kind  `json:"kind"`
	Places []int       `json:"places"`
	Tests  []string    `json:"tests"`
	Steps  []stepReply `json:"steps"`
	// Criteria holds a step's number, deferred or foundation for an ID. The default is the last step.
	Criteria map[string]json.RawMessage `json:"criteria"`
}

type stepReply struct {
	Title      string            `json:"title"`
	Places     []int             `json:"places"`
	Files      []string          `json:"files"`
	Delete     []string          `json:"delete"`
	Signatures []specs.Signature `json:"signatures"`
}

func (r planReply) plan(c specs.Contract, offered []locate.Place) (specs.Plan, error) {
	if len(r.Steps) == 0 {
		r.Steps = []stepReply{{Title: c.Title, Places: r.Places, Files: c.Files}}
	}
	plan := specs.Plan{Tests: distinct(each(r.Tests, cleanPath)), Steps: each(r.Steps, func(s stepReply) specs.Step { return s.step(offered) })}
	if slices.Contains([]specs.Kind{specs.Fix, specs.Feature, specs.Refactor}, r.Kind) {
		plan.Kind = r.Kind
	}
	if len(plan.Steps) == 1 && plan.Steps[0].Title != c.Title {
		plan.Subject = plan.Steps[0].Title
	}
	var problems []error
	for _, k := range buildable(c) {
		account := cmp.Or(strings.Trim(string(r.Criteria[k.ID]), `"`), strconv.Itoa(len(plan.Steps)))
		switch number, _ := strconv.Atoi(account); {
		case account == deferred:
			plan.Deferred = append(plan.Deferred, k.ID)
		case account == foundation:
			plan.Foundation = append(plan.Foundation, k.ID)
		case number >= 1:
			step := &plan.Steps[min(number, len(plan.Steps))-1]
			step.Criteria = append(step.Criteria, k.ID)
		default:
			problems = append(problems, fmt.Errorf(`"criteria" must give %s a step number from 1 to %d`, k.ID, len(plan.Steps)))
		}
	}
	plan.Steps = settleSteps(plan.Steps)
	return plan, errors.Join(problems...)
}

// step is in the form that code uses.
func (s stepReply) step(offered []locate.Place) specs.Step {
	step := specs.Step{Title: oneLine(s.Title), Files: each(s.Files, cleanPath), Delete: distinct(each(s.Delete, cleanPath))}
	for _, number := range s.Places {
		if number >= 1 && number <= len(offered) {
			addPlaces(&step, offered[number-1:number])
		}
	}
	for _, signature := range s.Signatures {
		name := strings.NewReplacer("(", "", ")", "", "*", "").Replace(strings.TrimSpace(signature.Name))
		if name != "" {
			step.Signatures = append(step.Signatures, specs.Signature{File: cleanPath(signature.File), Name: name, Text: strings.TrimSpace(signature.Text)})
		}
	}
	step.Files = slices.DeleteFunc(distinct(step.Files), func(file string) bool { return slices.Contains(step.Delete, file) })
	return step
}

func cleanPath(file string) string {
	if file = strings.TrimSpace(file); file == "" {
		return ""
	}
	return path.Clean(file)
}

// settleSteps numbers the steps and ties each to a criterion. Groundwork takes
// the criteria of the step that it prepares, and closing steps with none join
// the one before.
func settleSteps(steps []specs.Step) []specs.Step {
	for last := len(steps) - 1; last > 0 && len(steps[last].Criteria) == 0; last-- {
		into, from := &steps[last-1], steps[last]
		into.Title += "; " + from.Title
		into.Files = distinct(slices.Concat(into.Files, from.Files))
		into.Delete = distinct(slices.Concat(into.Delete, from.Delete))
		into.Places = slices.Concat(into.Places, from.Places)
		into.Signatures = slices.Concat(into.Signatures, from.Signatures)
		steps = steps[:last]
	}
	for i := len(steps) - 1; i >= 0; i-- {
		steps[i].ID = fmt.Sprintf("S%d", i+1)
		steps[i].Title = cmp.Or(steps[i].Title, "Change "+strings.Join(steps[i].Files, ", "))
		if len(steps[i].Criteria) == 0 && i+1 < len(steps) {
			steps[i].Criteria = slices.Clone(steps[i+1].Criteria)
		}
	}
	return steps
}
