package specs

import (
	"slices"
	"strings"
)

var (
	urlShape      = pattern(`^https?://[\w.-]+\.[a-z]{2,}(?:/[\w./-]*)?`)
	endpointShape = pattern(`^(?:GET|POST|PUT|PATCH|DELETE) (/[A-Za-z][\w./-]*)`)
	headerShape   = pattern(`^([A-Z][A-Za-z]*(?:-[A-Z][A-Za-z]*)*)(?::.*)?$`)
	variableShape = pattern(`^\$?([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)$`)
	// messageShape has no digit or placeholder, which code would fill in.
	messageShape = pattern(`^"?([\pL][\pL ,.!-]* [\pL ,.!-]*)"?$`)
	messageLead  = pattern(`(?i)\b(?:the|exact|error) message:?\s*$`)
	bareMessage  = pattern(`(?i)\b((?:the|exact|error) message:?\s*)"([^"` + "`" + `]+)"`)
)

// findLiterals adds the text that must appear in the code, and the environment
// variables among it. A missed literal costs little and a wrong one fails good
// code, so examples, optional criteria and anything negated give none.
func findLiterals(c Contract) ([]Literal, []Setting) {
	c.Literals, c.Settings = slices.Clone(c.Literals), slices.Clone(c.Settings)
	for _, item := range c.demands() {
		readLiterals(&c, item, true)
	}
	for _, criterion := range c.Criteria {
		if len(criterion.Examples) == 0 && criterion.Priority == Must && criterion.Blocked == "" {
			readLiterals(&c, Item{Text: criterion.Text, Source: criterion.Source}, false)
		}
	}
	return distinctBy(c.Literals, func(l Literal) string { return l.Text }), distinctBy(c.Settings, func(s Setting) string { return s.Name })
}

// readLiterals takes addresses only from a demand: in a criterion they are test data.
func readLiterals(c *Contract, item Item, demand bool) {
	if !strings.ContainsAny(item.Text, "`\"") {
		return
	}
	said := phrase(quoted().ReplaceAllString(prose(item.Text), " "))
	if mentions(said, "not|no|never|without|instead|remove|removes|removed|rename|renamed|replace|replaces|e g|example|such as|like|see") {
		return
	}
	spans, _ := codeSpans(bareMessage().ReplaceAllString(item.Text, "$1`$2`"))
	for _, s := range spans {
		text := ""
		if match := variableShape().FindStringSubmatch(s.code); match != nil && mentions(said, "environment|env") {
			text = match[1]
			c.Settings = append(c.Settings, Setting{Name: text, Required: mentions(said, "required"), Secret: looksSecret(text), Source: item.Source})
		} else if match := headerShape().FindStringSubmatch(s.code); match != nil && mentions(said, "header|headers") && isOwnHeader(match[1]) {
			text = match[1]
		} else if match := messageShape().FindStringSubmatch(s.code); match != nil && messageLead().MatchString(s.before) {
			text = match[1]
		} else if demand {
			text = address(s.code)
		}
		if text != "" {
			c.Literals = append(c.Literals, Literal{Text: text, Source: item.Source})
		}
	}
}

// isOwnHeader leaves out the headers that HTTP libraries set unasked.
func isOwnHeader(name string) bool {
	return name == "Authorization" || strings.Contains(name, "-") && !strings.HasPrefix(name, "Content-")
}

// address is the fixed start of a URL or of an endpoint's path, or "".
func address(code string) string {
	if match := endpointShape().FindStringSubmatch(code); match != nil {
		parts := strings.Split(match[1], "/")
		if id := slices.IndexFunc(parts, func(part string) bool { return part != "" && strings.Trim(part, "0123456789") == "" }); id > 0 {
			parts = parts[:id]
		}
		return strings.TrimRight(strings.Join(parts, "/"), "/")
	}
	return strings.TrimRight(urlShape().FindString(code), "/")
}

var nameShape = pattern(`^(?:[A-Za-z]+\d?(?:_[A-Za-z]+\d?)+|[a-z]+[A-Z]\w*|[a-z]+/[a-z+-]+)$`)

// fixedPart is what code must spell out of a proposed literal, or "" if it is
// plain words or a sample value.
func fixedPart(text string, inQuotes bool) string {
	if strings.HasPrefix(text, "/") {
		text = "GET " + text
	}
	if fixed := address(text); fixed != "" {
		return fixed
	}
	if match := headerShape().FindStringSubmatch(text); match != nil && isOwnHeader(match[1]) {
		return match[1]
	}
	if nameShape().MatchString(text) || inQuotes && messageShape().MatchString(text) {
		return text
	}
	return ""
}

func looksSecret(name string) bool {
	said := phrase(name)
	return mentions(said, "key|apikey|token|secret|password|passphrase|credential|credentials") && !mentions(said, "public|url|path|file|ttl")
}
