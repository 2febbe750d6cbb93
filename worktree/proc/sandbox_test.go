package proc

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWritesStayInside(t *testing.T) {
	eachSandbox(t, ofWrites, func(b *bench) {
		outside := b.TempDir()
		kept := write(b.T, "kept", outside, "file")
		b.Policy.Readable = []string{outside}
		b.expect(true, `mkdir a b && echo x >a/f && mv a/f b/f && cat `+kept)
		b.expect(true, `t=$(mktemp -d) && echo x >"$t/f" && echo x >"$HOME/.cache-file"`)
		b.expect(false, "echo lost >"+kept)
		b.expect(false, "rm "+kept)
		b.expect(false, "ln -s "+kept+" link && echo lost >link")
		if text, _ := os.ReadFile(kept); string(text) != "kept" {
			b.Errorf("the file outside holds %q", text)
		}
	})
}

func TestGitLinkIsReadOnly(t *testing.T) {
	eachSandbox(t, ofGitLink, func(b *bench) {
		write(b.T, "gitdir: elsewhere", b.Dir, ".git")
		b.expect(true, "cat .git")
		b.expect(false, "echo x >.git")
		b.expect(false, "rm -f .git")
	})
}

func TestHomeShowsOnlyToolchains(t *testing.T) {
	eachSandbox(t, ofHome, func(b *bench) {
		home := b.TempDir()
		b.Setenv("HOME", home)
		for _, name := range []string{"CARGO_HOME", "GOPATH", "NPM_CONFIG_USERCONFIG"} {
			b.Setenv(name, "")
		}
		b.Setenv("PATH", strings.Join([]string{home, home + "/.cargo/bin", home + "/kit/bin", os.Getenv("PATH")}, ":"))
		write(b.T, "#!/bin/sh\necho hello", home, "kit/bin/greet")
		b.expect(true, "greet")
		b.Policy.Network = true
		for name, shown := range map[string]bool{
			".ssh/id": false, ".cargo/credentials.toml": false, "kit/notes": false, ".local/share/keyrings/login": false,
			".cargo/registry/crate": true, "go/pkg/mod/module": true, "kit/lib/library": true,
		} {
			b.expect(shown, "grep word "+write(b.T, "word", home, name))
		}
		b.expect(true, "grep registry "+write(b.T, "registry=https://mirror.test/", home, ".npmrc"))
		b.expect(false, "grep mirror "+write(b.T, "//mirror.test/:_authToken=abc", home, ".npmrc"))
		const authority = `ca="-----BEGIN CERTIFICATE-----\nkey=x\n-----END CERTIFICATE-----"`
		b.expect(true, "grep ca "+write(b.T, authority, home, ".npmrc"))
		b.expect(false, "grep ca "+write(b.T, authority+"\n_authToken=abc", home, ".npmrc"))
	})
}

// elsewhere makes a folder that is in neither the home folder nor a temporary one, as a project under /srv is.
func elsewhere(b *bench) string {
	b.Setenv("HOME", b.TempDir())
	dir, err := os.MkdirTemp(".", "elsewhere")
	if err != nil {
		b.Skip(err)
	}
	dir, _ = filepath.Abs(dir)
	b.Cleanup(func() { os.RemoveAll(dir) })
	folders := privateFolders
	privateFolders = nil
	b.Cleanup(func() { privateFolders = folders })
	b.Setenv("TMPDIR", b.TempDir())
	return dir
}

func TestOtherProjectsAreHiddenAndToolsAreNot(t *testing.T) {
	eachSandbox(t, ofHome, func(b *bench) {
		root := elsewhere(b)
		b.expect(false, "grep word "+write(b.T, "word", root, "shop/.env"))
		b.expect(false, "mkdir -p "+root+"/shop/made")
		write(b.T, "hello", root, "tool-2/lib/greeting")
		write(b.T, "#!/bin/sh\ncat "+root+"/tool/lib/greeting", root, "tool-2/bin/greet")
		write(b.T, "#!/bin/sh\n", root, "shop/deploy")
		links := b.TempDir()
		if err := errors.Join(os.Symlink("tool-2", root+"/tool"), os.Symlink(root+"/tool/bin/greet", links+"/greet"), os.Symlink(root+"/shop/deploy", links+"/deploy")); err != nil {
			b.Fatal(err)
		}
		b.Setenv("PATH", links+":"+os.Getenv("PATH"))
		b.expect(true, "greet && deploy")
		b.Setenv("GOPROXY", "file://"+root+"/mirror,off")
		b.Policy.Network = true
		b.expect(true, "cat "+write(b.T, "", root, "mirror/list"))
		b.expect(false, "grep word "+root+"/shop/.env")
	})
}

