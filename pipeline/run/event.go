// Package run is a run's state as a fold over its events, and the rules for
// what happens next and what a person may do. It is pure.
package run

import (
	"time"

	"assay/pipeline/evidence"
	"assay/specs"
)

// Version is the format of the events that this release writes.
const Version = 2

// Event is one line of a journal. Everything that it carries takes effect
// together, so a stage's result and its end are never recorded apart.
type Event struct {
	Version int       `json:"v"`
	At      time.Time `json:"at"`

	Started *Origin `json:"started,omitempty"`
	// Began opens a stage, and Ended closes it.
	Began *StageRun `json:"began,omitempty"`
	Ended *Ending   `json:"ended,omitempty"`
	Call  *Call     `json:"call,omitempty"`
	// Log is recorded when a command starts, and again when it is Done.
	Log   *Log   `json:"log,omitempty"`
	Marks []Mark `json:"marks,omitempty"`
	Heard *Heard `json:"heard,omitempty"`

	Revision  *Revision           `json:"revision,omitempty"`
	Place     *Place              `json:"place,omitempty"`
	Baseline  *evidence.Baseline  `json:"baseline,omitempty"`
	Plan      *specs.Plan         `json:"plan,omitempty"`
	Frozen    *Frozen             `json:"frozen,omitempty"`
	Round     *Round              `json:"round,omitempty"`
	Rebased   *Rebased            `json:"rebased,omitempty"`
	Attempt   *Attempt            `json:"attempt,omitempty"`
	Trial     *evidence.Trial     `json:"trial,omitempty"`
	Review    *Review             `json:"review,omitempty"`
	Delivery  *Delivery           `json:"delivery,omitempty"`
	Command   *Command            `json:"command,omitempty"`
	Decisions []evidence.Decision `json:"decisions,omitempty"`
	Stop      *Stop               `json:"stop,omitempty"`

	// Restart is a commit with the files that the run started from, where a new project begins again in another language.
	Restart string `json:"restart,omitempty"`

	// TestEdits are what a person's Attempt does to the tester's tests. Unlike a Command, they end no merge.
	TestEdits []Command `json:"test_edits,omitempty"`
}

// Origin is what is fixed when a run starts.
type Origin struct {
	ID string `json:"id"`
	// Verify is the commit that `assay verify` judges. It is empty in a run that writes code.
	Verify string `json:"verify,omitempty"`
	Subdir string `json:"subdir,omitempty"`
	Branch string `json:"branch"`
	// Target is the branch that the run merges into, and Start the commit that it left from.
	Target string `json:"target"`
	Start  string `json:"start"`
	Model  string `json:"model"`
	Seed   int    `json:"seed"`
	// Language is the person's choice for an empty repository. One that the spec comes to name outranks it.
	Language string `json:"language,omitempty"`
	// Gated asks for approval before any code; Yes approves deletions in advance.
	Gated bool `json:"gated,omitempty"`
	Yes   bool `json:"yes,omitempty"`
	// ShowPlan asks for approval of the first plan, before any test.
	ShowPlan bool `json:"show_plan,omitempty"`
	// Replay is true when the replies come from a recording.
	Replay bool `json:"replay,omitempty"`
	// Notices are things that the person should know, such as uncommitted work left out.
	Notices []string `json:"notices,omitempty"`
}

// Spec says where a run's spec lives.
type Spec struct {
	// Path is the person's own file, if there is one, and Digest is of its text.
	Path   string `json:"path,omitempty"`
	Digest string `json:"digest"`
	// Hash is that of the contract that was last made from Path.
	Hash string `json:"hash,omitempty"`
	// Copy is the normalised SPEC.md. Edit is the file to change: Path or Copy.
	Copy string `json:"copy"`
	Edit string `json:"edit"`
}

// Revision is the first contract of a run, or a later one.
type Revision struct {
	Spec     Spec           `json:"spec"`
	Contract specs.Contract `json:"contract"`
}

// Sandbox is how commands are confined.
type Sandbox struct {
	Level    string   `json:"level"`
	Confined []string `json:"confined,omitempty"`
	Open     []string `json:"open,omitempty"`
}

// Place is where a run's commands run.
type Place struct {
	Worktree string  `json:"worktree"`
	Sandbox  Sandbox `json:"sandbox"`
	// Notes say what the worktree lacks, such as an empty submodule.
	Notes []string `json:"notes,omitempty"`
}

// Stage is a part of a run.
type Stage string

// The stages.
const (
	StageSpec      Stage = "spec"
	StageBaseline  Stage = "baseline"
	StagePlan      Stage = "plan"
	StageChecks    Stage = "checks"
	StageImplement Stage = "implement"
	StageTest      Stage = "test"
	StageReview    Stage = "review"
	StageDocument  Stage = "document"
	StageReconcile Stage = "reconcile"
	StageRebase    Stage = "rebase"
	StageMerge     Stage = "merge"
)

// Action is one stage to do. Step indexes the plan and Round counts from 1;
// Round is 0 for a stage that belongs to no step.
type Action struct {
	Stage Stage `json:"stage"`
	Step  int   `json:"step,omitempty"`
	Round int   `json:"round,omitempty"`
}

