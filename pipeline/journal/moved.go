package journal

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

var recordPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:path|log|prompt|reply|copy)":"(/[^"]*)/assay/runs/\d+/`)
})

// relocated gives a line of the journal in dir the paths that it would have had
// if the repository had always been where it is.
func relocated(line []byte, dir string) []byte {
	quoted, _ := json.Marshal(filepath.Dir(filepath.Dir(filepath.Dir(dir)))) // Strings always encode.
	now := string(quoted[1 : len(quoted)-1])
	seen := map[string]bool{now: true}
	for _, match := range recordPath().FindAllSubmatch(line, -1) {
		was := string(match[1])
		if seen[was] {
			continue
		}
		seen[was] = true
		// The checkout, and a spec in it, move with their git directory.
		from, to := was+"/assay/", now+"/assay/"
		if strings.HasSuffix(was, "/.git") && strings.HasSuffix(now, "/.git") {
			from, to = strings.TrimSuffix(was, ".git"), strings.TrimSuffix(now, ".git")
		}
		line = regexp.MustCompile(`("(?:path|log|prompt|reply|copy|edit)":")`+regexp.QuoteMeta(from)).ReplaceAllFunc(line, func(field []byte) []byte {
			return bytes.Replace(field, []byte(`:"`+from), []byte(`:"`+to), 1)
		})
	}
	return line
}
