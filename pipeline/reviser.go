package pipeline

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/models"
	"assay/pipeline/run"
	"assay/specs"
	"assay/specs/source"
	"assay/worktree"
)

// reviser gives a run its first contract and each later one. It returns events, and records none.
type reviser struct {
	compiler
	repo    *worktree.Repo
	journal record
	calls   *models.Recorder
}

// revision keeps a contract's normalised text with the run. The person edits
// their own file only while it says all that the contract does.
func (r reviser) revision(contract specs.Contract, spec run.Spec, ownFile bool) (run.Event, error) {
	contract = r.blockMissingTools(contract)
	path, err := r.journal.Save("SPEC.md", []byte(contract.Markdown()))
	spec.Copy, spec.Edit = path, path
	if ownFile {
		spec.Edit = spec.Path
	}
	event := run.Event{Revision: &run.Revision{Spec: spec, Contract: contract}}
	for _, criterion := range contract.Criteria {
		if criterion.Blocked != "" {
			event.Decisions = append(event.Decisions, evidence.Decision{Kind: evidence.Block, Subject: criterion.ID, Why: criterion.Blocked})
		}
	}
	return event, err
}

// noteInstalledTools revises the contract if a program that blocked a criterion
// has been installed since. Otherwise it gives nil.
func (r reviser) noteInstalledTools() *run.Revision {
	revision := r.journal.State().Revision
	before := revision.Contract.Criteria
	revision.Contract = r.blockMissingTools(revision.Contract)
	if slices.EqualFunc(before, revision.Contract.Criteria, func(was, now specs.Criterion) bool { return was.Blocked == "" || was.Blocked == now.Blocked }) {
		return nil
	}
	return &revision
}

// reread compiles the spec's file again, keeping the IDs that the run has given.
func (r reviser) reread(path string, analyst func() (agents.Seat, error)) (specs.Contract, source.Found, error) {
	state := r.journal.State()
	if _, err := os.Stat(path); err != nil {
		return specs.Contract{}, source.Found{}, InputError{fmt.Errorf("read the spec again: %w", err)}
	}
	found, err := r.resolve(run.Request{Spec: path})
	if err != nil || digest(found.Text) == state.Spec.Digest && path == state.Spec.Path {
		return state.Contract, found, err
	}
	contract, err := r.compile(found.Document, analyst)
	return contract.KeepIDs(state.Contract, state.Retired), found, err
}

func (r reviser) recompile() (run.Event, error) {
	state := r.journal.State()
	spec := state.Spec
	path, err := r.editedSpec()
	if err != nil {
		return run.Event{}, err
	}
	contract, found, err := r.reread(path, r.analyst)
	if err != nil {
		return run.Event{}, err
	}
	if path == spec.Path {
		spec.Digest = digest(found.Text)
	}
	event, err := r.revision(contract, spec, spec.Edit == spec.Path)
	if contract.Hash != state.Contract.Hash {
		event.Decisions = append(event.Decisions, evidence.Decision{Kind: evidence.EditSpec, Subject: contract.Hash, Why: fmt.Sprintf("it replaces %.12s", state.Contract.Hash), ByPerson: true})
	}
	return event, err
}

// editedSpec is the file to compile again. A run that keeps its own copy still
// takes a change to the original, unless that would drop a change made since.
func (r reviser) editedSpec() (string, error) {
	state := r.journal.State()
	spec := state.Spec
	if spec.Path == "" || spec.Path == spec.Edit {
		return spec.Edit, nil
	}
	original, originalErr := r.resolve(run.Request{Spec: spec.Path})
	copied, _, copyErr := r.reread(spec.Edit, nil)
	onlyOriginalChanged := originalErr == nil && digest(original.Text) != spec.Digest && copyErr == nil && copied.Hash == state.Contract.Hash
	switch {
	case !onlyOriginalChanged:
		return spec.Edit, nil
	case slices.ContainsFunc(state.Decisions, func(d evidence.Decision) bool { return d.Kind == evidence.Amend || d.Kind == evidence.EditSpec }):
		return "", InputError{fmt.Errorf("cannot take in %s: the run's spec has been revised since. Make the change in %s", spec.Path, spec.Edit)}
	}
	return spec.Path, nil
}

// checkPin fails closed when a run that needs approval has a spec that has moved or cannot be read.
func (r reviser) checkPin(kind run.CommandKind) error {
	state := r.journal.State()
	if !state.Gated {
		return nil
	}
	for _, path := range slices.Compact([]string{state.Spec.Path, state.Spec.Edit}) {
		if path == "" {
			continue
		}
		contract, _, err := r.reread(path, nil)
		if err == nil && contract.Hash != state.Contract.Hash {
			err = errors.New("it has changed since the plan was made")
		}
		if err != nil {
			return InputError{fmt.Errorf("cannot %s: approval pins %s: %w. Put it back, or take the new text with `assay amend %s --spec`", kind, path, err, state.ID)}
		}
	}
	return nil
}

// amend classes a follow-up. Any doubt, a model's failure included, makes it a scope change.
func (r reviser) amend(request string) (run.Event, error) {
	state := r.journal.State()
	if strings.TrimSpace(request) == "" {
		return run.Event{}, InputError{errors.New("cannot amend: say what should change")}
	}
	if state.Best != nil && state.Plan != nil && r.isTweak(request) {
		return run.Event{}, nil
	}
	if err := r.ctx.Err(); err != nil {
		return run.Event{}, err
	}
	return r.revision(state.Contract.Amend(request, lang.Known{}).KeepIDs(state.Contract, state.Retired), state.Spec, false)
}

func (r reviser) isTweak(request string) bool {
	team, err := agents.Load(os.DirFS(r.repo.Dir()))
	seat, seatErr := r.analyst()
	if err != nil || seatErr != nil {
		return false
	}
	scopeChange, err := team.Classify(r.ctx, seat, r.journal.State().Contract, request)
	return err == nil && !scopeChange
}

// assignID ends the spec stage: it gives the run its contract, and from that its ID and branch.
func (r reviser) assignID(number string, contract specs.Contract, from string, spec run.Spec, ownFile bool) (run.Event, error) {
	origin := r.journal.State().Origin
	origin.ID = number + "-" + contract.Slug()
	if origin.WritesCode() {
		origin.Branch = r.freeBranch("assay/" + origin.ID)
	}
	event, err := r.revision(contract, spec, ownFile)
	event.Started, event.Ended = &origin, &run.Ending{Note: english.Plural(len(contract.Criteria), "criterion", "criteria") + " from " + from}
	return event, err
}

func (r reviser) analyst() (agents.Seat, error) { return r.calls.Seat(r.ctx, agents.Analyst) }

// freeBranch never names a branch that is there already, such as one from another clone.
func (r reviser) freeBranch(name string) string {
	for n, free := 2, name; ; n, free = n+1, fmt.Sprintf("%s-%d", name, n) {
		if _, err := r.repo.Resolve(r.ctx, "refs/heads/"+free); err != nil {
			return free
		}
	}
}

// draftContract does the spec stage of a run that has only its prose so far.
func (r reviser) draftContract() (run.Event, error) {
	state := r.journal.State()
	text, err := os.ReadFile(state.Spec.Copy)
	if err != nil {
		return run.Event{}, err
	}
	contract, err := r.compile(specs.Document{Name: state.Contract.Title, Text: string(text)}, r.analyst)
	if err != nil {
		return run.Event{}, err
	}
	return r.assignID(state.ID, contract, state.Contract.Title, state.Spec, false)
}
