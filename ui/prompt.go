package ui

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"assay/themes"
)

// prompt is a question at the foot of the screen. It takes every key until it
// is answered. Without an input it wants yes or no, and only y is yes.
type prompt struct {
	question string
	input    *textinput.Model
	required bool
	answer   func(text string) event
}

func confirm(question string, yes event) *prompt {
	return &prompt{question: question, answer: func(string) event { return yes }}
}

func ask(question string, required bool, answer func(text string) event) *prompt {
	input := textinput.New()
	input.Prompt = ""
	input.SetStyles(textinput.Styles{})
	input.SetVirtualCursor(true)
	input.Focus()
	return &prompt{question: question, input: &input, required: required, answer: answer}
}

func (p *prompt) apply(a *app) tea.Cmd {
	if a.prompt = p; p.input != nil {
		p.input.SetWidth(max(a.window.width-5, 1))
		p.input.CursorEnd()
	}
	return nil
}

// take is given a key or a paste. It returns what follows the prompt, or nil while that stays open.
func (p *prompt) take(msg tea.Msg) event {
	key, _ := msg.(tea.KeyPressMsg)
	switch pressed := key.String(); {
	case p.input == nil && pressed == "y":
		return p.answer("")
	case pressed == "esc", p.input == nil && (pressed == "n" || pressed == "q"):
		return notice{}
	case p.input == nil:
	case pressed == "enter":
		if text := strings.TrimSpace(p.input.Value()); text != "" || !p.required {
			return p.answer(text)
		}
	default:
		*p.input, _ = p.input.Update(msg)
	}
	return nil
}

func (p *prompt) view(l look, width int) []string {
	rows := inset(l.Warn.Bold(true).Render(oneLine(p.question)), width)
	if p.input == nil {
		return append(rows, " "+l.hint("y", "yes")+"  "+l.hint("n", "no"))
	}
	return append(rows, " "+l.Accent.Render(l.Glyphs.Cursor)+" "+themes.KeepColors(p.input.View()), " "+l.hint("enter", "go")+"  "+l.hint("esc", "cancel"))
}
