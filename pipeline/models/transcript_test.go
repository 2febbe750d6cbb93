package models

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"assay/agents/llm"
)

func TestATranscriptShowsEachThingOnceAndNoTextCanPassForAHeading(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "transcript"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	talk, request := transcript{to: file}, llm.Request{System: "Rules.", User: "Do it."}
	talk.ask("One", request)
	talk.hear("Hm", "")
	talk.hear("Hm, well.", "Let me")
	edit := llm.ToolCall{Name: "edit", Arguments: `{"path":"a.go","line":3,"new":"a\nb\n"}`}
	talk.end(llm.Reply{Text: "Let me\n== see.", Calls: []llm.ToolCall{edit}}, nil)
	request.Turns = []llm.Turn{{Calls: []llm.ToolCall{edit}, Results: []string{"Edited a.go."}}}
	talk.ask("One", request)
	talk.end(llm.Reply{Text: "DO"}, errors.New("the stream ended"))
	talk.ask("Two", llm.Request{System: "Rules.", User: "Do more.", Prefill: "func "})
	talk.hear("", "musing")
	talk.end(llm.Reply{Text: "f()"}, nil)

	const want = `== One is shown
> Rules.
> ` + `
> Do it.
== One replies (turn 1)
== It thinks
~ Hm, well.
== It says
| Let me
| == see.
| edit  path: a.go  line: 3
| new:
|   a
|   b
== Result of edit
> Edited a.go.
== One replies (turn 2)
| DO
!! The call ended early: the stream ended
== Two is shown the first 2 lines again, and then
> Do more.
== Two replies (turn 1)
| func musing
== Its reply, as assay read it
| f()
`
	if got, _ := os.ReadFile(file.Name()); string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

type slowModel struct{}

func (slowModel) Chat(_ context.Context, request llm.Request) (llm.Reply, error) {
	time.Sleep(pulseEvery * 3 / 2)
	request.Watch(llm.Progress{Tokens: 7})
	time.Sleep(pulseEvery)
	return llm.Reply{}, nil
}

func TestALongCallShowsLifeUntilItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var said []string
		_, err := pulse{slowModel{}, "1-a: ", func(line string) { said = append(said, line) }}.Chat(t.Context(), llm.Request{Role: "tester", MaxTokens: 90})
		time.Sleep(time.Minute)
		want := []string{"  1-a: the tester is reading its prompt (10s)", "  1-a: the tester has written 7 of at most 90 tokens (20s)"}
		if err != nil || !slices.Equal(said, want) {
			t.Errorf("said %q, %v", said, err)
		}
	})
}
