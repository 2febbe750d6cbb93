package trial

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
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

func (b Bench) needsOf(ctx context.Context, l Layout) (n needs, err error) {
	change, err := b.Commits.Change(ctx, b.Base.Commit, l)
	if err != nil {
		return n, err
	}
	c := toolchain.Change{Base: change.Base, Head: change.Head, Installed: func(tool string) bool { _, err := exec.LookPath(tool); return err == nil }}
	if b.Base.Commit == "" {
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
	n.key = keyOf(b.Base.Commit, b.Project.Setup, b.Project.Build, n.Files, n.Commands, n.Added, n.Refused)
	return n, nil
}

func keyOf(parts ...any) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, parts...))) }

// SetUp installs what a layout depends on, unless the checkout has just that. It fails
// where the base cannot be set up. What the change is to blame for is kept as findings.
func (b Bench) SetUp(ctx context.Context, l Layout) error {
	b.Base.Commit = cmp.Or(b.Base.Commit, b.Parent)
	n, err := b.needsOf(ctx, l)
	if err != nil {
		return err
	}
	have, builds := &b.Checkout.installed, len(n.manifests)+len(n.Builds) > 0
	if !slices.Contains(have.fetched, n.key) || !builds && have.built != "" {
		if err := b.fetch(ctx, n); err != nil {
			return err
		}
		// The change comes back with its lock files, and needs nothing more then.
		locked, err := b.needsOf(ctx, Layout{l.Commit, patch.Layered(l.Files, have.locks)})
		if err != nil {
			return err
		}
		have.fetched = []string{n.key, locked.key}
	}
	built := keyOf(l.Commit, n.manifests, n.Builds)
	if !builds || built == have.built {
		return nil
	}
	have.built, have.buildFaults, b.Checkout.provided = built, nil, have.provided
	for _, command := range append(n.Builds, b.Project.Build, b.Config.Setup) {
		if command == "" {
			continue
		}
		if err := errors.Join(b.Checkout.Scrub(ctx, l.Commit), b.Checkout.lay(ctx, Layout{l.Commit, patch.Layered(l.Files, have.locks)})); err != nil {
			return err
		}
		done, err := b.install(ctx, "set-up", command, false)
		if err = cmp.Or(err, b.Checkout.keepIgnored(ctx)); err != nil {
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
func (b Bench) fetch(ctx context.Context, n needs) (err error) {
	c := b.Checkout
	for _, name := range n.Added {
		err = errors.Join(err, b.Notice("The change adds a dependency: "+name+"."))
	}
	used := c.installed.fetched != nil
	c.installed, c.provided = installation{}, nil
	for _, name := range n.Refused {
		message := "the change adds the dependency " + name + ", which is not fetched: only a name and version in the project's registry is"
		c.installed.fetchFaults = append(c.installed.fetchFaults, evidence.Finding{Rule: ruleSetUp, Severity: evidence.Error, Message: message})
		err = errors.Join(err, b.Notice("The change adds a dependency from outside the registry, which is not fetched: "+name+". If you trust it, commit it to the base."))
	}
	if err != nil || !used && b.Project.Setup+b.Project.Build == "" && len(n.Commands) == 0 {
		return err
	}
	if b.Trusted != nil {
		if b.Project, err = b.Trusted(b.Base.Commit); err != nil {
			return err
		}
	}
	base := b.Base.Commit
	if base == "" {
		if base, err = b.Commits.Commit(ctx, worktree.NewCommit{Message: "Start the repository"}); err != nil {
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
	failure, err := b.setUpBase(ctx)
	if err == nil && len(n.Commands) > 0 {
		err = b.fetchAdded(ctx, base, n)
	}
	if err = errors.Join(err, giveBack()); err == nil && failure != nil && len(withheld) > 0 {
		// It may need those files and no network.
		var done ran
		if done, err = b.install(ctx, "set-up", b.Project.Setup, false); !done.Outcome.Broken() {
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
func (b Bench) setUpBase(ctx context.Context) (failure, err error) {
	done, err := b.install(ctx, "set-up", b.Project.Setup, true)
	if err == nil && done.Outcome.Broken() {
		return fmt.Errorf("the set-up command `%s` failed: see %s. Mend it, or name another as `setup` in .assay/config.toml", b.Project.Setup, done.Ran[0].Log), nil
	}
	if err == nil {
		done, err = b.install(ctx, "set-up", b.Project.Build, false)
	}
	if err == nil && done.Outcome.Broken() && b.Project.Setup != "" {
		_, err = b.install(ctx, "set-up", b.Project.Build, true)
	}
	return nil, cmp.Or(err, b.Checkout.tree.Seal())
}

func (b Bench) fetchAdded(ctx context.Context, base string, n needs) error {
	c, layout := b.Checkout, Layout{Commit: base}
	for _, file := range n.Files {
		layout.Files = append(layout.Files, patch.File{Path: file.Path, Text: file.Text})
	}
	if err := c.lay(ctx, layout); err != nil {
		return err
	}
	done, err := b.install(ctx, "new dependencies", cmdline.All(n.Commands), true)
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
func (b Bench) install(ctx context.Context, label, command string, network bool) (ran, error) {
	if command == "" {
		return ran{Result: evidence.Result{Outcome: evidence.Passed}}, nil
	}
	r := b.runner(ctx, label, 0)
	r.limit, r.network = setupLimit, network
	defer b.Checkout.soil()
	return r.execute(command)
}

// withLocks sets a layout up, and adds the lock files that came of it.
func (b Bench) withLocks(ctx context.Context, l Layout) (Layout, error) {
	err := b.SetUp(ctx, l)
	return Layout{l.Commit, patch.Layered(l.Files, b.Checkout.installed.locks)}, err
}
