// Package llmtest is a scripted Ollama over HTTP, for tests. It must not be
// imported by the product.
package llmtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/ollama/ollama/api"
	ollamamodel "github.com/ollama/ollama/types/model"

	"assay/agents/llm"
)

// DefaultModel is the one model of a server that was given none.
var DefaultModel = llm.Model{Name: "scripted:9b", Parameters: 9e9, Window: llm.DefaultWindow}

// Call is one request for a reply, as the server received it.
type Call struct {
	Role, Model string
	// User is all that the model has been told in the conversation, and Last the latest of it.
	System, User, Last, Prefill string
	Schema                      json.RawMessage
	// Turns counts the model's earlier replies, and Tools those that it is offered.
	Seed, Turns, Tools int
}

// Answer is what the server does with a call. Stop strings end Text, as on a
// real server; the window and the cap on tokens are not applied.
type Answer struct {
	Text, Thinking string
	Calls          []llm.ToolCall
	// Cut ends the stream after Text with no last line.
	Cut bool
	// Hang sends Text, then waits until the client leaves.
	Hang bool
	// Capped says that the reply ran into its cap.
	Capped bool
	// Status, when set, is an HTTP error with Text as its message.
	Status int
}

// Server is a running scripted Ollama.
type Server struct {
	URL string

	script  func(Call) Answer
	models  []llm.Model
	closing chan struct{}
	mu      sync.Mutex
	calls   []Call
}

// Serve starts a server that lasts until the test ends. Calls that arrive
// together run script together.
func Serve(t testing.TB, script func(Call) Answer, models ...llm.Model) *Server {
	t.Helper()
	if len(models) == 0 {
		models = []llm.Model{DefaultModel}
	}
	s := &Server{script: script, models: models, closing: make(chan struct{})}
	mux := http.NewServeMux()
	mux.HandleFunc("/api/version", func(w http.ResponseWriter, _ *http.Request) {
		send(w, json.RawMessage(`{"version":"0.40.4"}`))
	})
	mux.HandleFunc("/api/tags", s.list)
	mux.HandleFunc("/api/show", s.show)
	mux.HandleFunc("/api/chat", s.chat)
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		close(s.closing)
		server.Close()
	})
	s.URL = server.URL
	return s
}

// Calls lists the calls so far, in order of arrival. Loading a model is no call.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func (s *Server) list(w http.ResponseWriter, _ *http.Request) {
	var list api.ListResponse
	for _, m := range s.models {
		list.Models = append(list.Models, api.ListModelResponse{Name: m.Name, Model: m.Name, Details: details(m), RemoteHost: remoteHost(m)})
	}
	send(w, list)
}

func (s *Server) show(w http.ResponseWriter, r *http.Request) {
	var request api.ShowRequest
	if !receive(w, r, &request) {
		return
	}
	m, ok := s.find(w, request.Model)
	if !ok {
		return
	}
	shown := api.ShowResponse{
		Details:      details(m),
		RemoteHost:   remoteHost(m),
		Template:     "{{ range .Messages }}\n{{ .Role }}: {{ .Content }}{{ end }}",
		Capabilities: []ollamamodel.Capability{ollamamodel.CapabilityCompletion},
		ModelInfo:    map[string]any{"general.architecture": "scripted", "scripted.context_length": cmp.Or(m.Window, llm.DefaultWindow)},
	}
	if m.Tools {
		shown.Capabilities = append(shown.Capabilities, ollamamodel.CapabilityTools)
	}
	if !m.Continues {
		shown.Template += "\nassistant: "
	}
	send(w, shown)
}

func (s *Server) find(w http.ResponseWriter, name string) (llm.Model, bool) {
	i := slices.IndexFunc(s.models, func(m llm.Model) bool { return llm.SameName(m.Name, name) })
	if i < 0 {
		refuse(w, http.StatusNotFound, "model '"+name+"' not found")
		return llm.Model{}, false
	}
	return s.models[i], true
}

func details(m llm.Model) api.ModelDetails {
	return api.ModelDetails{ParameterSize: strconv.FormatFloat(float64(m.Parameters)/1e6, 'f', -1, 64) + "M"}
}

func remoteHost(m llm.Model) string {
	if m.Remote {
		return "https://models.invalid"
	}
	return ""
}

func receive[T any](w http.ResponseWriter, r *http.Request, into *T) bool {
	err := json.NewDecoder(r.Body).Decode(into)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
	}
	return err == nil
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	send(w, struct {
		Error string `json:"error"`
	}{message})
}

// send ignores a write error, which only means that the client has left.
func send[T any](w http.ResponseWriter, line T) { _ = json.NewEncoder(w).Encode(line) }