func TestModesOutsideStay(t *testing.T) {
	eachSandbox(t, ofModes, func(b *bench) {
		hidden, shown := write(b.T, "", b.TempDir(), ".env"), write(b.T, "", b.TempDir(), "file")
		b.Policy.Readable = []string{shown}
		b.expect(false, "chmod 777 "+hidden)
		b.expect(false, "chmod 777 "+shown)
		b.expect(false, "ln -s "+hidden+" link && chmod 777 link")
		b.expect(true, "mkdir a && touch a/f && chmod 700 a/f && chmod -R go-r . && cp -p a/f g")
		if slices.Contains(b.box.Confined, ofNames) {
			b.expect(false, "touch "+shown)
			b.expect(false, "ls "+hidden)
		}
	})
}

func TestSeatbeltProfile(t *testing.T) {
	const odd = `/Users/a") (allow default) ("`
	j := job{Dir: "/work", View: view{Areas: []area{{Path: "/T", Access: shared}, {Path: odd, Access: blank}, {Path: "/work", Access: writable}, {Path: "/work/.git", Access: readable}}}}
	for _, j.Network = range []bool{false, true} {
		args := seatbeltArguments(j)
		profile := args[len(args)-1]
		if !slices.Contains(args, "P1="+odd) || strings.Contains(profile, "(allow default)") || strings.Count(profile, "(") != strings.Count(profile, ")") {
			t.Errorf("a path became part of the profile, or it is not well formed: %q", args)
		}
		if strings.Contains(profile, `(remote ip "*:*")`) != j.Network || strings.Contains(profile, "SecurityServer") != j.Network {
			t.Errorf("with network %v:\n%s", j.Network, profile)
		}
		rest := profile
		for _, rule := range []string{
			"(deny default)", `(allow file-read* file-write* (subpath (param "P0")))`, `(deny file-read* file-write* network-bind network-outbound (subpath (param "P1")))`,
			`network-outbound (subpath (param "P2")))`, `(deny file-write* (subpath (param "P3")))`, "(allow file-read-metadata",
		} {
			var found bool
			if _, rest, found = strings.Cut(rest, rule); !found {
				t.Fatalf("%s is missing or out of order in:\n%s", rule, profile)
			}
		}
	}
}

func TestInnermostFolderWins(t *testing.T) {
	eachSandbox(t, ofHome, func(b *bench) {
		root := b.TempDir()
		b.Policy.Hidden = []string{root + "/checkout", write(b.T, "word", root, ".env")}
		b.Policy.Readable = []string{root, root + "/checkout/node_modules"}
		b.Policy.Writable = append(b.Policy.Writable, root+"/checkout/cache")
		b.expect(true, "grep word "+write(b.T, "word", root, "beside"))
		b.expect(false, "grep word "+root+"/.env")
		b.expect(false, "grep word "+write(b.T, "word", root, "checkout/main.py"))
		b.expect(true, "grep word "+write(b.T, "word", root, "checkout/node_modules/index.js"))
		b.expect(true, "touch "+root+"/checkout/cache/entry")
	})
}

func TestFolderNamedThroughSymlink(t *testing.T) {
	eachSandbox(t, ofWrites, func(b *bench) {
		alias := filepath.Join(b.TempDir(), "an alias")
		if err := os.Symlink(b.Dir, alias); err != nil {
			b.Fatal(err)
		}
		b.Dir, b.Policy.Writable = alias, []string{alias}
		b.expect(true, "touch '"+alias+"/made' && test -f made")
	})
}

