package script

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/pipeline/lang/syntax"
)

var demoStatement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:console\.log\(|assert\b|if \(require\.main)`) })

func (Script) IsDemo(statement string) bool { return demoStatement().MatchString(statement) }

func (Script) Accessor(method syntax.Decl, code string) string {
	if head, _, _ := strings.Cut(code, "("); slices.Contains(strings.Fields(head), "set") && method.ShortName() != "set" {
		return "setter"
	}
	return ""
}

func (Script) HasReceiver(string) (has, needed bool) { return false, false }
