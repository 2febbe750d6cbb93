package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"assay/pipeline"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/ui"
)

// driver sets runs going and sees them to their end, on the screen or on the console.
type driver struct {
	ctx     context.Context
	service *pipeline.Service
	flags   flags
	console *console
	screen  screen
}

// start begins a queue only once every spec in it is known to be good. One that
// still cannot start, such as prose with no criteria in it, stops no run that has begun.
func (d driver) start(requests []run.Request) error {
	d.console.nameRuns.Store(len(requests) > 1)
	for _, request := range requests {
		if len(requests) > 1 && request.Spec != "-" {
			if err := d.service.CheckSpec(request); err != nil {
				return err
			}
		}
	}
	var ids []string
	worst := exitPass
	for _, request := range requests {
		switch id, err := d.service.Start(request); {
		case err == nil:
			ids = append(ids, id)
		case len(ids) == 0:
			return err
		default:
			code, message := exitFor(d.ctx, err)
			d.console.say(fmt.Sprintf("assay: %s was not started: %s", cmp.Or(request.Spec, "--text"), message))
			worst = max(worst, code)
		}
	}
	err := d.follow(ids...)
	if code := exitPass; errors.As(err, &code) {
		return max(worst, code)
	}
	return err
}

func (d driver) send(state run.State, command run.Command) error {
	if err := d.flags.refuseIgnored(state, command.Kind == run.Escalate, d.console.program); err != nil {
		return err
	}
	if err := d.service.Do(state.ID, command); err != nil {
		return err
	}
	code := d.follow(state.ID)
	// A merge that is resumed succeeds only by merging.
	if now, _ := d.service.State(state.ID); state.Merging != nil && command.Kind == run.Resume && errors.Is(code, exitPass) && now.Status() != string(run.Merged) {
		return exitNotVerified
	}
	return code
}

// follow sees runs to their end, on the screen or in plain text, then prints each table.
func (d driver) follow(ids ...string) error {
	var shown error
	if d.console.fullScreen {
		options := ui.Options{}
		if len(ids) == 1 {
			options.Run = ids[0]
		}
		_, shown = d.screen.show(d.ctx, d.service, options)
		shown = errors.Join(shown, d.screen.leave(d.service, ids...))
	}
	worst := exitPass
	for _, id := range ids {
		state, err := d.service.Wait(id)
		if err == nil {
			err = d.console.printRun(state)
		}
		if err != nil {
			return err
		}
		if exitOf(state) == exitEnvironment && d.console.json {
			d.console.say("assay: " + state.Sentence())
		}
		worst = max(worst, exitOf(state))
	}
	if shown != nil && d.ctx.Err() == nil && !errors.Is(shown, ui.ErrInterrupted) {
		return shown
	}
	return worst
}

func (d driver) merge(state run.State) error {
	if err := d.flags.refuseIgnored(state, false, d.console.program); err != nil {
		return err
	}
	merge := run.Command{Kind: run.Merge}
	if verdict := state.Table().Verdict; run.Allowed(state, merge) == nil && verdict != evidence.Pass && !d.console.confirm(fmt.Sprintf("%s is %s. Merge it all the same?", state.ID, verdict)) {
		d.console.say(fmt.Sprintf("Not merged: %s is %s. --yes merges it knowingly.", state.ID, verdict))
		return exitWaiting
	}
	d.console.fullScreen = false
	err := d.service.Do(state.ID, merge)
	if err != nil && !errors.As(err, &pipeline.NotMergedError{}) {
		return err
	}
	if code := d.follow(state.ID); err == nil || !errors.Is(code, exitPass) {
		return code
	}
	return exitNotVerified
}

func (d driver) watch(state run.State) error {
	if d.console.fullScreen {
		if _, err := d.screen.show(d.ctx, d.service, ui.Options{Run: state.ID, ReadOnly: true}); err != nil {
			return err
		}
		state, err := d.service.State(state.ID)
		return errors.Join(err, d.console.printRun(state))
	}
	said := ""
	for snapshot := range d.service.Watch(d.ctx, state.ID) {
		if state = snapshot.State; !state.Live {
			break
		}
		if sentence := state.Sentence(); sentence != said {
			d.console.say(sentence)
			said = sentence
		}
	}
	if err := d.console.printRun(state); err != nil {
		return err
	}
	return exitOf(state)
}

func (d driver) home() error {
	if _, err := d.service.Runs(); err != nil || !d.console.fullScreen {
		return listRuns(d.service, d.console)
	}
	last, err := d.screen.show(d.ctx, d.service, ui.Options{})
	if err = errors.Join(err, d.screen.leave(d.service, last)); last != "" {
		state, readErr := d.service.State(last)
		return errors.Join(err, readErr, d.console.printRun(state))
	}
	return err
}
