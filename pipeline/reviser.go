package pipeline

import (
	"cmp"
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
	"assay/worktree"
)

// reviser gives a run its first contract and each later one. It returns events, and records none.
type reviser struct {
	compiler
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
	if err == nil {
		event.Restart, err = r.restart(contract.Language)
	}
	return event, err
}

// restart gives a commit to start again from, if the run began a project in another
// language. It stands on the work so far, so the branch loses nothing.
func (r reviser) restart(language string) (string, error) {
	state := r.journal.State()
	if language == "" || state.Base() == state.Start {
		return "", nil
	}
	was := state.Contract.Language
	if was == "" {
		book, err := r.rulebook()
		if err != nil {
			return "", err
		}
		was = cmp.Or(state.Language, string(lang.MentionedOrDefault(book.Assume("default-language").Text)))
	}
	if language == was {
		return "", nil
	}
	return r.repo.Commit(r.ctx, worktree.NewCommit{Parent: state.Head, From: state.Start, Message: "Start again in " + lang.TraitsNamed(language).Title})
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

// recompile takes in an edit of the spec or of its documents, keeping the IDs that the run has given.
func (r reviser) recompile() (run.Event, error) {
	state := r.journal.State()
	spec, contract := state.Spec, state.Contract
	path, err := r.editedSpec()
	if err != nil {
		return run.Event{}, err
	}
	if isGone(path) {
		return run.Event{}, InputError{fmt.Errorf("read the spec again: %s is gone. Put it back", path)}
	}
	found, err := r.resolve(run.Request{Spec: path})
	if err != nil {
		return run.Event{}, err
	}
	basis := r.linked(found.Document, spec.Path, contract.Documents)
	if path != spec.Path || digest(found.Text) != spec.Digest || contract.On(basis).Hash != contract.Hash {
		if contract, err = r.compile(found.Document, basis, r.analyst()); err != nil {
			return run.Event{}, err
		}
		contract = contract.KeepIDs(state.Contract, state.Retired)
	}
	for _, notice := range linkNotices(basis) {
		r.say(notice)
	}
	if path == spec.Path {
		spec.Digest, spec.Hash = digest(found.Text), contract.Hash
	} else if changed, _ := r.hasChanged(state, spec.Path); changed {
		original, err := r.resolve(run.Request{Spec: spec.Path})
		if err != nil {
			return run.Event{}, err
		}
		spec.Digest = digest(original.Text)
		r.say(fmt.Sprintf("%s has changed too, but the run goes by %s. Make any change that it lacks there.", original.Name, path))
	}
	return r.edit(contract, spec, spec.Edit == spec.Path)
}

// edit is a revision that a person made.
func (r reviser) edit(contract specs.Contract, spec run.Spec, ownFile bool) (run.Event, error) {
	event, err := r.revision(contract, spec, ownFile)
	if was := r.journal.State().Contract.Hash; contract.Hash != was {
		event.Decisions = append(event.Decisions, evidence.Decision{Kind: evidence.EditSpec, Subject: contract.Hash, Why: fmt.Sprintf("it replaces %.12s", was), ByPerson: true})
	}
	return event, err
}

// editedSpec is the file to compile again. A run that keeps its own copy still takes a change
// to the original, or to the documents that it was drafted from, unless that would drop a change made since.
func (r reviser) editedSpec() (string, error) {
	state := r.journal.State()
	spec := state.Spec
	if state.Contract.Hash == "" {
		return "", InputError{fmt.Errorf("cannot edit the spec: its criteria are not drafted yet. Run `assay resume %s` first", state.ID)}
	}
	if spec.Path == "" || spec.Path == spec.Edit || isGone(spec.Path) {
		return spec.Edit, nil
	}
	original, _ := r.hasChanged(state, spec.Path)
	copied, _ := r.hasChanged(state, spec.Edit)
	revised := spec.Hash != state.Contract.Hash && slices.ContainsFunc(state.Decisions, func(d evidence.Decision) bool { return d.Kind == evidence.Amend || d.Kind == evidence.EditSpec })
	switch {
	case copied, revised && !original:
		return spec.Edit, nil
	case revised:
		return "", InputError{fmt.Errorf("cannot take in %s: the run's spec has been revised since. Make the change in %s", spec.Path, spec.Edit)}
	}
	return spec.Path, nil
}

// reword edits or drops one criterion.
func (r reviser) reword(command run.Command) (run.Event, error) {
	state := r.journal.State()
	if command.Kind == run.DropCriterion {
		command.Text = ""
	}
	contract := state.Contract.Reworded(command.Subject, command.Text, lang.Known{})
	if _, kept := contract.Criterion(command.Subject); command.Subject == "" || !kept && command.Kind == run.EditCriterion {
		return run.Event{}, InputError{fmt.Errorf("cannot %s: name the criterion, and for an edit give its new wording", command.Kind)}
	}
	if err := r.keepsEdits(); err != nil {
		return run.Event{}, err
	}
	return r.edit(contract, state.Spec, false)
}

// keepsEdits refuses a revision that would pass over, or overwrite, a person's edit of the spec.
func (r reviser) keepsEdits() error {
	if err := r.checkUnedited(r.journal.State()); err != nil {
		return InputError{err}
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
	if err := r.keepsEdits(); err != nil {
		return run.Event{}, err
	}
	return r.revision(state.Contract.Amend(request, lang.Known{}).KeepIDs(state.Contract, state.Retired), state.Spec, false)
}

func (r reviser) isTweak(request string) bool {
	team, err := agents.Load(os.DirFS(r.repo.Dir()))
	seat, seatErr := r.analyst().seat()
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
	spec.Hash = contract.Hash
	event, err := r.revision(contract, spec, ownFile)
	event.Started, event.Ended = &origin, &run.Ending{Note: english.Plural(len(contract.Criteria), "criterion", "criteria") + " from " + from}
	return event, err
}

func (r reviser) analyst() *analyst {
	return &analyst{seat: func() (agents.Seat, error) { return r.calls.Seat(r.ctx, agents.Analyst) }, commit: r.journal.State().Start}
}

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
	contract, err := r.compile(specs.Document{Name: state.Contract.Title, Text: string(text)}, state.Contract, r.analyst())
	if err != nil {
		return run.Event{}, err
	}
	return r.assignID(state.ID, contract, state.Contract.Title, state.Spec, false)
}
