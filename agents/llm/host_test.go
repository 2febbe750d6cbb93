package llm

import (
	"strings"
	"testing"

	"github.com/ollama/ollama/envconfig"
)

func TestAddressesMeanWhatTheyMeanToOllama(t *testing.T) {
	for _, host := range []string{"", "box", "box:1", "http://box", "https://box/ollama", ":9", "0.0.0.0", "0.0.0.0:7", "::", "[::]:7", "[::1]", " 10.0.0.2 "} {
		t.Setenv("OLLAMA_HOST", host)
		want := envconfig.ConnectableHost()
		if host == ":9" {
			want.Host = "127.0.0.1:9"
		}
		if got, err := OllamaURL(""); err != nil || got.String() != want.String() {
			t.Errorf("%q: got %v, %v; want %v", host, got, err, want)
		}
	}
}

func TestABadAddressIsNotQuoted(t *testing.T) {
	for _, host := range []string{"ftp://me:hunter2@box", "http://me:hunter2@box:port", "box:99999"} {
		if _, err := OllamaURL(host); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", host, err)
		}
	}
}

func TestPlainHTTPBypassesProxies(t *testing.T) {
	if client, _ := NewOllama(Options{Host: "box"}); client.transport.Proxy != nil {
		t.Error("the transport consults a proxy")
	}
}
