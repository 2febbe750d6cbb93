package setup

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ollama/ollama/api"
)

// fakeOllama has at most one model, which a pull or an import replaces.
type fakeOllama struct {
	sync.Mutex
	model, size string
	// pull is the stream that a pull gets.
	pull  string
	pulls int
	blobs []string
}

const (
	pulled   = `{"status":"pulling","total":9,"completed":9}` + "\n" + `{"status":"success"}`
	cutPull  = `{"status":"pulling","total":9,"completed":4}`
	noRoute  = `{"error":"no route to the registry"}`
	hubBytes = "weights"
)

func (f *fakeOllama) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.Lock()
	defer f.Unlock()
	body, _ := io.ReadAll(r.Body)
	var request api.CreateRequest
	_ = json.Unmarshal(body, &request)
	switch path := strings.TrimPrefix(r.URL.Path, "/api/"); {
	case path == "tags" && f.model != "":
		fmt.Fprintf(w, `{"models":[{"name":%q}]}`, f.model)
	case path == "show" && request.Model != f.model:
		w.WriteHeader(http.StatusNotFound)
	case path == "show":
		fmt.Fprintf(w, `{"details":{"parameter_size":%q},"template":%q}`, f.size, chatML)
	case path == "pull":
		if f.pulls++; f.pull == pulled {
			f.model = request.Model
		}
		fmt.Fprint(w, f.pull)
	case path == "blobs/sha256:"+digestOf(body):
		f.blobs = append(f.blobs, strings.TrimPrefix(path, "blobs/"))
	case path == "create":
		// From 0.40, only GGUF is imported, and nothing is quantized.
		for name, digest := range request.Files {
			if !slices.Contains(f.blobs, digest) || filepath.Ext(name) != ".gguf" || request.Quantize != "" {
				return
			}
		}
		f.model = request.Model
		fmt.Fprint(w, pulled)
	default:
		fmt.Fprint(w, `{"version":"0.24.0"}`)
	}
}

func digestOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// serveHub has the same content for every file of repository, behind a
// redirect that states its digest. It returns the Range of each download.
func serveHub(t *testing.T, repository string, content []byte) (ranges *[]string) {
	ranges = new([]string)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/store":
			*ranges = append(*ranges, r.Header.Get("Range"))
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
		case strings.HasPrefix(r.URL.Path, "/"+repository+"/"):
			w.Header().Set("X-Linked-Etag", `"`+digestOf(content)+`"`)
			http.Redirect(w, r, "/store", http.StatusFound)
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	t.Cleanup(hub.Close)
	t.Setenv("HF_ENDPOINT", hub.URL)
	return ranges
}

func TestEnsureModelTriesItsSourcesInOrder(t *testing.T) {
	genuine := toy
	t.Cleanup(func() { toy = genuine })
	toy.hub.files = []hubFile{{"model.safetensors", digestOf([]byte(hubBytes))}}
	toy.hub.convert = func(string) ([]byte, error) { return []byte("GGUF"), nil }
	first := recommend(thisMachine(), "0.24.0", firstDownloadBytes).name
	for name, c := range map[string]struct {
		server       *fakeOllama
		hubHas, ask  string
		declined     bool
		want, refuse string
		pulls        int
	}{
		"installed":              {server: &fakeOllama{model: "mine", size: "7B"}, want: "mine"},
		"registry":               {server: &fakeOllama{pull: pulled}, want: first, pulls: 1},
		"hub after a cut pull":   {server: &fakeOllama{pull: cutPull}, hubHas: smallCoder.hub.repository, want: smallCoder.name, pulls: 1},
		"last resort":            {server: &fakeOllama{pull: noRoute}, hubHas: toy.hub.repository, want: Toy, pulls: 1},
		"toy by name":            {server: &fakeOllama{pull: pulled}, hubHas: toy.hub.repository, ask: Toy, want: Toy},
		"better than the toy":    {server: &fakeOllama{model: Toy, size: "135M", pull: pulled}, want: first, pulls: 1},
		"content with the toy":   {server: &fakeOllama{model: Toy, size: "135M", pull: pulled}, declined: true, want: Toy},
		"declined":               {server: &fakeOllama{pull: pulled}, declined: true, refuse: "ollama pull " + first},
		"no stand-in for a name": {server: &fakeOllama{pull: noRoute}, hubHas: toy.hub.repository, ask: "other", refuse: "no route", pulls: 1},
		"cloud":                  {server: &fakeOllama{pull: pulled}, ask: "glm:cloud", refuse: "cloud"},
		"nowhere":                {server: &fakeOllama{pull: noRoute}, refuse: "403 Forbidden", pulls: 1},
	} {
		t.Run(name, func(t *testing.T) {
			serveHub(t, c.hubHas, []byte(hubBytes))
			server := httptest.NewServer(c.server)
			defer server.Close()
			model, err := EnsureModel(t.Context(), server.URL, Options{DataDir: t.TempDir(), Model: c.ask, Confirm: func(string) bool { return !c.declined }})
			if model.Name != c.want || c.server.pulls != c.pulls || !strings.Contains(fmt.Sprint(err), c.refuse) {
				t.Errorf("got %q, %v after %d pulls", model.Name, err, c.server.pulls)
			}
			if err == nil && !model.Continues {
				t.Error("the template closes a begun reply")
			}
		})
	}
}

func TestADownloadGoesOnWhereItStoppedAndIsChecked(t *testing.T) {
	content := bytes.Repeat([]byte("ab"), progressStep)
	for name, c := range map[string]struct {
		have   []byte
		pinned string
		good   bool
	}{
		"part":            {content[:10], "", true},
		"all":             {content, "", true},
		"damaged part":    {[]byte("xx"), "", false},
		"not what is due": {content[:10], digestOf(nil), false},
	} {
		ranges := serveHub(t, "a/b", content)
		var shown int64
		d := download{url: hubURL(hubModel{repository: "a/b", revision: "main"}, "f"), path: filepath.Join(t.TempDir(), "f"), sha256: c.pinned, progress: func(done, _ int64) { shown = done }}
		if err := os.WriteFile(d.path, c.have, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := d.run(t.Context())
		kept, _ := os.ReadFile(d.path)
		if (err == nil) != c.good || bytes.Equal(kept, content) != c.good || !c.good && kept != nil {
			t.Errorf("%s: kept %d bytes, %v", name, len(kept), err)
		}
		if (*ranges)[0] != fmt.Sprintf("bytes=%d-", len(c.have)) || len(c.have) < len(content) && shown != int64(len(content)) {
			t.Errorf("%s: asked for %v, showed %d", name, *ranges, shown)
		}
	}
}
