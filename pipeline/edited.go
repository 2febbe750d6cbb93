package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/run"
	"assay/specs"
)

// hasChanged reports whether a file of a run's spec no longer says what the contract was made from.
func (c compiler) hasChanged(state run.State, path string) (bool, error) {
	if isGone(path) {
		return false, errors.New("it is gone")
	}
	found, err := c.resolve(run.Request{Spec: path})
	if err != nil || path == state.Spec.Path && digest(found.Text) == state.Spec.Digest {
		return false, err
	}
	basis := specs.Contract{Documents: state.Contract.Documents}
	now, err := c.compile(found.Document, basis, nil)
	if err != nil || now.Hash == state.Contract.Hash || now.Hash == state.Spec.Hash && path == state.Spec.Path {
		return err != nil, nil //nolint:nilerr // Text that cannot be compiled is not what was compiled.
	}
	// The copy is compared with one that is read in the same way, since another release may have written it.
	kept, err := c.compile(specs.Document{Name: found.Name, Text: state.Contract.Markdown()}, basis, nil)
	return err != nil || kept.Hash != now.Hash, nil //nolint:nilerr // As above.
}

func specFiles(state run.State) []string {
	return without(slices.Compact([]string{state.Spec.Path, state.Spec.Edit}), []string{""})
}

// edited names the files of a run's spec, its documents included, that have changed since its contract was made.
func (c compiler) edited(state run.State) (files []string) {
	for _, path := range specFiles(state) {
		if changed, _ := c.hasChanged(state, path); changed {
			if name, inProject := within(c.root, resolved(path)); inProject {
				path = name
			}
			files = append(files, path)
		}
	}
	for _, document := range state.Contract.Documents {
		if c.refreshed(document).Digest != document.Digest {
			files = append(files, document.File)
		}
	}
	return files
}

// checkUnedited says so if a run's verdict is for a spec that has been edited since.
func (c compiler) checkUnedited(state run.State) error {
	files := c.edited(state)
	if len(files) == 0 {
		return nil
	}
	next := fmt.Sprintf("Take the new text with `assay amend %s --spec`, or put the old text back", state.ID)
	if !state.WritesCode() {
		next = "Run `assay verify` again"
	}
	return fmt.Errorf("the spec has changed since this run read it (%s), and the table is for the old text. %s", strings.Join(files, ", "), next)
}

// withEdits adds a notice to a run that stands still, if its spec has been edited.
func (c compiler) withEdits(state run.State) run.State {
	if state.Live || state.Contract.Hash == "" || run.Allowed(state, run.Command{Kind: run.Resume}) != nil {
		return state
	}
	if err := c.in(c.repo.At(state.Subdir)).checkUnedited(state); err != nil {
		state.SpecEdited, state.Notices = true, append(slices.Clip(state.Notices), "T"+err.Error()[1:]+".")
	}
	return state
}

// checkPin fails closed when a run that needs approval has a spec that has moved or cannot be read.
func (r reviser) checkPin(kind run.CommandKind) error {
	state := r.journal.State()
	if !state.Gated || state.Contract.Hash == "" {
		return nil
	}
	refuse := func(what string, why error) error {
		return InputError{fmt.Errorf("cannot %s: approval pins %s: %w. Put it back, or take the new text with `assay amend %s --spec`", kind, what, why, state.ID)}
	}
	for _, path := range specFiles(state) {
		if _, err := r.hasChanged(state, path); err != nil {
			return refuse(path, err)
		}
	}
	if files := r.edited(state); len(files) > 0 {
		return refuse(strings.Join(files, ", "), errors.New("it has changed since the plan was made"))
	}
	return nil
}
