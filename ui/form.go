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
	"assay/ui/report"
)

// form starts a run: pick or write a spec, see its contract, choose a model and a language.
type form struct {
	backend Backend
	step    scope
	specs   []string
	cursor  cursor
	editor  textarea.Model

	request run.Request
	// after is the merged run that this one follows up on.
	after string
	// contract shows what the request compiled to, and compiled whether it can run.
	contract *reader
	compiled bool
	// models begins with "", which leaves the choice to the settings.
	models    []string
	model     int
	modelsErr error
	// languages are offered only for an empty repository, and begin with "" too.
	languages []string
	language  int
	starting  bool
}

func newForm(backend Backend, l look) *form {
	f := &form{backend: backend, step: inPicker, editor: textarea.New(), models: []string{""}, languages: []string{""}}
	f.editor.Prompt, f.editor.ShowLineNumbers, f.editor.MaxHeight, f.editor.MaxWidth = " ", false, 0, 0
	f.editor.Placeholder = "A title, what to build, and its acceptance criteria. Plain prose works too."
	f.editor.SetStyles(textarea.Styles{Focused: textarea.StyleState{Placeholder: l.Muted}})
	f.editor.Focus()
	return f
}

func (f *form) listSpecs() tea.Msg {
	found := f.backend.Specs()
	return change(func(*app) { f.specs = found })
}

func (f *form) listModels() tea.Msg {
	models, err := f.backend.Models()
	return change(func(*app) { f.models, f.modelsErr = append(f.models, models...), err })
}

func (f *form) scope() scope { return f.step }

func (f *form) scroll(rows int, in area) {
	switch f.step {
	case inContract:
		f.contract.scroll(rows, in)
	case inPicker:
		f.cursor.move(rows, len(f.specs)+1)
	}
}

func (f *form) resize(w window) tea.Cmd {
	f.editor.SetWidth(w.width - 1)
	f.editor.SetHeight(w.height - 3)
	if f.contract == nil || f.contract.layout == nil {
		return nil
	}
	return f.contract.load(w.look, w.width)
}

func (f *form) pick() tea.Cmd {
	if int(f.cursor) < len(f.specs) {
		return f.preview(run.Request{Spec: f.specs[f.cursor]}, false)
	}
	f.step = inEditor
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

func (f *form) finish() tea.Cmd {
	if text := strings.ReplaceAll(f.editor.Value(), tabMark, "\t"); strings.TrimSpace(text) != "" {
		return f.preview(run.Request{Text: text}, false)
	}
	return nil
}

// preview shows what a request compiles to. startAtOnce goes on from there, unless a language is to be chosen.
func (f *form) preview(request run.Request, startAtOnce bool) tea.Cmd {
	pane := &reader{title: "New run"}
	request.After = f.after
	f.step, f.request, f.contract, f.compiled = inContract, request, pane, false
	return func() tea.Msg {
		contract, err := f.backend.Preview(request)
		var languages []string
		if contract.Language == "" {
			languages = f.backend.Languages()
		}
		return action(func(a *app) tea.Cmd {
			if f.contract != pane {
				return nil
			}
			pane.layout, f.compiled = previewOf(request, contract, err)
			f.request.ShowPlan = startAtOnce || request.Text != "" && errors.Is(err, specs.ErrProse)
			f.languages, f.language = append([]string{""}, languages...), 0
			if startAtOnce && len(languages) == 0 {
				return tea.Batch(f.resize(a.window), f.start())
			}
			return f.resize(a.window)
		})
	}
}

func previewOf(request run.Request, contract specs.Contract, err error) (page layout, runnable bool) {
	switch {
	case errors.Is(err, specs.ErrProse):
		return func(l look, width int) (document, error) {
			return document{rows: inset("\n"+l.Strong.Render(paragraph(cmp.Or(request.Text, request.Spec)))+"\n\n"+
				"This has no acceptance criteria, so a model drafts them from your words when the run starts.", width)}, nil
		}, true
	case err != nil:
		return func(look, int) (document, error) { return document{}, err }, false
	}
	return markdown(report.ContractPage(contract)), true
}

func (f *form) ready() bool { return f.compiled && !f.starting }

func (f *form) turnModel(by int) {
	if !f.starting {
		f.model = (f.model + by + len(f.models)) % len(f.models)
	}
}

func (f *form) turnLanguage() {
	if !f.starting {
		f.language = (f.language + 1) % len(f.languages)
	}
}

func (f *form) start() tea.Cmd {
	if !f.ready() {
		return nil
	}
	f.starting = true
	request := f.request
	request.Model, request.Language, request.Watched = f.models[f.model], f.languages[f.language], true
	return func() tea.Msg {
		id, err := f.backend.Start(request)
		return action(func(a *app) tea.Cmd {
			// The run opens only if the person is still waiting for it.
			switch f.starting = false; {
			case err != nil:
				return failure(err).apply(a)
			case a.form != f:
				return nil
			}
			a.form = nil
			return a.openRun(id)
		})
	}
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

func (f *form) sentence(l look) string {
	switch {
	case f.step != inContract:
		return ""
	case f.starting:
		return l.spinner() + " Starting the run."
	case f.modelsErr != nil:
		return l.Warn.Render("No models to choose from: " + oneLine(f.modelsErr.Error()))
	}
	model := "Model " + l.Model.Bold(true).Render(oneLine(cmp.Or(f.models[f.model], "the default"))) + l.Muted.Render(fmt.Sprintf(" (%d installed)", len(f.models)-1))
	if len(f.languages) == 1 {
		return model
	}
	language := cmp.Or(f.languages[f.language], "as the text says, or else "+f.languages[1])
	return l.join("New project, language "+l.Model.Bold(true).Render(language), model)
}