// Ending is how a stage ended.
type Ending struct {
	Failed bool   `json:"failed,omitempty"`
	Note   string `json:"note,omitempty"`
	// Fallback says why code did the role's work, or why it was not done.
	Fallback string `json:"fallback,omitempty"`
}

// Usage is what model calls cost.
type Usage struct {
	Calls        int `json:"calls"`
	PromptTokens int `json:"prompt_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// StageRun is one stage as it ran. With no Ending it is running, or was interrupted.
type StageRun struct {
	Action
	At     time.Time     `json:"-"`
	Took   time.Duration `json:"-"`
	Usage  Usage         `json:"-"`
	Ending *Ending       `json:"-"`
}

// Call is a finished model call. Its prompt and reply are files beside the journal.
type Call struct {
	// Key is the same when an interrupted stage makes the same call again.
	Key          string        `json:"key"`
	Role         string        `json:"role"`
	Model        string        `json:"model"`
	Prompt       string        `json:"prompt"`
	Reply        string        `json:"reply"`
	Digest       string        `json:"digest"`
	PromptTokens int           `json:"prompt_tokens"`
	OutputTokens int           `json:"output_tokens"`
	Took         time.Duration `json:"took"`
}

// Log is the exact output of one command or, with a Role, the transcript of that role's work in a stage. It is the file at Path.
type Log struct {
	Action
	Path    string `json:"path"`
	Command string `json:"command"`
	Role    string `json:"role,omitempty"`
	// Label says what the command ran on: the base, a candidate, a wrong stub.
	Label    string `json:"label,omitempty"`
	Done     bool   `json:"done,omitempty"`
	ExitCode int    `json:"exit_code,omitempty"`
}

// TestFile is an existing test file as the tester updated it.
type TestFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Tests names those of Text that take the place of the base's.
	Tests []string `json:"tests"`
}

// Frozen is the whole set of checks.
type Frozen struct {
	Checks  []evidence.Check `json:"checks"`
	Updated []TestFile       `json:"updated,omitempty"`
	// Formatted holds what the project's formatter made of each test of examples, by the digest of its text.
	Formatted map[string]string `json:"formatted,omitempty"`
	// Replaced lists a judged commit's files of examples, which are made afresh.
	Replaced []string `json:"replaced,omitempty"`
}

// Round is a finished round of candidates for a step.
type Round struct {
	Step       int `json:"step"`
	Candidates int `json:"candidates"`
	// Problem says why no candidate was usable.
	Problem string `json:"problem,omitempty"`
	// GaveUp is the implementer's own reason, if it declined to go on.
	GaveUp string `json:"gave_up,omitempty"`
	// Outdated lists the old tests that the implementer saw fail, and left, as the spec contradicts them.
	Outdated []string `json:"outdated,omitempty"`
	// Lacked is what the implementer needed and was not given, such as code that it asked for. The model is then not blamed.
	Lacked string `json:"lacked,omitempty"`
	// Answers holds, by check ID, what each independent candidate made of a
	// test of the tester's that it failed.
	Answers map[string][]string `json:"answers,omitempty"`
}

// Author is who made an attempt.
type Author string

// The authors. ByAssay is the same code, to be measured again.
const (
	ByImplementer Author = "implementer"
	ByDocumenter  Author = "documenter"
	ByPerson      Author = "person"
	ByAssay       Author = "assay"
)

// Attempt is a commit to be judged. Trial is nil until it has been.
type Attempt struct {
	Action
	Commit string          `json:"commit"`
	By     Author          `json:"by"`
	Trial  *evidence.Trial `json:"-"`
}

// Review is the reviewer's opinions on one step.
type Review struct {
	Step     int                `json:"step"`
	Opinions []evidence.Opinion `json:"opinions"`
}

// Rebased says that the run's work now stands on the target's newer commit.
type Rebased struct {
	Onto      string   `json:"onto"`
	Conflicts []string `json:"conflicts,omitempty"`
}

// Delivery is the commit at the tip of the run's branch.
type Delivery struct {
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
}

// StopKind is why a run is not going on.
type StopKind string

// The kinds of stop. Broken is a fault of the environment.
const (
	Finished      StopKind = "finished"
	NeedsApproval StopKind = "needs approval"
	NeedsRelease  StopKind = "needs tests released"
	HandedOver    StopKind = "handed over"
	Broken        StopKind = "broken"
	Interrupted   StopKind = "interrupted"
	Merged        StopKind = "merged"
	Discarded     StopKind = "discarded"
)

// Stop ends a stretch of work.
type Stop struct {
	Kind    StopKind `json:"kind"`
	Message string   `json:"message,omitempty"`
	// Tests are the old tests that wait to be released.
	Tests []string `json:"tests,omitempty"`
	// Drafts are what the tester would make of them.
	Drafts []TestFile `json:"drafts,omitempty"`
}

// Waiting reports whether only a person can move the run on.
func (s Stop) Waiting() bool {
	return s.Kind == NeedsApproval || s.Kind == NeedsRelease || s.Kind == HandedOver
}
