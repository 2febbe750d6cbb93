package python

import (
	"regexp"
	"strings"
	"sync"

	"assay/pipeline/lang/syntax"
)

var (
	demoStatement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:print\(|assert\b|if __name__)`) })
	takesSelf     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bdef \w+\(\s*(?:self|cls)\b|^\s*@staticmethod`) })
)

func (Python) IsDemo(statement string) bool { return demoStatement().MatchString(statement) }

func (Python) Accessor(method syntax.Decl, code string) string {
	if rest, ok := strings.CutPrefix(code, "@"+method.ShortName()+"."); ok && !strings.HasPrefix(rest, "getter") {
		return append(strings.Fields(rest), "")[0]
	}
	return ""
}

func (Python) HasReceiver(code string) (has, needed bool) { return takesSelf().MatchString(code), true }
