package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode"
)

// RoleHeader names the calling role, for scripted servers and proxies.
const RoleHeader = "X-Assay-Role"

const (
	dialLimit    = 10 * time.Second
	maxErrorBody = 64 << 10
	maxQuote     = 300
	retries      = 3
)

type roleKey struct{}

// link is the connection to one server, and puts its errors into words.
type link struct {
	Options
	base      *url.URL
	transport *http.Transport
	mu        sync.Mutex
	habits    map[string]habits
	// start says how to start this kind of server, and install how to give it a model.
	start   string
	install func(model string) string
}

func newLink(base *url.URL, o Options) *link {
	o.Limits = o.Limits.orDefault()
	o.Key = strings.TrimSpace(o.Key)
	transport := &http.Transport{
		DialContext:         (&net.Dialer{Timeout: dialLimit}).DialContext,
		TLSHandshakeTimeout: dialLimit,
		IdleConnTimeout:     time.Minute,
	}
	// A proxy could read plain HTTP, and would rarely reach a server on the LAN.
	if base.Scheme == "https" {
		transport.Proxy = http.ProxyFromEnvironment
	}
	return &link{Options: o, base: base, transport: transport, habits: map[string]habits{}}
}

func (l *link) client() *http.Client { return &http.Client{Transport: l} }

// URL is the server's whole address, with any password.
func (l *link) URL() *url.URL { return new(*l.base) }

// Address is the server's address without any password, fit to be shown.
func (l *link) Address() string {
	return l.base.Scheme + "://" + l.base.Host + l.base.Path
}

// RoundTrip sends a request again, after ever longer pauses, while its failure may pass.
func (l *link) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := l.send(request.Clone(request.Context()))
	for retry := range retries {
		if !mayPass(err) || request.Body != nil && request.GetBody == nil {
			break
		}
		select {
		case <-request.Context().Done():
			return nil, err
		case <-time.After(l.Limits.Pause << (2 * retry)):
		}
		again := request.Clone(request.Context())
		if again.GetBody != nil {
			again.Body, _ = again.GetBody() // A body in memory can always be read again.
		}
		response, err = l.send(again)
	}
	return response, err
}

// send makes an error of every status but success. So an error with an
// empty body cannot pass for an empty reply, and no redirect is followed.
func (l *link) send(request *http.Request) (*http.Response, error) {
	if role, ok := request.Context().Value(roleKey{}).(string); ok {
		request.Header.Set(RoleHeader, role)
	}
	if l.Key != "" {
		request.Header.Set("Authorization", "Bearer "+l.Key)
	}
	response, err := l.transport.RoundTrip(request)
	if err != nil {
		return nil, &noAnswer{err}
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
	return nil, &refusal{response.StatusCode, l.quote(cmp.Or(errorText(body), response.Status))}
}

type noAnswer struct{ error }

// dropped tells a server that hung up from one that is not there.
func (n *noAnswer) dropped() bool {
	return errors.Is(n.error, io.EOF) || errors.Is(n.error, io.ErrUnexpectedEOF) || errors.Is(n.error, syscall.ECONNRESET)
}

type refusal struct {
	status int
	text   string
}

func (r *refusal) Error() string { return r.text }

// errorText finds the message in Ollama's and OpenAI's shapes of error.
func errorText(body []byte) string {
	var flat struct{ Error, Message string }
	if json.Unmarshal(body, &flat) == nil && flat.Error+flat.Message != "" {
		return cmp.Or(flat.Error, flat.Message)
	}
	var nested struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &nested) == nil && nested.Error.Message != "" {
		return nested.Error.Message
	}
	return strings.TrimSpace(string(body))
}

// quote makes a server's words one short line with no secret in it.
func (l *link) quote(text string) string {
	password, _ := l.base.User.Password()
	for _, secret := range []string{l.Key, cmp.Or(password, l.base.User.Username())} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[key]")
		}
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.*s", maxQuote, strings.Join(words, " "))
}

// explain gives an error from a request about model, which may be "", its kind
// and its next step.
func (l *link) explain(ctx context.Context, err error, model string) error {
	if ctx.Err() != nil {
		if cause := context.Cause(ctx); errors.Is(cause, ErrStalled) {
			return cause
		}
		return ctx.Err()
	}
	if silent, ok := errors.AsType[*noAnswer](err); ok {
		return fail(ErrUnreachable, "no model server answers at %s (%s); %s", l.Address(), l.quote(silent.Error()), l.start)
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		return l.explainRefusal(refused, model)
	}
	return fail(nil, "the answer from %s cannot be read (%s); check that it is the model server's address", l.Address(), l.quote(err.Error()))
}

func (l *link) explainRefusal(r *refusal, model string) error {
	switch {
	case r.status == http.StatusUnauthorized || r.status == http.StatusForbidden:
		// These answers often quote part of the key, which no search would find.
		return fail(nil, "%s refused access (status %d); check the key in the environment", l.Address(), r.status)
	case r.status == http.StatusNotFound && model != "":
		return l.unknown(model)
	case r.status == http.StatusNotFound || r.status < http.StatusBadRequest:
		return fail(nil, "%s answered with status %d; check that it is the model server's own address", l.Address(), r.status)
	case r.status == http.StatusBadRequest && strings.Contains(strings.ToLower(r.text), "context"):
		return fail(ErrOverflow, "the prompt does not fit the window of %q (%s); set a larger window, or split the spec", model, r.text)
	}
	return fail(errRefused, "%s answered with status %d (%s); look at the server's log, then try again", l.Address(), r.status, r.text)
}

func (l *link) unknown(model string) error {
	return fail(ErrUnknownModel, "%s has no model %q; %s", l.Address(), model, l.install(model))
}

func (l *link) stalled(doing string, limit time.Duration) error {
	return fail(ErrStalled, "%s was silent for %s while %s; check that it is not overloaded, or choose a smaller model", l.Address(), limit, doing)
}

// lookUp asks a question that should be answered at once.
func (l *link) lookUp(ctx context.Context, model string, ask func(context.Context) error) error {
	return l.within(ctx, l.Limits.Lookup, "asked about its models", model, ask)
}

func (l *link) within(ctx context.Context, limit time.Duration, doing, model string, ask func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, l.stalled(doing, limit))
	defer cancel()
	if err := ask(ctx); err != nil {
		return l.explain(ctx, err, model)
	}
	return nil
}
