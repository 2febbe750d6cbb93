package specs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const productSpecFence = "productspec-"

var productSpecID = pattern(`^(AC|SM|EVAL)-[1-9]\d*$`)

func isProductSpec(matter fields, root *section) bool {
	return matter.get("spec_format_version") != "" || root.has(func(s *section) bool {
		return slices.ContainsFunc(s.blocks, func(b block) bool {
			language, _ := b.fence()
			return strings.HasPrefix(language, productSpecFence)
		})
	})
}

// productSpec reads one ProductSpec document. Its problems carry that
// standard's own error codes as their rules.
type productSpec struct {
	*reader
	problems []Warning
}

func (p *productSpec) invalid(line int, code, text string) {
	p.problems = append(p.problems, Warning{Rule: code, Text: text, Source: p.doc.at(line)})
}

func (r *reader) readProductSpec(matter fields, root *section) error {
	p := productSpec{reader: r}
	r.Format, r.expectsCriteria = formatProductSpec, true
	p.checkFrontMatter(matter)
	p.checkSections(root)
	for _, s := range root.all() {
		s.blocks = slices.DeleteFunc(s.blocks, p.takeBlock)
		if s.topic == topicCriteria && len(r.Criteria) > 0 || s.topic == topicMetrics {
			s.topic = topicContext
		}
	}
	if len(p.problems) > 0 {
		return &LintError{Problems: p.problems}
	}
	r.readIntroduction(root)
	r.Title = oneLine(matter.top().get("title"))
	(&sectionReader{reader: r}).readSection(root, scope{})
	return nil
}

func (p *productSpec) checkFrontMatter(matter fields) {
	if len(matter) == 0 {
		p.invalid(1, "missing_frontmatter", "a ProductSpec begins with front matter: add it, with spec_format_version and title")
		return
	}
	top := matter.top()
	for _, key := range []string{"spec_format_version", "title", "artifact_type", "author", "created_at", "updated_at"} {
		if top.get(key) == "" {
			p.invalid(1, "missing_required_frontmatter", "the front matter has no "+key+": add it")
		}
	}
	for _, f := range top {
		switch value := f.text(); {
		case f.key == "spec_format_version" && value != "0.1":
			p.invalid(f.line, "unsupported_version", fmt.Sprintf("ProductSpec version %q is not supported: use 0.1", value))
		case f.key == "artifact_type" && !slices.Contains([]string{"hypothesis", "prd", "openspec_proposal"}, value):
			p.invalid(f.line, "unsupported_artifact_type", "artifact_type must be hypothesis, prd or openspec_proposal")
		case f.key == "spec_revision" && idNumber("", "-"+value) == 0:
			p.invalid(f.line, "invalid_spec_revision", "spec_revision must be a whole number from 1 up")
		}
	}
	for _, entry := range matter.under("applies_to").entries() {
		if len(entry) != 1 || entry.get("path")+entry.get("component") == "" {
			p.invalid(entry[0].line, "invalid_applies_to", "an applies_to entry needs one path or one component: split or complete it")
		}
	}
}

func (p *productSpec) checkSections(root *section) {
	for _, name := range []string{"Problem", "Hypothesis", "Product Summary", "Scope", "Acceptance Criteria", "Success Metrics"} {
		if !root.has(func(s *section) bool { return phrase(s.heading.title) == phrase(name) }) {
			p.invalid(1, "missing_required_section", fmt.Sprintf("the section %q is missing: add it", name))
		}
	}
}

// takeBlock reads a structured block, and reports whether nothing is left of it for context.
func (p *productSpec) takeBlock(b block) bool {
	language, content := b.fence()
	read := readFields(dedent(content), b.line+1)
	switch language {
	case productSpecFence + "scope":
		p.Requirements = p.addEntries(p.Requirements, read.under("in"))
		p.Exclusions = p.addEntries(p.addEntries(p.Exclusions, read.under("out")), read.under("cut"))
	case productSpecFence + "acceptance-criteria":
		for _, entry := range read.entries() {
			if p.complete(entry, "AC", "invalid_acceptance_criterion", "criterion") {
				p.addCriterion([]string{entry.get("id") + ": " + entry.get("criterion")}, entry[0].line, scope{})
			}
		}
	case productSpecFence + "success-metrics":
		for _, entry := range read.entries() {
			if p.complete(entry, "SM", "invalid_success_metric", "metric", "target", "window") {
				text := fmt.Sprintf("%s: %s, %s", entry.get("metric"), entry.get("target"), entry.get("window"))
				p.Metrics = append(p.Metrics, Item{ID: entry.get("id"), Text: text, Source: p.doc.at(entry[0].line)})
			}
		}
	case productSpecFence + "related-artifacts":
		for _, entry := range read.entries() {
			if problem := artifactProblem(entry); problem != "" {
				p.invalid(entry[0].line, "invalid_related_artifact", "a related artifact "+problem)
			}
		}
		return false
	case productSpecFence + "ai-evals":
		p.warn(p.doc.at(b.line), "unchecked", "AI evals are passed on as context and not run: move what must hold into the criteria")
		return false
	default:
		return false
	}
	return true
}

func (p *productSpec) addEntries(items []Item, list fields) []Item {
	for _, entry := range list.entries() {
		parts := each(entry, func(f field) string {
			if f.key == "" {
				return f.text()
			}
			return f.key + ": " + f.value
		})
		items = p.addItem(items, oneLine(strings.Join(parts, " ")), entry[0].line)
	}
	return items
}

// complete reports whether an entry has a well-formed ID and every key.
func (p *productSpec) complete(entry fields, prefix, code string, keys ...string) bool {
	id := entry.get("id")
	if productSpecID().MatchString(id) && strings.HasPrefix(id, prefix) && !slices.ContainsFunc(keys, func(key string) bool { return entry.get(key) == "" }) {
		return true
	}
	p.invalid(entry[0].line, code, fmt.Sprintf("this entry needs an id such as %s-1, and %s", prefix, strings.Join(keys, ", ")))
	return false
}

func artifactProblem(entry fields) string {
	kind, item := entry.get("type"), entry.get("item_id")
	switch {
	case kind == "":
		return "needs a type"
	case kind == "product_spec" && (entry.get("product_spec_path") == "" || entry.get("url") != ""):
		return "of type product_spec needs a product_spec_path and no url"
	case kind != "product_spec" && (entry.get("url") == "" || entry.get("relation")+entry.get("product_spec_path") != ""):
		return "needs a url, and no relation or product_spec_path"
	case !slices.Contains([]string{"depends_on", "blocks", "supersedes", "relates_to"}, cmp.Or(entry.get("relation"), "relates_to")):
		return "needs a relation of depends_on, blocks, supersedes or relates_to"
	case item != "" && !productSpecID().MatchString(item):
		return "needs an item_id such as AC-1, SM-1 or EVAL-1"
	}
	return ""
}
