package llm

import (
	"errors"
	"fmt"
	"slices"
	"testing"
)

func showing(trained int, rest string) string {
	return fmt.Sprintf(`{"model_info":{"general.architecture":"x","x.context_length":%d},%s}`, trained, rest)
}

func TestDescribeNeitherLoadsNorGenerates(t *testing.T) {
	for name, c := range map[string]struct {
		show   string
		window int
		want   Model
	}{
		"short window":              {showing(8192, `"details":{"parameter_size":"134.52M"}`), 0, Model{Window: 8192, Parameters: 134_520_000}},
		"long window":               {showing(262144, `"details":{"parameter_size":"9B"}`), 0, Model{Window: DefaultWindow, Parameters: 9e9}},
		"window set":                {showing(262144, `"template":"{{ .Prompt }}"`), 40000, Model{Window: 40000}},
		"set past its end":          {showing(8192, `"capabilities":["completion","thinking"]`), 40000, Model{Window: 8192}},
		"open template":             {showing(99, `"template":"`+chatML+`"`), 0, Model{Window: 99, Continues: true}},
		"closing template":          {showing(99, `"template":"`+chatML+`<|im_end|>"`), 0, Model{Window: 99}},
		"open renderer":             {showing(99, `"renderer":"qwen3.5"`), 0, Model{Window: 99, Continues: true}},
		"closing renderer":          {showing(99, `"renderer":"gemma4","template":"`+chatML+`"`), 0, Model{Window: 99}},
		"must always think":         {showing(99, `"details":{"family":"gptoss"}`), 0, Model{Window: 99, Thinks: true, Effort: "low"}},
		"can only think":            {showing(99, `"thinking":{"values":[true],"default":true}`), 0, Model{Window: 99, Thinks: true}},
		"renderer in the Modelfile": {showing(99, `"template":"{{ .Prompt }}","modelfile":"FROM x\nRENDERER qwen3.5\n"`), 0, Model{Window: 99, Continues: true}},
		"closed by the Modelfile":   {showing(99, `"template":"`+chatML+`","modelfile":"RENDERER gemma4"`), 0, Model{Window: 99}},
	} {
		server := &stub{shows: map[string]string{"m": c.show}}
		got, err := ollamaOn(t, server, Options{Window: c.window}).Describe(t.Context(), "m")
		c.want.Name = "m"
		if err != nil || got != c.want || len(server.sent()) > 0 {
			t.Errorf("%s: got %+v, %v after %d chats", name, got, err, len(server.sent()))
		}
	}
}

func TestAJinjaTemplateIsRenderedByTheServerInTheRunsWindow(t *testing.T) {
	for rendered, want := range map[string]bool{"assistant: begun": true, "begun<end>assistant:": false} {
		server := &stub{
			shows: map[string]string{"m": showing(4000, `"template":"{% for m in messages %}"`)},
			chat:  answer(200, fmt.Sprintf(`{"_debug_info":{"rendered_template":%q}}`, rendered)),
		}
		got, err := ollamaOn(t, server, Options{}).Describe(t.Context(), "m")
		if chat := server.sent()[0]; err != nil || got.Continues != want || !chat.RenderOnly || string(chat.Options["num_ctx"]) != "4000" {
			t.Errorf("%q: got %+v, %v from %+v", rendered, got, err, chat)
		}
	}
}

func mixedServer() *stub {
	return &stub{
		tags:  `{"name":"chat"},{"name":"vectors"},{"name":"damaged"},{"name":"big:120b-cloud"},{"name":"alias:latest","remote_host":"https://models.invalid"}`,
		shows: map[string]string{"chat": `{}`, "vectors": `{"capabilities":["embedding"]}`, "alias": `{}`},
	}
}

func TestModelsListsChatModelsAndMarksRemoteOnes(t *testing.T) {
	server := mixedServer()
	models, err := ollamaOn(t, server, Options{}).Models(t.Context())
	want := []Model{{Name: "chat", Window: DefaultWindow}, {Name: "big:120b-cloud", Window: DefaultWindow, Remote: true}, {Name: "alias:latest", Window: DefaultWindow, Remote: true}}
	if err != nil || !slices.Equal(models, want) || len(server.shown) != 3 {
		t.Errorf("got %+v, %v after showing %v", models, err, server.shown)
	}
}

func TestRemoteModelsAreRefusedBeforeAnythingIsForwarded(t *testing.T) {
	server := mixedServer()
	client := ollamaOn(t, server, Options{})
	for _, name := range []string{"glm:cloud", "big:120b-Cloud", "big:120b:cloud", "alias"} {
		if _, err := client.Describe(t.Context(), name); !errors.Is(err, ErrRemote) {
			t.Errorf("Describe(%s): %v", name, err)
		}
	}
	for _, model := range []Model{{Name: "glm:cloud"}, {Name: "alias", Remote: true}} {
		if _, err := client.Chat(t.Context(), Request{Model: model}); !errors.Is(err, ErrRemote) {
			t.Errorf("Chat(%s): %v", model.Name, err)
		}
	}
	if len(server.shown)+len(server.sent()) > 0 {
		t.Errorf("the server got %v and %v", server.shown, server.sent())
	}
	if model, err := ollamaOn(t, server, Options{AllowRemote: true}).Describe(t.Context(), "alias"); err != nil || !model.Remote {
		t.Errorf("allowed: got %+v, %v", model, err)
	}
}

func TestDescribeRefusesWhatCannotDoTheWork(t *testing.T) {
	for _, name := range []string{"absent", "vectors", "", "no such name"} {
		if _, err := ollamaOn(t, mixedServer(), Options{}).Describe(t.Context(), name); !errors.Is(err, ErrUnknownModel) {
			t.Errorf("%q: got %v", name, err)
		}
	}
	if _, err := ollamaOn(t, &stub{version: "0.9.6"}, Options{}).Describe(t.Context(), "chat"); !errors.Is(err, ErrOldServer) {
		t.Errorf("old server: got %v", err)
	}
}
