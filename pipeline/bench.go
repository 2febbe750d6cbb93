package pipeline

import (
	"assay/pipeline/evidence"
	"assay/worktree/patch"
)

// bench is what the worktree holds now.
type bench struct {
	// safe is set once a person's edits have been taken in, and the worktree may be changed.
	safe bool
	// commit is checked out, with laid files written over it. It is empty once
	// a command may have left something behind.
	commit string
	laid   bool
	built  bool
	setUp  bool
	logs   int

	// provided lists the ignored files that a set-up or a person put there.
	provided []string
	listed   bool
	compared comparison
}

// checkOut makes the worktree exactly a commit.
func (w *worker) checkOut(commit string) error {
	if w.bench.commit == commit && !w.bench.laid {
		return nil
	}
	w.bench.commit, w.bench.laid, w.bench.built = "", false, false
	if err := w.tree.Reset(w.ctx, commit); err != nil {
		return err
	}
	w.bench.commit = commit
	if w.bench.listed {
		return nil
	}
	return w.keepIgnored()
}

// keepIgnored spares the ignored files that are there now from every later scrub.
func (w *worker) keepIgnored() (err error) {
	w.bench.provided, err = w.tree.Ignored(w.ctx)
	w.bench.listed = err == nil
	return err
}

// scrub checks a commit out without the ignored files that commands have made,
// so that nothing passes on what was built from other code.
func (w *worker) scrub(commit string) error {
	w.bench.commit = ""
	if err := w.checkOut(commit); err != nil {
		return err
	}
	return w.tree.Scrub(w.ctx, w.bench.provided)
}

// layout is a commit, and files to write over it.
type layout struct {
	commit string
	files  []patch.File
}

// lay puts a layout in the worktree, with the files of just these checks.
func (w *worker) lay(l layout, checks []evidence.Check) error {
	var err error
	if w.bench.commit == l.commit {
		err = w.tree.Undo()
	} else {
		err = w.checkOut(l.commit)
	}
	if err != nil {
		return err
	}
	files, err := w.checkFiles(l.commit, checks)
	if err != nil {
		return err
	}
	w.bench.laid, w.bench.built = true, false
	return w.tree.Write(patch.Layered(l.files, files))
}
