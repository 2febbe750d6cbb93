package llm

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

// streaming sends a text three bytes at a time.
func streaming(text string) string {
	var lines strings.Builder
	for runes := []rune(text); len(runes) > 0; runes = runes[min(3, len(runes)):] {
		content, _ := json.Marshal(string(runes[:min(3, len(runes))]))
		fmt.Fprintf(&lines, `{"message":{"content":%s}}`+"\n", content)
	}
	return lines.String()
}

func TestThinkingIsKeptApartHoweverItIsMarked(t *testing.T) {
	for text, thinking := range map[string]string{
		"<think>hm</think>\n\nA":                        "hm",
		"\n<thinking>\nhm\n</thinking>\nA":              "hm",
		"[THINK]hm[/THINK]A":                            "hm",
		"hm\n```go\ndraft\n```\n</think>\n\nA":          "hm\n```go\ndraft\n```",
		"hm.</think>A":                                  "hm.",
		"<think>\n\n</think><reasoning>hm</reasoning>A": "hm",
		"<|channel>thought\nhm<channel|>A":              "hm",
	} {
		reply, err := ollamaOn(t, &stub{chat: answer(200, streaming(text)+finalLine)}, Options{}).Chat(t.Context(), Request{Model: tiny})
		if err != nil || reply.Text != "A" || reply.Thinking != thinking {
			t.Errorf("%q: got %+v, %v", text, reply, err)
		}
	}
	for _, code := range []string{"```py\nEND = r(\n</think>\n)\n```", "Strip `</think>` first.", `{"tag":"a </think>"}`, "Remove <think> and </think>."} {
		if thinking, text := splitThinking("", code); thinking != "" || text != code {
			t.Errorf("%q became %q", code, text)
		}
	}
}

func TestAModelThatThinksGetsRoomForIt(t *testing.T) {
	server := &stub{chat: answer(200, `{"message":{"thinking":"hm"}}`+"\n"+wordLine+finalLine)}
	client := ollamaOn(t, server, Options{})
	for _, c := range []struct {
		model      Model
		think, cap string
	}{
		{Model{Name: "oss", Window: 9000, Thinks: true, Effort: "low"}, `"low"`, "4196"},
		{Model{Name: "small", Window: 1000, Thinks: true}, "true", "1000"},
		{Model{Name: "unannounced", Window: 9000}, "false", "100"},
		{Model{Name: "unannounced", Window: 9000}, "false", "4196"},
	} {
		reply, err := client.Chat(t.Context(), Request{Model: c.model, MaxTokens: 100})
		chat := server.sent()[len(server.sent())-1]
		if err != nil || reply.Text != "word" || reply.Thinking != "hm" || string(chat.Think) != c.think || string(chat.Options["num_predict"]) != c.cap {
			t.Errorf("%s: got %+v, %v from %s", c.model.Name, reply, err, chat.Options)
		}
	}
}

func TestARefusedSchemaIsSentInWordsFromThenOn(t *testing.T) {
	for _, status := range []int{400, 500, 501} {
		server := &stub{}
		server.chat = func(w http.ResponseWriter, r *http.Request) {
			if chats := server.sent(); len(chats[len(chats)-1].Format) > 0 {
				answer(status, `{"error":"structured output is not supported"}`)(w, r)
				return
			}
			fmt.Fprint(w, wordLine+finalLine)
		}
		client, request := ollamaOn(t, server, Options{}), Request{Model: tiny, Schema: []byte(`{"type":"object"}`)}
		_, first := client.Chat(t.Context(), request)
		before := len(server.sent())
		reply, second := client.Chat(t.Context(), request)
		if chats := server.sent(); first != nil || second != nil || reply.Text != "word" || len(chats) != before+1 || !strings.Contains(chats[before].Messages[0].Content, `{"type":"object"}`) {
			t.Errorf("%d: got %v, %v after %+v", status, first, second, chats)
		}
	}
}

