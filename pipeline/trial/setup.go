package trial

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing/fstest"

	"assay/pipeline/config"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
	"assay/worktree"
	"assay/worktree/patch"
	"assay/worktree/proc"
)

// Nothing that a change wrote runs while the network is open, because none of it is there.
// The network is open only on the base as git holds it, with the lists of dependencies that
// pipeline/lang has taken from the change. Whatever else the change needs is built without it.

// ruleSetUp is the rule of a finding on a change's dependencies.
const ruleSetUp = "set-up"

// installation is what set-up has put in a checkout.
type installation struct {
	// fetched identifies the needs that it meets, and built the change that it was last built for.
	fetched []string
	built   string
	// provided lists the ignored files that are there once all is fetched.
	provided []string
	// locks are the change's lock files, brought up to date.
	locks                    []patch.File
	fetchFaults, buildFaults []evidence.Finding
}

// faults are only notes on a final commit, whose author may have installed its dependencies by hand.
func (i installation) faults(final bool) []evidence.Finding {
	faults := slices.Concat(i.fetchFaults, i.buildFaults)
	for at := range faults {
		if final {
			faults[at].Severity = evidence.Note
		}
	}
	return faults
}

// needs is what a layout asks of set-up beyond the base's.
type needs struct {
	toolchain.Fetch
	// manifests are the changed files that may alter what is built.
	manifests []patch.File
	// key is the same for needs that the same fetch meets.
	key string
}

// installer puts what a layout depends on in its runner's checkout.
type installer struct {
	run     runner
	commits *Commits
	notice  func(notes ...string) error
	trusted func(base string) (lang.Project, error)
}

func (in installer) needsOf(ctx context.Context, l Layout) (n needs, err error) {
	change, err := in.commits.Change(ctx, in.run.base.Commit, l)
	if err != nil {
		return n, err
	}
	c := toolchain.Change{Base: change.Base, Head: change.Head, Installed: proc.Installed}
	if in.run.base.Commit == "" {
		c.Base = fstest.MapFS{}
	}
	for _, changed := range change.Changed {
		if c.Paths = append(c.Paths, changed.Name); lang.IsManifest(changed.Name) || changed.Name == config.ProjectFile {
			n.manifests = append(n.manifests, patch.File{Path: changed.Name, Text: toolchain.ReadText(c.Head, changed.Name)})
		}
	}
	slices.Sort(c.Paths)
	n.Fetch = lang.Fetch(c)
	if len(n.Commands) == 0 {
		n.Files = nil
	}
	n.key = keyOf(in.run.base.Commit, in.run.project.Setup, in.run.project.Build, n.Files, n.Commands, n.Added, n.Refused)
	return n, nil
}

func keyOf(parts ...any) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, parts...))) }

func (in installer) setUp(ctx context.Context, l Layout) error {
	n, err := in.needsOf(ctx, l)
	if err != nil {
		return err
	}
	have, builds := &in.run.checkout.installed, len(n.manifests)+len(n.Builds) > 0
	if !slices.Contains(have.fetched, n.key) || !builds && have.built != "" {
		if err := in.fetch(ctx, n); err != nil {
			return err
		}
		// The change comes back with its lock files, and needs nothing more then.
		locked, err := in.needsOf(ctx, Layout{l.Commit, patch.Layered(l.Files, have.locks)})
		if err != nil {
			return err
		}
		have.fetched = []string{n.key, locked.key}
	}
	built := keyOf(l.Commit, n.manifests, n.Builds)
	if !builds || built == have.built {
		return nil
	}
	have.built, have.buildFaults, in.run.checkout.provided = built, nil, have.provided
	for _, command := range append(n.Builds, in.run.project.Build, in.run.config.Setup) {
		if command == "" {
			continue
		}
		if err := errors.Join(in.run.checkout.Scrub(ctx, l.Commit), in.run.checkout.lay(ctx, Layout{l.Commit, patch.Layered(l.Files, have.locks)})); err != nil {
			return err
		}
		done, err := in.install("set-up", command, false)
		if err = cmp.Or(err, in.run.checkout.keepIgnored(ctx)); err != nil {
			return err
		}
		if done.Outcome.Broken() {
			message := fmt.Sprintf("`%s` failed on the change, where it has no network", command)
			have.buildFaults = append(have.buildFaults, evidence.Finding{Rule: ruleSetUp, Severity: evidence.Note, Message: message, Detail: done.Detail})
		}
	}
	return nil
}

