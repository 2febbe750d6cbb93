package evidence

import (
	"regexp"
	"slices"
	"strings"

	"assay/specs"
)

// The rules under which a requirement is reported: code lacks what it names, or the reviewer finds it unmet.
const (
	RuleNameMissing = "requirement-missing"
	RuleUnmet       = "requirement-unmet"
)

// Requirement is one item of what a spec says to build. Unless it is Proved, its Reason says what is known of it.
type Requirement struct {
	specs.Item
	// Proved is set when criteria of its own are verified, or verified criteria use all the code that it quotes.
	Proved bool   `json:"proved"`
	Reason string `json:"reason,omitempty"`
}

// Unproved lists the requirements that no check proves.
func (t Table) Unproved() []Requirement {
	return slices.DeleteFunc(slices.Clone(t.Requirements), func(r Requirement) bool { return r.Proved })
}

// Uncovered lists the requirements for the reviewer to judge: those that the spec gives no criteria of their own.
func Uncovered(c specs.Contract) []specs.Item {
	return slices.DeleteFunc(slices.Clone(c.Requirements), func(item specs.Item) bool {
		return !c.IsDrafted() && slices.ContainsFunc(c.Criteria, func(k specs.Criterion) bool { return k.Requirement == item.ID })
	})
}

var (
	quotedCode = regexp.MustCompile("`[^`(]*")
	codeSpan   = regexp.MustCompile("`[^`]+`")
	codeWord   = regexp.MustCompile(`[\pL_][\pL\pN_]*`)
)

// WordsOf lists the words of some criteria, and of their commands.
func WordsOf(criteria []specs.Criterion) map[string]bool {
	words := map[string]bool{}
	for _, c := range criteria {
		text := c.Text + " " + c.Command
		for _, step := range c.Console {
			text += " " + step.Command + " " + step.Output
		}
		for _, word := range codeWord.FindAllString(text, -1) {
			words[word] = true
		}
	}
	return words
}

// isUsedBy reports whether a requirement quotes code, and all of it but parameters, placeholders and files is among some words.
func isUsedBy(text string, files []string, words map[string]bool) bool {
	var quoted, paths []string
	for _, span := range codeSpan.FindAllString(text, -1) {
		if names := codeWord.FindAllString(quotedCode.FindString(span), -1); slices.Contains(files, strings.Trim(span, "`")) {
			paths = append(paths, names...)
		} else {
			quoted = append(quoted, slices.DeleteFunc(names, func(name string) bool { return name == strings.ToUpper(name) })...)
		}
	}
	if len(quoted) == 0 {
		quoted = paths
	}
	return len(quoted) > 0 && !slices.ContainsFunc(quoted, func(name string) bool { return !words[name] })
}

func (d Dossier) opinion(id string) *Opinion {
	if i := slices.IndexFunc(d.Opinions, func(o Opinion) bool { return o.Criterion == id }); i >= 0 {
		return &d.Opinions[i]
	}
	return nil
}

// unmet makes an error of each objection to a requirement, since no check of the spec's answers it.
func (d Dossier) unmet() []Finding {
	var findings []Finding
	for _, item := range Uncovered(d.Contract) {
		if o := d.opinion(item.ID); o != nil && !o.Met {
			findings = append(findings, Finding{Rule: RuleUnmet, Severity: Error, Requirement: item.ID, Message: "the reviewer finds " + item.ID + " unmet: " + item.Text, Detail: o.Fix})
		}
	}
	return findings
}

func (d Dossier) requirements(table Table) []Requirement {
	var verified []specs.Criterion
	open, owned := map[string]bool{}, map[string]bool{}
	for _, row := range table.Rows {
		if owned[row.Criterion.Requirement] = true; row.Status == Verified {
			verified = append(verified, row.Criterion)
		} else {
			open[row.Criterion.Requirement] = true
		}
	}
	words := WordsOf(verified)
	var all []Requirement
	for _, item := range d.Contract.Requirements {
		r := Requirement{Item: item, Reason: "no check proves it"}
		fault := slices.IndexFunc(table.Findings, func(f Finding) bool { return f.Requirement == item.ID })
		switch opinion := d.opinion(item.ID); {
		case fault >= 0 && table.Findings[fault].Rule == RuleUnmet:
			r.Reason = "the reviewer objects: " + table.Findings[fault].Detail
		case fault >= 0:
			r.Reason = table.Findings[fault].Message
		case open[item.ID]:
			r.Reason = "a criterion of it is not verified"
		case owned[item.ID], isUsedBy(item.Text, d.Contract.Files, words):
			r.Proved, r.Reason = true, ""
		case opinion != nil:
			r.Reason += ", and the reviewer finds it met"
		}
		all = append(all, r)
	}
	return all
}
