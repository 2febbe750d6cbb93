package ui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"assay/pipeline/run"
	"assay/specs"
	"assay/themes"
)

// form starts a run: pick or write a spec, see its contract, choose a model.
type form struct {
	step   scope
	specs  []string
	cursor cursor
	editor textarea.Model

	request run.Request
	// contract shows what the request compiled to, and compiled whether it can run.
	contract *reader
	compiled bool
	// models begins with "", which leaves the choice to the settings.
	models    []string
	model     int
	modelsErr error
	starting  bool
}

// formEvent is an answer for one form, which may have been closed meanwhile.
type formEvent struct {
	form   *form
	change func(*app) tea.Cmd
}

func (m formEvent) apply(a *app) tea.Cmd {
	if a.form != m.form {
		return nil
	}
	return m.change(a)
}

func (a *app) openForm() tea.Cmd {
	if a.readOnly {
		return failure(errWatching).apply(a)
	}
	f := &form{step: inPicker, editor: textarea.New(), models: []string{""}}
	f.editor.Prompt, f.editor.ShowLineNumbers, f.editor.MaxHeight, f.editor.MaxWidth = " ", false, 0, 0
	f.editor.Placeholder = "A title, what to build, and its acceptance criteria. Plain prose works too."
	f.editor.SetStyles(textarea.Styles{Focused: textarea.StyleState{Placeholder: a.look.Muted}})
	f.editor.Focus()
	a.form = f
	backend := a.backend
	return tea.Batch(f.resize(a), func() tea.Msg {
		found := backend.Specs()
		return formEvent{f, plain(func(*app) { f.specs = found })}
	}, func() tea.Msg {
		models, err := backend.Models()
		return formEvent{f, plain(func(*app) { f.models, f.modelsErr = append(f.models, models...), err })}
	})
}

func (f *form) resize(a *app) tea.Cmd {
	f.editor.SetWidth(a.width - 1)
	f.editor.SetHeight(a.height - 3)
	if f.contract == nil || f.contract.layout == nil {
		return nil
	}
	return f.contract.load(a.look, a.width)
}

func (a *app) pickSpec() tea.Cmd {
	if f := a.form; int(f.cursor) < len(f.specs) {
		return a.preview(run.Request{Spec: f.specs[f.cursor]})
	}
	a.form.step = inEditor
	return nil
}

// tabMark stands for a tab in the editor, which would turn a real one into spaces.
const tabMark = "␉"

func (f *form) typeIn(msg tea.Msg) {
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: strings.NewReplacer("\r\n", "\n", "\t", tabMark).Replace(paste.Content)}
	}
	f.step = inEditor
	f.editor, _ = f.editor.Update(msg)
}

func (a *app) finishSpec() tea.Cmd {
	if text := strings.ReplaceAll(a.form.editor.Value(), tabMark, "\t"); strings.TrimSpace(text) != "" {
		return a.preview(run.Request{Text: text})
	}
	return nil
}

func (a *app) preview(request run.Request) tea.Cmd {
	f, backend, pane := a.form, a.backend, &reader{title: "Contract"}
	f.step, f.request, f.contract, f.compiled = inContract, request, pane, false
	return func() tea.Msg {
		contract, err := backend.Preview(request)
		return formEvent{f, func(a *app) tea.Cmd {
			if f.contract != pane {
				return nil
			}
			pane.layout, f.compiled = previewOf(contract, err)
			return f.resize(a)
		}}
	}
}

func previewOf(contract specs.Contract, err error) (page layout, runnable bool) {
	switch {
	case errors.Is(err, specs.ErrProse):
		return markdown("This spec is free prose. When the run starts, a model drafts its criteria, and code keeps only those that quote it."), true
	case err != nil:
		return func(look, int) (document, error) { return document{}, err }, false
	}
	return markdown(contractPage(contract)), true
}

func (f *form) ready() bool { return f.compiled && !f.starting }

func (f *form) turnModel(by int) {
	if !f.starting {
		f.model = (f.model + by + len(f.models)) % len(f.models)
	}
}

func (a *app) start() tea.Cmd {
	f, backend := a.form, a.backend
	if !f.ready() {
		return nil
	}
	f.starting = true
	request := f.request
	request.Model = f.models[f.model]
	return func() tea.Msg {
		id, err := backend.Start(request)
		return started{f, id, err}
	}
}

type started struct {
	form *form
	id   string
	err  error
}

// apply opens the run only if the person is still waiting for it.
func (m started) apply(a *app) tea.Cmd {
	m.form.starting = false
	if m.err != nil {
		return failure(m.err).apply(a)
	}
	if a.form != m.form {
		return nil
	}
	a.form = nil
	return a.openRun(m.id)
}

// back goes to the step before, and reports whether there is one.
func (f *form) back() bool {
	switch {
	case f.step == inPicker, f.starting:
		return false
	case f.step == inContract && f.request.Text != "":
		f.step = inEditor
	default:
		f.step = inPicker
	}
	return true
}

func (f *form) view(l look, width, height int) []string {
	switch f.step {
	case inContract:
		return f.contract.view(l, width, height)
	case inEditor:
		return slices.Concat([]string{l.rule("New run", "type or paste a spec", "", width, true)}, strings.Split(themes.KeepColors(f.editor.View()), "\n"))
	}
	return slices.Concat([]string{l.rule("New run", "choose a spec", "", width, true)}, l.list(f.cursor, len(f.specs)+1, width, height-1, func(i int) string {
		if i == len(f.specs) {
			return l.Accent.Render("Type or paste one" + l.Glyphs.Ellipsis)
		}
		return oneLine(f.specs[i])
	}))
}

func (f *form) sentence(l look, spinner string) string {
	switch {
	case f.step != inContract:
		return ""
	case f.starting:
		return spinner + " Starting the run. A spec in free prose is drafted first, which takes a while."
	case f.modelsErr != nil:
		return l.Warn.Render("No models to choose from: " + oneLine(f.modelsErr.Error()))
	}
	return "Model  " + l.Model.Bold(true).Render(oneLine(cmp.Or(f.models[f.model], "the default"))) + l.Muted.Render(fmt.Sprintf("  %d installed", len(f.models)-1))
}