func TestAFailureThatMayPassIsTriedAgain(t *testing.T) {
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for name, c := range map[string]struct {
		failure         http.HandlerFunc
		failures, calls int
		works           bool
	}{
		"one 500":     {answer(500, "runner died"), 1, 2, true},
		"busy":        {answer(503, ""), 3, 4, true},
		"hung up":     {hangUp, 2, 3, true},
		"for ever":    {answer(500, ""), 99, 4, false},
		"bad request": {answer(400, ""), 1, 1, false},
	} {
		server := &stub{}
		server.chat = func(w http.ResponseWriter, r *http.Request) {
			if len(server.sent())-1 <= c.failures {
				c.failure(w, r)
				return
			}
			fmt.Fprint(w, wordLine+finalLine)
		}
		_, err := ollamaOn(t, server, Options{}).Chat(t.Context(), Request{Model: tiny})
		if calls := len(server.sent()) - 1; (err == nil) != c.works || calls != c.calls {
			t.Errorf("%s: %v after %d calls", name, err, calls)
		}
	}
}

func TestTheClientEndsAReplyAtAStopStringOrALoop(t *testing.T) {
	row := "\t{0, 0, 0, 0},\n"
	for name, c := range map[string]struct {
		sent, prompt string
		want         Reply
	}{
		"stop":           {sent: "return 1\n}\nfunc main() {", want: Reply{Text: "return 1"}},
		"loop":           {sent: strings.Repeat(row, 200), want: Reply{Capped: true, Looped: true}},
		"white space":    {sent: "{" + strings.Repeat(" \n", 900), want: Reply{Capped: true, Looped: true}},
		"a copied table": {sent: strings.Repeat(row, 70) + "\n}", prompt: strings.Repeat(row, 70), want: Reply{Text: strings.Repeat(row, 70)}},
	} {
		reply, err := ollamaOn(t, &stub{chat: hangAfter(streaming(c.sent))}, Options{}).Chat(t.Context(), Request{Model: tiny, User: c.prompt, Stop: []string{"\n}"}})
		if err != nil || reply.Capped != c.want.Capped || reply.Looped != c.want.Looped || !c.want.Looped && reply.Text != c.want.Text {
			t.Errorf("%s: got %+v, %v", name, reply, err)
		}
	}
}

func TestSamplingFollowsTheFamilysCard(t *testing.T) {
	options := chatRequest(Request{Model: Model{Name: "qwen3.5:9b"}, Temperature: 0.2}, nil).Options
	if options["temperature"] != 0.7 || options["top_p"] != 0.8 || options["top_k"] != 20 {
		t.Errorf("got %v", options)
	}
	if options = chatRequest(Request{Model: tiny, Temperature: 0.2}, nil).Options; options["temperature"] != 0.2 || options["top_p"] != nil {
		t.Errorf("got %v", options)
	}
}

func TestLMStudioAndVLLM(t *testing.T) {
	loaded := false
	client := openAIOn(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.URL.Path == "/v1/models":
			fmt.Fprint(w, `{"data":[{"id":"openai/gpt-oss-20b"}]}`)
		case r.URL.Path == "/api/v0/models" && loaded:
			fmt.Fprint(w, `{"data":[{"id":"openai/gpt-oss-20b","state":"loaded","loaded_context_length":8192}]}`)
		case r.URL.Path == "/api/v0/models":
			fmt.Fprint(w, `{"data":[{"id":"openai/gpt-oss-20b","state":"not-loaded"}]}`)
		case !loaded:
			loaded = true
			fmt.Fprint(w, "{}")
		case strings.Contains(string(body), "response_format"):
			fmt.Fprint(w, `data: {"choices":[{"delta":{"reasoning_content":"{\"a\":1}"}}]}`+"\n\n", endEvents)
		case strings.Contains(string(body), `"reasoning_effort":"low"`):
			fmt.Fprint(w, `data: {"choices":[{"delta":{"reasoning":"hm"}}]}`+"\n\n", wordEvent, endEvents)
		}
	})
	model, err := client.Describe(t.Context(), "openai/gpt-oss-20b")
	if err != nil || model.Window != 8192 {
		t.Fatalf("got %+v, %v", model, err)
	}
	if reply, err := client.Chat(t.Context(), Request{Model: model}); err != nil || reply.Text != "word" || reply.Thinking != "hm" {
		t.Errorf("got %+v, %v", reply, err)
	}
	if reply, err := client.Chat(t.Context(), Request{Model: model, Schema: []byte("{}")}); err != nil || reply.Text != `{"a":1}` || reply.Thinking != "" {
		t.Errorf("got %+v, %v", reply, err)
	}
}
