package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestEveryRequestFixesWhatWouldTruncateOrReload(t *testing.T) {
	server := &stub{chat: answer(200, wordLine+finalLine)}
	client := ollamaOn(t, server, Options{})
	for range 2 {
		if _, err := client.Chat(t.Context(), Request{Model: tiny, User: "hi"}); err != nil {
			t.Fatal(err)
		}
	}
	chats := server.sent()
	if len(chats) != 3 || len(chats[0].Messages) != 0 {
		t.Fatalf("want one load and two calls, got %+v", chats)
	}
	for _, chat := range chats {
		if *chat.Truncate || *chat.Shift || string(chat.Options["num_ctx"]) != "2048" || string(chat.Think) != "false" {
			t.Errorf("request %+v", chat)
		}
	}
}

func TestACallSetsItsSamplingAndKeepsTheSchemasOrder(t *testing.T) {
	const schema = `{"properties":{"z":{"maxLength":2000},"a":{"pattern":"[0-9]"}}}`
	server := &stub{chat: answer(200, wordLine+finalLine)}
	var phases []Phase
	reply, err := ollamaOn(t, server, Options{}).Chat(t.Context(), Request{
		Model: tiny, System: "s", User: "u", Prefill: "p", Schema: []byte(schema), Stop: []string{"END"},
		Watch: func(p Progress) { phases = append(phases, p.Phase) },
	})
	if err != nil || reply.Text != "word" || reply.PromptTokens != 7 || reply.OutputTokens != 3 {
		t.Fatalf("got %+v, %v", reply, err)
	}
	chat := server.sent()[1]
	for name, want := range map[string]string{"temperature": "0", "seed": "0", "repeat_penalty": "1", "presence_penalty": "0", "frequency_penalty": "0", "num_predict": "4096", "stop": `["END"]`} {
		if got := string(chat.Options[name]); got != want {
			t.Errorf("%s = %q, want %s", name, got, want)
		}
	}
	if got := fmt.Sprint(chat.Messages); got != "[{system s} {user u} {assistant p}]" || string(chat.Format) != schema {
		t.Errorf("messages %s, format %s", got, chat.Format)
	}
	if !slices.Equal(phases, []Phase{Loading, Reading, Writing}) {
		t.Errorf("phases %v", phases)
	}
}

func TestSchemasThatCrashTheRunnerAreNotSent(t *testing.T) {
	server := &stub{}
	for _, schema := range []string{`{"pattern": "^AC-\\d+$"}`, `{"maxLength": 2001}`} {
		_, err := ollamaOn(t, server, Options{}).Chat(t.Context(), Request{Model: tiny, Schema: []byte(schema)})
		if err == nil || len(server.sent()) > 0 {
			t.Errorf("%s was sent", schema)
		}
	}
}

func TestOnlyAFinishedStreamSucceeds(t *testing.T) {
	for name, c := range map[string]struct {
		chat http.HandlerFunc
		kind error
		says string
	}{
		"no last line":        {answer(200, wordLine), ErrCut, "after 1 tokens"},
		"nothing at all":      {answer(200, ""), ErrCut, "after 0 tokens"},
		"half a line":         {answer(200, wordLine+`{"mess`), ErrCut, "try again"},
		"done with no reason": {answer(200, wordLine+`{"done":true}`), ErrCut, "try again"},
		"error in the stream": {answer(200, wordLine+`{"error":"runner died"}`), ErrCut, "runner died"},
		"overflow":            {answer(400, `{"error":"input exceeds the context length"}`), ErrOverflow, "larger window"},
		"unknown model":       {answer(404, `{"error":"not found"}`), ErrUnknownModel, "ollama pull tiny"},
		"empty error":         {answer(502, ""), errRefused, "502"},
		"escape codes":        {answer(500, "out of\x1b[2J\nmemory"), errRefused, "(out of [2J memory)"},
	} {
		_, err := ollamaOn(t, &stub{chat: c.chat}, Options{}).Chat(t.Context(), Request{Model: tiny})
		if err == nil || !errors.Is(errors.Unwrap(err), c.kind) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAReplyThatMeetsItsCapSaysSo(t *testing.T) {
	for _, body := range []string{wordLine + `{"done":true,"done_reason":"length"}`, `{"message":{"content":"` + strings.Repeat("x", maxReplyBytes+1) + `"}}`} {
		reply, err := ollamaOn(t, &stub{chat: answer(200, body)}, Options{}).Chat(t.Context(), Request{Model: tiny})
		if err != nil || !reply.Capped {
			t.Errorf("capped %v, %v", reply.Capped, err)
		}
	}
}

func TestCompleteEndsTheStreamAndTokensAreCalibrated(t *testing.T) {
	calls := 0
	client := ollamaOn(t, &stub{chat: func(w http.ResponseWriter, r *http.Request) {
		if calls++; calls == 1 {
			fmt.Fprint(w, finalLine)
			return
		}
		hangAfter(strings.Repeat(wordLine, 3))(w, r)
	}}, Options{})
	if _, err := client.Chat(t.Context(), Request{Model: tiny, User: "1234"}); err != nil {
		t.Fatal(err)
	}
	reply, err := client.Chat(t.Context(), Request{Model: tiny, User: "12345678", Complete: func(text string) bool { return len(text) >= 8 }})
	if err != nil || reply.Text != "wordword" || reply.OutputTokens != 2 || reply.PromptTokens != 14 {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestEachWaitHasItsOwnLimit(t *testing.T) {
	const brief = 20 * time.Millisecond
	for doing, c := range map[string]struct {
		server *stub
		limits Limits
	}{
		"loading": {&stub{load: hangAfter("")}, Limits{Load: brief}},
		"reading": {&stub{chat: hangAfter("")}, Limits{FirstToken: brief, Silence: time.Nanosecond}},
		"writing": {&stub{chat: hangAfter(wordLine)}, Limits{Silence: brief}},
	} {
		_, err := ollamaOn(t, c.server, Options{Limits: c.limits}).Chat(t.Context(), Request{Model: tiny})
		if !errors.Is(err, ErrStalled) || !strings.Contains(err.Error(), doing) {
			t.Errorf("%s: got %v", doing, err)
		}
	}
}

func TestCancellingIsNotAServerError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := ollamaOn(t, &stub{chat: hangAfter(wordLine)}, Options{}).Chat(ctx, Request{Model: tiny, Watch: func(p Progress) {
		if p.Phase == Writing {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnAbsentServerIsNamedWithoutItsPassword(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	client, _ := NewOllama(Options{Host: strings.Replace(server.URL, "//", "//me:hunter2@", 1)})
	_, err := client.Describe(t.Context(), "tiny")
	if !errors.Is(err, ErrUnreachable) || !strings.Contains(err.Error(), server.URL) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestAStreamIsReadOnAfterItHasGivenEnough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := newLink(&url.URL{}, Options{})
		reply, err := server.stream(t.Context(), Request{Model: tiny, Stop: []string{"."}}, func(ctx context.Context, _ Request, take func(piece)) error {
			take(piece{text: "one."})
			if time.Sleep(time.Millisecond); ctx.Err() != nil {
				t.Error("it hung up between two pieces that came together")
			}
			take(piece{text: "two"})
			<-ctx.Done()
			return ctx.Err()
		})
		if err != nil || reply.Text != "one" {
			t.Errorf("got %+v, %v", reply, err)
		}
	})
}
