package models

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"assay/agents"
	"assay/agents/llm"
	"assay/pipeline/run"
)

type memory struct {
	dir   string
	state run.State
}

func (m *memory) State() run.State { return m.state }

func (m *memory) Record(event run.Event) error {
	m.state = run.Apply(m.state, event)
	return nil
}

func (m *memory) Save(name string, data []byte) (string, error) {
	path := filepath.Join(m.dir, filepath.Base(name))
	return path, os.WriteFile(path, data, 0o600)
}

func (m *memory) Create(name string) (*os.File, error) {
	return os.Create(filepath.Join(m.dir, filepath.Base(name)))
}

func TestAConversationResumesAtTheTurnWhereItStopped(t *testing.T) {
	journal := &memory{dir: t.TempDir()}
	// talk asks for a reply, answers its call, and asks again, of a server that has only these replies.
	talk := func(result string, replies ...llm.Reply) (got []llm.Reply, err error) {
		var recording llm.Recording
		for _, reply := range replies {
			recording.Calls = append(recording.Calls, llm.Recorded{Role: agents.Implementer, Reply: reply})
		}
		seat, err := New(Options{Replay: &recording}).Recorder(journal, func() {}).Seat(t.Context(), agents.Implementer)
		request := llm.Request{Role: agents.Implementer, User: "Do it."}
		for err == nil && len(got) < 2 {
			var reply llm.Reply
			reply, err = seat.Chat.Chat(t.Context(), request)
			got, request.Turns = append(got, reply), []llm.Turn{{Calls: reply.Calls, Results: []string{result}}}
		}
		return got, err
	}
	read, done, other := llm.Reply{Calls: []llm.ToolCall{{Name: "read", Arguments: `{"path":"a.go"}`}}}, llm.Reply{Text: "DONE"}, llm.Reply{Text: "CANNOT"}
	if _, err := talk("text", read); err == nil {
		t.Fatal("the second turn was answered by a server with no reply left")
	}
	for _, c := range []struct {
		name, result string
		served, want []llm.Reply
	}{
		{"resumed", "text", []llm.Reply{done}, []llm.Reply{read, done}},
		{"replayed", "text", nil, []llm.Reply{read, done}},
		{"told something else", "other text", []llm.Reply{other}, []llm.Reply{read, other}},
	} {
		if got, err := talk(c.result, c.served...); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v", c.name, got, err)
		}
	}
	if recording, err := Recording(journal.state); err != nil || len(recording.Calls) != 3 || !reflect.DeepEqual(recording.Calls[0].Reply, read) {
		t.Errorf("got %+v, %v", recording, err)
	}
}
