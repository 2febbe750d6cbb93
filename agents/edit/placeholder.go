package edit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const placeholderSubject = `(?:code|file|class|functions?|methods?|implementation|logic|body|content|contents|fields|imports|tests|cases|lines|sections?|document|module|definitions)`

var placeholderText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:\.\.\.|…).*\b(?:rest|existing|other|remaining|previous|same|unchanged|omitted|before|more)\b` +
		`|^(?:keep |all )?(?:the )?(?:rest of|existing|other|remaining|previous|original)(?: \w+){0,3} ` + placeholderSubject + `(?: (?:goes |go )?here| as before| as is)?[ .…]*$` +
		`|^(?:the )?(?:rest|everything else|all else|(?:rest of|existing|other|remaining)(?: \w+){0,3} ` + placeholderSubject + `)(?: is| are| remains?| stays?)? (?:unchanged|the same|omitted|as before)\b` +
		`|^(?:unchanged|same as before|no changes|your (?:code|implementation) (?:goes )?here)[ .…]*$` +
		`|\bomitted for brevity\b`)
})

// isPlaceholder reports whether a line stands for text that it leaves out. A
// bare ellipsis is none, since Python means it; one in a comment is.
func isPlaceholder(line string) bool {
	words := strings.Trim(line, "/#*<!->()[]{} \t\r\n")
	return strings.IndexAny(line, "/#<([.…") == 0 && (placeholderText().MatchString(words) || (words == "..." || words == "…") && strings.IndexAny(line, "/#<") == 0)
}

// checkPlaceholders refuses a placeholder, unless old has that line too.
func checkPlaceholders(old, text string) error {
	for _, line := range filledLines(text) {
		if isPlaceholder(line) && !slices.Contains(filledLines(old), line) {
			return fmt.Errorf("`%s` stands in place of real content; leave it out, and write in full what you change", line)
		}
	}
	return nil
}

var lineNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+)(?:[:|→\t]| [ |]| \S|$)`) })

// isNumbered reports whether every line begins with the number after that of the line before.
func isNumbered(text string) bool {
	lines, last := filledLines(text), 0
	for i, line := range lines {
		found := lineNumber().FindStringSubmatch(line)
		if found == nil {
			return false
		}
		number, _ := strconv.Atoi(found[1])
		if i > 0 && number != last+1 {
			return false
		}
		last = number
	}
	return len(lines) > 1 && strings.ContainsAny(text, "(={#")
}
