package llm

import (
	"cmp"
	"strings"
	"time"
)

// DefaultWindow bounds a model's window unless one is set: the memory that a
// window takes grows with its length, used or not.
const DefaultWindow = 16384

// Options says where a server is and how to use it.
type Options struct {
	// Host is the server's address. For Ollama, "" means OLLAMA_HOST.
	Host string
	// Key is sent as a bearer token, and to nobody but Host.
	Key string
	// Window, when set, replaces DefaultWindow. A model's own length bounds both.
	Window int
	// AllowRemote permits models that the server runs somewhere else.
	AllowRemote bool
	Limits      Limits
}

// Limits bounds each kind of waiting. A call that keeps writing has no limit.
// A zero field takes its default.
type Limits struct {
	// Lookup bounds a question about the server or its models.
	Lookup time.Duration
	Load   time.Duration
	// FirstToken covers waiting behind other calls and reading the prompt.
	FirstToken time.Duration
	Silence    time.Duration
	// Pause comes before a failed request is first sent again.
	Pause time.Duration
}

func (l Limits) orDefault() Limits {
	return Limits{
		Lookup:     cmp.Or(l.Lookup, 30*time.Second),
		Load:       cmp.Or(l.Load, 15*time.Minute),
		FirstToken: cmp.Or(l.FirstToken, 30*time.Minute),
		Silence:    cmp.Or(l.Silence, 3*time.Minute),
		Pause:      cmp.Or(l.Pause, 250*time.Millisecond),
	}
}

// window fixes a run's window for a model whose own length is longest, or
// zero if unknown.
func (o Options) window(longest int) int {
	wanted := cmp.Or(max(o.Window, 0), DefaultWindow)
	return min(wanted, cmp.Or(longest, wanted))
}

// permit refuses a model that would carry prompts off the server's machine.
func (o Options) permit(model Model) error {
	if o.AllowRemote || !model.Remote && !isCloudName(model.Name) {
		return nil
	}
	return fail(ErrRemote, "%q runs in the cloud, so your code would leave this machine; choose a local model, or allow remote models in your own configuration", model.Name)
}

func isCloudName(name string) bool {
	_, tag, _ := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ":")
	return tag == "cloud" || strings.HasSuffix(tag, "-cloud") || strings.HasSuffix(tag, ":cloud")
}
