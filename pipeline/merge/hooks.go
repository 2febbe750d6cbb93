package merge

import (
	"context"
	"fmt"
	"path"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// allowed is a commit that the user's hooks have let through.
type allowed struct {
	message string
	// note says what they wrote that is not merged.
	note string
}

// askHooks has the user's hooks judge the delivery as a commit on tip. It gives a stop if one refuses.
func (m Merger) askHooks(ctx context.Context, tip, message string) (result allowed, refused *run.Stop, err error) {
	state := m.State
	hooks, err := m.Bench.Commits.Hooks(ctx, tip)
	if err != nil || len(hooks.List) == 0 {
		return allowed{message: message}, nil, err
	}
	commits, err := hooks.Commits(ctx, state.Delivery.Commit, state.Contract.Files)
	for _, commit := range commits {
		result = allowed{message: message}
		for _, hook := range hooks.List {
			hooked, err := m.Bench.Hook(ctx, hooks, hook, state.Target, commit, result.message)
			if err != nil {
				return result, nil, err
			}
			if hooked.Outcome != evidence.Passed {
				return result, notMerged("your %s hook refused the commit%s. Mend that in the worktree and merge again. "+
					"Hooks run in the sandbox, with no network; to run yours outside it, use `git merge --squash %s` and `git commit`.",
					path.Base(hook.Path), lastWords(hooked.Detail), state.Branch), nil
			}
			if result.message = hooked.Message; len(hooked.Rewritten) > 0 {
				result.note += fmt.Sprintf(" What your %s hook wrote to %s was not verified, and is left out.", path.Base(hook.Path), strings.Join(hooked.Rewritten, ", "))
			}
		}
	}
	return result, nil, err
}

// lastWords quotes the end of what a hook printed, on one line.
func lastWords(output string) string {
	const most = 400
	words := []rune(strings.Join(strings.Fields(output), " "))
	switch {
	case len(words) == 0:
		return ""
	case len(words) > most:
		return `, saying "…` + string(words[len(words)-most:]) + "\" (`assay logs --all` has the rest)"
	}
	return `, saying "` + string(words) + `"`
}
