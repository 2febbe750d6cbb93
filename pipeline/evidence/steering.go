package evidence

// The decisions by which a person steers a run. Neither bears on a verdict.
const (
	EditPlan DecisionKind = "edit plan"
	Hint     DecisionKind = "hint"
)
