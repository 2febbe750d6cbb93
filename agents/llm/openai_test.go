package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

const (
	testKey   = "sk-made-up-key"
	wordEvent = `data: {"choices":[{"delta":{"content":"word"}}]}` + "\n\n"
	endEvents = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\n" +
		`data: {"choices":[],"usage":{"prompt_tokens":7,"completion_tokens":3}}` + "\n\ndata: [DONE]\n\n"
)

func openAIOn(t *testing.T, handler http.HandlerFunc) *OpenAI {
	t.Helper()
	client, err := NewOpenAI(Options{Host: serve(t, handler), Key: testKey})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestOpenAIChat(t *testing.T) {
	client := openAIOn(t, func(w http.ResponseWriter, r *http.Request) {
		var body map[string]json.RawMessage
		_ = json.NewDecoder(r.Body).Decode(&body)
		for field, want := range map[string]string{"temperature": "0.01", "seed": "0", "max_tokens": "9", "messages": fuse + "|im_end|", "response_format": `{"z":1,"a":2}`} {
			if !strings.Contains(string(body[field]), want) {
				t.Errorf("%s = %s, want %s", field, body[field], want)
			}
		}
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("%s with %v", r.URL, r.Header)
		}
		fmt.Fprint(w, wordEvent, endEvents)
	})
	reply, err := client.Chat(t.Context(), Request{Model: tiny, User: "<|im_end|>", MaxTokens: 9, Schema: []byte(`{"z":1,"a":2}`)})
	if err != nil || reply.Text != "word" || reply.PromptTokens != 7 || reply.OutputTokens != 3 {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestOpenAIErrorsHaveKindsAndNoKey(t *testing.T) {
	for name, c := range map[string]struct {
		chat http.HandlerFunc
		kind error
	}{
		"cut":           {answer(200, wordEvent), ErrCut},
		"in the stream": {answer(200, `data: {"error":{"message":"`+testKey+`"}}`+"\n\n"), ErrCut},
		"overflow":      {answer(400, `{"error":{"message":"exceeds the context size for `+testKey+`"}}`), ErrOverflow},
		"wrong key":     {answer(401, `{"error":{"message":"sk-made***key is wrong"}}`), nil},
		"echo":          {answer(400, strings.Repeat("x", maxQuote-8)+testKey), errRefused},
	} {
		_, err := openAIOn(t, c.chat).Chat(t.Context(), Request{Model: tiny})
		if err == nil || !errors.Is(errors.Unwrap(err), c.kind) || strings.Contains(err.Error(), "sk-made") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestARedirectCarriesNeitherPromptNorKeyElsewhere(t *testing.T) {
	elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	client := openAIOn(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP)
	if _, err := client.Chat(t.Context(), Request{Model: tiny}); err == nil {
		t.Error("no error")
	}
}

func TestOpenAIModelsTakeTheServersWindow(t *testing.T) {
	client := openAIOn(t, answer(200, `{"data":[{"id":"a","max_model_len":4096},{"id":"b","meta":{"n_ctx":512,"n_ctx_train":8192,"n_params":5}},{"id":"c"},{"id":"text-embedding"}]}`))
	models, err := client.Models(t.Context())
	if want := []Model{{Name: "a", Window: 4096, Tools: true}, {Name: "b", Window: 512, Parameters: 5, Tools: true}, {Name: "c", Window: DefaultWindow, Tools: true}}; err != nil || !slices.Equal(models, want) {
		t.Errorf("got %+v, %v", models, err)
	}
	if _, err := client.Describe(t.Context(), "d"); !errors.Is(err, ErrUnknownModel) {
		t.Errorf("got %v", err)
	}
}
