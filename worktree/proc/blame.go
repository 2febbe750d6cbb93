package proc

import (
	"regexp"
	"sync"
)

// symptom is output that a limit of the sandbox typically causes.
type symptom struct {
	pattern  *regexp.Regexp
	sentence string
}

var symptoms = sync.OnceValue(func() []symptom {
	return []symptom{
		{
			regexp.MustCompile(`(?i)network is unreachable|ENETUNREACH|EAI_AGAIN|getaddrinfo ENOTFOUND|failure in name resolution|could not resolve host|` +
				`dial tcp: lookup |nodename nor servname|connect: (permission denied|operation not permitted)|connect E(ACCES|PERM)|` +
				`:(5432|3306|6379|27017|9200|5672|11211)\b.{0,40}refused|ECONNREFUSED \S+:(5432|3306|6379|27017|9200|5672|11211)\b`),
			"The sandbox blocks the network, this machine's own servers included; if the command needs it, set sandbox.network in your own configuration.",
		},
		{
			regexp.MustCompile(`sandbox_apply: Operation not permitted`),
			"macOS cannot start one sandbox inside another; turn the command's own off, as with `swift test --disable-sandbox`.",
		},
		{
			regexp.MustCompile(`(?i)read-only file system|\bEROFS\b|(mkdir|cannot create|cannot touch) .{0,200}(permission denied|operation not permitted)|E(ACCES|PERM): [a-z ]+, mkdir`),
			"The sandbox allows writes only to the worktree and a temporary folder; if the command needs another, add it to sandbox.write in your own configuration.",
		},
		{
			regexp.MustCompile(`\bMemoryError\b|(?i:out of memory|cannot allocate memory|allocation failed)|std::bad_alloc|memory allocation of \d+ bytes failed`),
			"The sandbox limits each process's memory; if the command really needs more, raise sandbox.memory in your own configuration.",
		},
		{
			regexp.MustCompile(`(?i:environment variable|env var)\b.{0,60}(not set|unset|missing|required|not defined)|(?i:missing|required) (?i:environment variable|env var)|` +
				`KeyError: '[A-Z][A-Z0-9]*_[A-Z0-9_]+'|\b[A-Z][A-Z0-9]*_[A-Z0-9_]+:? (is not set|must be set|parameter not set|unbound variable)`),
			"The sandbox passes on few environment variables; if the command needs another, add its name to sandbox.env in your own configuration.",
		},
		{
			regexp.MustCompile(`(?im)(/home/|/root/|/Users/|/run/|/opt/|/srv/)\S*: permission denied|(permission denied|EACCES)\W.{0,20}'(/home/|/root/|/Users/|/opt/|/srv/)|` +
				`(/root|/home/[^/\s]+|/Users/[^/\s]+)/\.(aws|ssh|kube|docker|config|netrc)\b.{0,80}no such file|docker\.sock|^bwrap: |` +
				`[\s'"]/(opt|srv)/\S*: (no such file|not found)|no such file.{0,30}'/(opt|srv)/`),
			"The sandbox shows only the system's folders and toolchains; if the command needs another path or a socket, add it to sandbox.read in your own configuration.",
		},
		{
			// This is how macOS words every refusal.
			regexp.MustCompile(`(?i)/\S+: operation not permitted|operation not permitted\W.{0,20}'/`),
			"The sandbox refused a path; if the command needs it, add it to sandbox.read or sandbox.write in your own configuration.",
		},
	}
})

// Blame reads the end of a failed command's output. If the sandbox seems to be
// the cause it returns a sentence that names the setting to change, else "".
func Blame(output string) string {
	tail := output[max(0, len(output)-64<<10):]
	for _, s := range symptoms() {
		if s.pattern.MatchString(tail) {
			return s.sentence
		}
	}
	return ""
}
