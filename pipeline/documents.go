package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/specs"
	"assay/specs/source"
)

const mostDocuments = 100

// linked reads the documents that a spec points to, as the basis of its contract, with a
// warning for each that cannot be read. specFile is the person's own file, if there is
// one. known are those of an earlier contract, which stand in for files that have gone.
func (c compiler) linked(doc specs.Document, specFile string, known []specs.Reference) (basis specs.Contract) {
	var web []specs.Link
	size := 0
	for _, link := range specs.Links(doc) {
		if link.IsWeb() {
			web = append(web, link)
			continue
		}
		found, err := c.follow(link, specFile, known)
		has := func(same func(specs.Reference) bool) bool { return slices.ContainsFunc(basis.Documents, same) }
		switch {
		case errors.Is(err, errNoDocument), err == nil && has(func(r specs.Reference) bool { return r.File == found.File }):
		case errors.Is(err, errMissing) && (!link.Meant || has(func(r specs.Reference) bool { return path.Base(r.File) == path.Base(link.Target) })):
		case err == nil && (size+len(found.Text) > specs.MaxBytes || len(basis.Documents) == mostDocuments):
			err = fmt.Errorf("a spec's documents may number %d and hold %d MB of text; link only those that are needed", mostDocuments, specs.MaxBytes>>20)
			fallthrough
		case err != nil:
			basis.Warnings = append(basis.Warnings, specs.Warning{Rule: "link", Source: link.Source, Text: fmt.Sprintf("%q was not read: %v", link.Target, err)})
		default:
			basis.Documents, size = append(basis.Documents, found), size+len(found.Text)
		}
	}
	if len(web) > 0 {
		more := ""
		if len(web) > 1 {
			more = fmt.Sprintf(" (and %d more)", len(web)-1)
		}
		basis.Warnings = append(basis.Warnings, specs.Warning{Rule: "link", Source: web[0].Source,
			Text: fmt.Sprintf("%q%s was not read: assay fetches nothing from the network; if the work needs it, save it in the project and link that file", web[0].Target, more)})
	}
	return basis
}

var (
	errMissing = errors.New("there is no such file; correct the link, or put the file there")
	// errNoDocument is for code, data and the spec itself, which reach the roles in other ways.
	errNoDocument = errors.New("it is no document")
	apiSchema     = regexp.MustCompile(`(?m)(?:^|[{,])\s*"?(?:openapi|swagger|asyncapi|\$schema)"?\s*:`)
)

// follow reads the file that a link leads to from the spec's folder, the project's or the working one.
func (c compiler) follow(link specs.Link, specFile string, known []specs.Reference) (specs.Reference, error) {
	if at := slices.IndexFunc(known, func(r specs.Reference) bool { return r.File == link.Target }); at >= 0 {
		return c.refreshed(known[at]), nil
	}
	if lang.LanguageOf(link.Target) != "" {
		return specs.Reference{}, errNoDocument
	}
	for _, folder := range []string{filepath.Dir(cmp.Or(specFile, c.dir+"/")), c.root, c.dir, "/"} {
		file, err := filepath.EvalSymlinks(filepath.Join(folder, link.Target))
		if err != nil || folder == "/" && !filepath.IsAbs(link.Target) {
			continue
		}
		if file == resolved(specFile) {
			return specs.Reference{}, errNoDocument
		}
		doc, err := c.readDocument(file, resolved(specFile))
		if isData := slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(file)); isData && !link.Meant && !apiSchema.MatchString(doc.Text) {
			err = errNoDocument
		}
		return specs.NewReference(doc, link.Source), err
	}
	return specs.Reference{}, errMissing
}

// resolved is a path without its symbolic links, or as it is if it leads nowhere.
func resolved(file string) string {
	if real, err := filepath.EvalSymlinks(file); err == nil && file != "" {
		return real
	}
	return file
}

func within(folder, file string) (string, bool) {
	relative, err := filepath.Rel(resolved(folder), file)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// readDocument reads a file of the project or of the spec's folder, unless it may hold secrets. Neither path has a symbolic link.
func (c compiler) readDocument(file, specFile string) (specs.Document, error) {
	name, inProject := within(c.root, file)
	beside, besideSpec := within(filepath.Dir(specFile), file)
	judged := name
	if !inProject {
		name, judged = file, beside
	}
	switch info, err := os.Stat(file); {
	case !inProject && (!besideSpec || specFile == ""):
		return specs.Document{}, errors.New("it lies outside the project and the spec's folder; copy it into one of them")
	case mayHoldSecrets(judged):
		return specs.Document{}, errors.New("its name says that it may hold secrets; copy what is needed into a file with another name")
	case err != nil || !info.Mode().IsRegular():
		return specs.Document{}, errors.New("it is a folder or a device; link each file that is needed")
	}
	text, plain, err := source.Read(file)
	if err == nil && plain && inProject && c.ignores(file) && (filepath.Dir(file) != filepath.Dir(specFile) || !c.ignores(specFile)) {
		return specs.Document{}, errors.New("git ignores it, so it may hold secrets; copy what is needed into a file that git does not ignore")
	}
	return specs.Document{Name: name, Text: text}, err
}

func (c compiler) ignores(file string) bool {
	name, _ := within(c.root, file)
	return c.repo != nil && c.repo.Ignores(c.ctx, name)
}

var (
	hiddenPath = regexp.MustCompile(`(?:^|/)\.`)
	specHome   = regexp.MustCompile(`^\.(?:kiro/(?:specs|steering)|specify|assay/specs|github)/`)
	secretWord = regexp.MustCompile(`(?i)(?:^|[^a-z])(?:(?:api)?keys?|tokens?|passwords?|passwd|secrets?|credentials?)[^a-z]`)
)

// mayHoldSecrets goes by name. A page may be about keys and tokens, but other files are taken to hold them.
func mayHoldSecrets(name string) bool {
	isPage := slices.Contains([]string{".md", ".markdown", ".rst", ".adoc", ".html", ".htm", ".pdf", ".docx"}, strings.ToLower(path.Ext(name)))
	return lang.IsSecret(name) || lang.IsSecret(name+".json") || hiddenPath.MatchString(specHome.ReplaceAllString(name, "")) || !isPage && secretWord.MatchString(path.Base(name)+".")
}

// refreshed is a document as it is on disk, or as it was if it cannot be read as one any more.
func (c compiler) refreshed(was specs.Reference) specs.Reference {
	file := was.File
	if !filepath.IsAbs(file) {
		file = filepath.Join(c.root, file)
	}
	doc, err := c.readDocument(resolved(file), file)
	if err != nil {
		return was
	}
	doc.Name = was.File
	return specs.NewReference(doc, was.Source)
}

// linkNotices words a contract's warnings about links, which are not to wait until a run is over.
func linkNotices(contract specs.Contract) (notices []string) {
	for _, warning := range contract.Warnings {
		if warning.Rule == "link" {
			notices = append(notices, fmt.Sprintf("%s:%d: %s.", warning.Source.File, warning.Source.Line, warning.Text))
		}
	}
	return notices
}

func isGone(file string) bool {
	_, err := os.Stat(file)
	return errors.Is(err, fs.ErrNotExist)
}