func TestEnvironmentIsAnAllowList(t *testing.T) {
	t.Setenv("SERVICE_TOKEN", "a")
	t.Setenv("APP_MODE", "b")
	t.Setenv("HTTPS_PROXY", "c")
	eachSandbox(t, ofEnv, func(b *bench) {
		b.Env, b.Policy.PassEnv = []string{"GIVEN=d"}, []string{"APP_*"}
		for network, want := range map[bool]string{false: "bd\n", true: "bcd\n"} {
			b.Policy.Network = network
			if got := b.expect(true, `echo "$SERVICE_TOKEN$APP_MODE$HTTPS_PROXY$GIVEN"`); got != want {
				b.Errorf("with network %v got %q, want %q", network, got, want)
			}
		}
	})
}

// play returns the command that makes the test binary act a part.
func (b *bench) play(part string) string {
	self, _ := os.Executable()
	b.Policy.Readable = append(b.Policy.Readable, self)
	return "PROC_PART=" + part + " " + self
}

func listen(b *bench, network, address string) string {
	listener, err := net.Listen(network, address)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { listener.Close() })
	return " " + network + " " + listener.Addr().String()
}

func TestOnlyOwnLoopbackIsReached(t *testing.T) {
	eachSandbox(t, ofWrites, func(b *bench) { b.expect(true, b.play("serve")) })
	eachSandbox(t, ofLoopback, func(b *bench) {
		command := b.play("dial") + listen(b, "tcp", "127.0.0.1:0")
		b.expect(false, command)
		b.Policy.Network = true
		b.expect(true, command)
	})
}

func TestDatagramsStayWithinTheCommand(t *testing.T) {
	eachSandbox(t, ofLoopback, func(b *bench) {
		host, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err != nil {
			b.Fatal(err)
		}
		defer host.Close()
		b.expect(true, `python3 -c 'import socket as s
a, b = s.socket(type=s.SOCK_DGRAM), s.socket(type=s.SOCK_DGRAM)
a.bind(("127.0.0.1", 0)); b.sendto(b"x", a.getsockname()); a.sendmsg([b"y"], [], 0, a.recvfrom(1)[1]); assert b.recv(1) == b"y"'`)
		_, port, _ := net.SplitHostPort(host.LocalAddr().String())
		b.expect(true, `python3 -c 'import socket as s; s.socket(type=s.SOCK_DGRAM).sendto(b"leak", ("127.0.0.1", `+port+`))' || true`)
		if _, err := host.WriteTo([]byte("mine"), host.LocalAddr()); err != nil {
			b.Fatal(err)
		}
		first := make([]byte, 4)
		if _, _, err := host.ReadFrom(first); err != nil || string(first) != "mine" {
			b.Errorf("the host's port got %q, %v", first, err)
		}
	})
}

func TestHostSocketsAreOutOfReach(t *testing.T) {
	eachSandbox(t, ofSockets, func(b *bench) {
		dir, err := os.MkdirTemp("", "socket")
		if err != nil {
			b.Fatal(err)
		}
		defer os.RemoveAll(dir)
		command := b.play("dial") + listen(b, "unix", dir+"/s")
		b.expect(false, command)
		b.Policy.Writable = append(b.Policy.Writable, dir)
		b.expect(true, command)
	})
}

func TestMemoryLimit(t *testing.T) {
	eachSandbox(t, ofMemory, func(b *bench) {
		const allocate = "dd if=/dev/zero count=1 of=/dev/null bs=200M"
		b.expect(true, allocate)
		b.Policy.Memory = 64 << 20
		b.expect(false, allocate)
	})
}

func TestToolchainsWork(t *testing.T) {
	for _, command := range []string{
		"go env GOMODCACHE", "git config --list", "cargo --version", "npm --version", "echo | cat /dev/stdin", `python3 -c 'import os; os.openpty()'`,
		`python3 -c 'import multiprocessing; multiprocessing.Lock()'`, `node -e 'new WebAssembly.Memory({initial: 1})'`,
	} {
		if exec.Command("sh", "-c", command).Run() == nil {
			eachSandbox(t, ofHome, func(b *bench) { b.expect(true, command) })
		}
	}
}
