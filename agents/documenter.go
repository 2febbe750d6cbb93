package agents

import (
	"context"
	"errors"
	"slices"
	"strings"

	"assay/agents/edit"
	"assay/agents/llm"
	"assay/agents/locate"
	"assay/agents/reply"
	"assay/agents/tiny"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
)

// Docs is the documentation of a change.
type Docs struct {
	Files []patch.File
	// Note says why none is needed, and Fallback why the model's was not used.
	Note, Fallback string
}

const nothing = "NOTHING"

// Document changes what a change outdates, where the project keeps it. A feature
// with no such place gets a section of the README, with the examples of the criteria whose IDs are verified.
func (t *Team) Document(ctx context.Context, seat Seat, brief Brief, diff string, verified []string) (Docs, error) {
	documenter := t.roles[Documenter]
	proved := slices.DeleteFunc(buildable(brief.Contract), func(k specs.Criterion) bool { return !slices.Contains(verified, k.ID) })
	job := docsJob{brief: brief, known: newFacts(brief, readDiff(diff), proved), examples: examplesText(proved)}
	writable := func(file string) bool {
		return documenter.grant.writes(file) && patch.CheckWritable(brief.Tree, file) == nil
	}
	if BudgetFor(seat.Model).Strong && documenter.grant.reads(theDocs) {
		job.passages = slices.DeleteFunc(passagesFor(brief, job.known.changed), func(p locate.Place) bool { return !writable(p.File) })
	}
	if page, ok := findReadme(brief); ok && writable(page.path) && isNews(brief, seat.Model, job.known.changed) {
		job.readme = &page
	}
	if len(job.passages) == 0 && job.readme == nil {
		return Docs{Note: "no page needs a change"}, nil
	}
	files, err := t.formFor(seat.Model).document(ctx, seat, job)
	docs := Docs{Files: files}
	if errors.Is(err, ErrUnusable) {
		if docs.Fallback, err = err.Error(), nil; len(job.passages) == 0 {
			docs.Files = job.section(brief.Contract.Goal)
		}
	} else if len(files) == 0 {
		docs.Note = "no page needs a change"
	}
	for _, file := range docs.Files {
		if why := patch.CheckEncoding(brief.read(file.Path), file.Text); why != nil {
			return Docs{Fallback: "no docs, as " + file.Path + " would be damaged: " + why.Error()}, err
		}
	}
	return docs, err
}

// isNews reports whether a change is a feature. A weak planner calls many a fix so, and is believed only where something is declared.
func isNews(brief Brief, m llm.Model, changed change) bool {
	declares := func(file fileDiff) bool {
		return !lang.IsSource(file.path) || slices.ContainsFunc(declarations(brief, file.path), func(d lang.Decl) bool {
			head, _, _ := strings.Cut(d.Signature, "\n")
			return slices.ContainsFunc(change{file}.added(), func(line string) bool { return head != "" && strings.Contains(line, head) })
		})
	}
	return (brief.Plan.Kind == specs.Feature || brief.Plan.Kind == "") && (BudgetFor(m).Strong || tiny.Is(m) || slices.ContainsFunc(changed.work(), declares))
}

// docsJob is what the documenter may change, and what it may say.
type docsJob struct {
	brief    Brief
	known    facts
	passages []locate.Place
	// readme is set where a new section is allowed.
	readme   *readme
	examples string
}

var errHalfWay = errors.New("the text stops half way")

func (t fullForm) document(ctx context.Context, seat Seat, job docsJob) ([]patch.File, error) {
	return ask(ctx, seat, job.question(t.roles[Documenter], seat.Model), func(answer llm.Reply) ([]patch.File, error) {
		if answer.Capped {
			return nil, errHalfWay
		}
		return job.read(strings.ReplaceAll(answer.Text, "\r\n", "\n"))
	})
}

func (j docsJob) question(documenter role, m llm.Model) question {
	c := j.brief.Contract
	forms, old := []section{promptSection}, ""
	if len(j.passages) > 0 {
		forms = append(forms, editSection)
	}
	if j.readme != nil {
		forms, old = append(forms, replySection), j.readme.section(c.Title)
	}
	return question{role: documenter, replyTokens: 500 + 250*len(j.passages), temperature: 0.2, tries: 2, parts: []part{
		contractPart(c, m),
		j.known.changed.part(share(m, 6)),
		{needs: theDocs, most: share(m, 5), rank: 1, fill: func(room int) string {
			return paragraphs(append(each(j.passages, func(p locate.Place) string { return showPlace(j.brief, p, room/len(j.passages)) }),
				titled("A new section replaces this one; keep its lines that are still true:", clip(old, room)))...)
		}},
		fixed(bullets("Not delivered, so do not describe:", slices.Concat(j.brief.Plan.Deferred, j.brief.Plan.Foundation))),
		fixed(documenter.sectionsText(forms)),
	}}
}

func (j docsJob) read(text string) ([]patch.File, error) {
	if strings.HasPrefix(strings.TrimLeft(text, "*` \n"), nothing) {
		return nil, nil
	}
	if actions := reply.Actions(text, reply.Files{Paths: j.brief.Paths}, false); len(actions) > 0 {
		return j.edit(actions)
	}
	if j.readme == nil {
		return nil, errors.New("it is neither an edit nor " + nothing)
	}
	text = plainProse(text)
	return j.section(text), j.known.check(text)
}

func (j docsJob) section(prose string) []patch.File {
	body, title := paragraphs(prose, j.examples), j.brief.Contract.Title
	if name := j.brief.Contract.ProjectName(); strings.HasPrefix(j.readme.text, "# "+name+"\n") {
		// The spec is the project's own, so its words lead the page.
		title = name
	}
	if text := j.readme.with(title, body); body != "" && text != j.readme.text {
		return []patch.File{{Path: j.readme.path, Text: text}}
	}
	return nil
}

// edit applies replacements to the pages that were shown, all or none.
func (j docsJob) edit(actions []reply.Action) ([]patch.File, error) {
	var files []patch.File
	for _, a := range actions {
		file := a.Edit.Path
		switch {
		case a.Verb == reply.Done:
			continue
		case a.Verb == reply.Malformed:
			return nil, errors.New(a.Text)
		case a.Edit.Kind != edit.Replace || !slices.ContainsFunc(j.passages, func(p locate.Place) bool { return p.File == file }):
			return nil, errors.New("only SEARCH and REPLACE on a page that is shown can be used")
		}
		applied, err := edit.Apply(patch.Overlay(j.brief.Tree, files), file, []edit.Edit{a.Edit}, edit.Task{})
		if err = errors.Join(err, j.known.checkAdded(j.brief.read(file), a.Edit.Text)); err != nil {
			return nil, errors.New(file + ": " + err.Error())
		}
		files = patch.Layered(files, []patch.File{applied.File})
	}
	return files, nil
}