// fetch is the only place where the network is opened.
func (in installer) fetch(ctx context.Context, n needs) (err error) {
	c := in.run.checkout
	for _, name := range n.Added {
		err = errors.Join(err, in.notice("The change adds a dependency: "+name+"."))
	}
	used := c.installed.fetched != nil
	c.installed, c.provided = installation{}, nil
	for _, name := range n.Refused {
		message := "the change adds the dependency " + name + ", which is not fetched: only a name and version in the project's registry is"
		c.installed.fetchFaults = append(c.installed.fetchFaults, evidence.Finding{Rule: ruleSetUp, Severity: evidence.Error, Message: message})
		err = errors.Join(err, in.notice("The change adds a dependency from outside the registry, which is not fetched: "+name+". If you trust it, commit it to the base."))
	}
	if err != nil || !used && in.run.project.Setup+in.run.project.Build == "" && len(n.Commands) == 0 {
		return err
	}
	if in.trusted != nil {
		if in.run.project, err = in.trusted(in.run.base.Commit); err != nil {
			return err
		}
	}
	base := in.run.base.Commit
	if base == "" {
		if base, err = in.commits.Commit(ctx, worktree.NewCommit{Message: "Start the repository"}); err != nil {
			return err
		}
	}
	c.soil()
	if err := c.tree.Renew(ctx, base); err != nil {
		return err
	}
	withheld, giveBack, err := c.tree.Withhold()
	if err != nil {
		return err
	}
	failure, err := in.setUpBase()
	if err == nil && len(n.Commands) > 0 {
		err = in.fetchAdded(ctx, base, n)
	}
	if err = errors.Join(err, giveBack()); err == nil && failure != nil && len(withheld) > 0 {
		// It may need those files and no network.
		var done ran
		if done, err = in.install("set-up", in.run.project.Setup, false); !done.Outcome.Broken() {
			failure = nil
		} else {
			failure = fmt.Errorf("%w. While it has the network it does not get %s", failure, strings.Join(withheld, ", "))
		}
	}
	err = cmp.Or(err, c.keepIgnored(ctx), failure)
	c.installed.provided = c.provided
	return err
}

// setUpBase gives the failure of the set-up command apart from assay's own. A build that
// fails is left for the gates to judge, but first gets the network, to download a binary.
func (in installer) setUpBase() (failure, err error) {
	done, err := in.install("set-up", in.run.project.Setup, true)
	if err == nil && done.Outcome.Broken() {
		return fmt.Errorf("the set-up command `%s` failed: see %s. Mend it, or name another as `setup` in .assay/config.toml", in.run.project.Setup, done.Ran[0].Log), nil
	}
	if err == nil {
		done, err = in.install("set-up", in.run.project.Build, false)
	}
	if err == nil && done.Outcome.Broken() && in.run.project.Setup != "" {
		_, err = in.install("set-up", in.run.project.Build, true)
	}
	return nil, cmp.Or(err, in.run.checkout.tree.Seal())
}

func (in installer) fetchAdded(ctx context.Context, base string, n needs) error {
	c, layout := in.run.checkout, Layout{Commit: base}
	for _, file := range n.Files {
		layout.Files = append(layout.Files, patch.File{Path: file.Path, Text: file.Text})
	}
	if err := c.lay(ctx, layout); err != nil {
		return err
	}
	done, err := in.install("new dependencies", cmdline.All(n.Commands), true)
	if err != nil || done.Outcome.Broken() {
		c.installed.fetchFaults = append(c.installed.fetchFaults, evidence.Finding{Rule: ruleSetUp, Severity: evidence.Error, Message: "the change's dependencies cannot be fetched", Detail: done.Detail})
		return err
	}
	root, err := os.OpenRoot(c.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	for _, lock := range n.Locks {
		if text, err := root.ReadFile(lock); err == nil {
			c.installed.locks = patch.Layered(c.installed.locks, []patch.File{{Path: lock, Text: string(text)}})
		}
	}
	return nil
}

// install passes where there is no command.
func (in installer) install(label, command string, network bool) (ran, error) {
	if command == "" {
		return ran{Result: evidence.Result{Outcome: evidence.Passed}}, nil
	}
	r := in.run
	r.label, r.limit, r.network = label, setupLimit, network
	defer in.run.checkout.soil()
	return r.execute(command)
}
