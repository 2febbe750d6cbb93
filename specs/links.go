package specs

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Reference is a document that a spec links or names, as it was when the contract was made.
type Reference struct {
	// File is relative to the project, or absolute if it lies outside.
	File string `json:"file"`
	// Digest is of its words, whatever its line ends and spacing.
	Digest string `json:"digest"`
	// Source is where the spec points to it.
	Source Source `json:"source"`
	Text   string `json:"text"`
}

// NewReference cleans and hashes a document that the spec points to at a place.
func NewReference(doc Document, from Source) Reference {
	text := Clean(doc.Text)
	return Reference{File: doc.Name, Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(oneLine(text)))), Source: from, Text: text}
}

// Link is a file or an address that a spec points to.
type Link struct {
	Target string
	Source Source
	// Meant is set where the spec plainly sends its reader there. A mere name may
	// as well be that of a file which the code is to write.
	Meant bool
}

// IsWeb reports whether the link is an address and no path.
func (l Link) IsWeb() bool { return strings.Contains(l.Target, "://") }

const documentName = `\.(?i:md|markdown|rst|adoc|txt|feature|pdf|docx|html?|json|ya?ml|proto|graphql)`

var (
	// writtenLink is a Markdown link, the definition of one, or Kiro's reference to a file.
	writtenLink = pattern(`(?:^|[^!\w\]])\[[^\[\]]*\]\(\s*(?:<([^<>]+)>|((?:[^()"']|\([^()]*\))+?))\s*(?:["'][^()]*)?\)|^\s*\[[^\[\]^][^\[\]]*\]:\s+<?([^\s<>]*[./][^\s<>]+)|#\[\[file:([^\[\]]+)\]\]`)
	namedFile   = pattern("`([^`\\s][^`]*" + documentName + ")`|[\"“]([^\"“”]+" + documentName + ")[\"”]|(\\w+://[^\\s<>`\")]+|[\\pL\\pN_./~-]+" + documentName + ")\\b")
	sendsReader = pattern(`(?i)\b(?:see|per|according to|follow(?:s|ing)?|based on|refer to|(?:described|documented|specified|defined|detailed|explained|listed|given) (?:in|by|at)|` +
		`(?:api|docs?|documentation|document|spec|specification|reference|manual|schema)(?: (?:is|are))?(?: (?:in|at))?)[\s:(<@*]*(?:the )?(?:file )?$`)
	writesDocument = pattern(`(?i)\b(?:create|add|edit|update|modify|document|write|generate|save|export|delete|remove|rename)s?\b[^,;:]*$`)
	// projectPage is named far more often to be changed than to be read.
	projectPage = pattern(`(?i)^(?:readme|change(?:s|log)|history|news|contributing|license|agents|claude|requirements\W.*txt|cmakelists|index\.html)`)
)

// Links lists what a document points to, outside its code blocks, comments and checks.
func Links(doc Document) []Link {
	lines, err := doc.lines()
	if err != nil {
		return nil
	}
	var links []Link
	for i := 0; i < len(lines); i++ {
		if f, ok := cutFence(lines[i:]); ok {
			i += f.length - 1
		} else if strings.ContainsAny(lines[i], ".]") && !checkLine().MatchString(strings.TrimSpace(lines[i])) {
			links = append(links, linksIn(comment().ReplaceAllString(lines[i], ""), doc.at(i+1))...)
		}
	}
	return distinctBy(links, func(l Link) string { return fmt.Sprint(l.Target, l.Meant) })
}

func linksIn(line string, at Source) (links []Link) {
	const longestLead = 120
	for _, match := range writtenLink().FindAllStringSubmatch(prose(line), -1) {
		target, _, _ := strings.Cut(strings.TrimPrefix(cmp.Or(match[1:]...), "file://"), "#")
		if plain, err := url.PathUnescape(target); err == nil {
			target = plain
		}
		if target != "" && !strings.HasPrefix(target, "mailto:") {
			links = append(links, Link{Target: target, Source: at, Meant: true})
		}
	}
	line = writtenLink().ReplaceAllString(line, " ")
	for _, span := range namedFile().FindAllStringIndex(line, -1) {
		before := lastSentence(line[max(span[0]-longestLead, 0):span[0]])
		link := Link{Target: strings.Trim(line[span[0]:span[1]], "`\"“”"), Source: at, Meant: sendsReader().MatchString(before) && !mentions(phrase(before), "not")}
		switch {
		case link.IsWeb() && !mentions(phrase(before), "see|docs|documentation|documented|described|reference"):
		case strings.HasPrefix(phrase(before), " document ") || strings.Contains(link.Target, "<"):
		case link.Meant, !link.IsWeb() && !writesDocument().MatchString(before) && !projectPage().MatchString(path.Base(link.Target)):
			links = append(links, link)
		}
	}
	return links
}

// On gives the contract what it builds on: the documents, context, warnings and language of a basis.
func (c Contract) On(basis Contract) Contract {
	c.Documents, c.Context, c.Warnings = basis.Documents, slices.Concat(c.Context, basis.Context), slices.Concat(c.Warnings, basis.Warnings)
	if basis.Language != "" {
		if c.Language == "" || c.LanguageFrom == FromAside {
			c.Language = basis.Language
		}
		c.LanguageFrom = fromFrontMatter
	}
	return c.sealed()
}

const earlierHeading = "Earlier, and built already: "

// Sequel is the basis of a follow-up. What this contract demands is context there, since the project's tests hold it by then.
func (c Contract) Sequel() Contract {
	var built page
	built.add(c.Goal)
	for _, item := range slices.Concat(c.Requirements, c.Interfaces) {
		built.add("- " + item.Text)
	}
	for _, criterion := range c.Criteria {
		if criterion.Blocked == "" {
			built.add("- " + criterion.Text)
		}
	}
	sequel := Contract{Language: c.Language, Documents: c.Documents}
	sequel.Context = append(sequel.Context, Section{Heading: c.Title, Text: joinLines(built), Source: Source{File: "earlier spec", Line: 1}})
	sequel.Context = append(sequel.Context, c.Context...)
	for i, section := range sequel.Context {
		sequel.Context[i].Heading = strings.TrimSpace(earlierHeading + strings.TrimPrefix(section.Heading, earlierHeading))
	}
	return sequel
}
