package llm

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/ollama/ollama/envconfig"
)

var errAddress = errors.New("the model server's address cannot be read; write it as HOST:PORT or http://HOST:PORT")

// OllamaURL reads an address as Ollama reads OLLAMA_HOST, which "" stands for:
// "box" means port 11434, "http://box" port 80, and an address to listen on
// everywhere means loopback.
func OllamaURL(host string) (*url.URL, error) {
	return parseHost(cmp.Or(host, envconfig.Var("OLLAMA_HOST")), "11434")
}

// parseHost never quotes the address in an error, since it may hold a password.
func parseHost(host, barePort string) (*url.URL, error) {
	host = strings.TrimSpace(host)
	if ip := net.ParseIP(host); ip != nil && strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	bare := !strings.Contains(host, "://")
	if bare {
		host = "http://" + host
	}
	address, err := url.Parse(host)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errAddress
	}
	port := "80"
	switch {
	case address.Port() != "":
		port = address.Port()
	case bare:
		port = barePort
	case address.Scheme == "https":
		port = "443"
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, errAddress
	}
	address.Host = net.JoinHostPort(connectable(address.Hostname()), port)
	address.Path = strings.TrimRight(address.Path, "/")
	address.RawQuery, address.Fragment = "", ""
	return address, nil
}

func connectable(name string) string {
	ip := net.ParseIP(name)
	switch {
	case name == "" || ip.Equal(net.IPv4zero):
		return "127.0.0.1"
	case ip.IsUnspecified():
		return "::1"
	}
	return name
}
