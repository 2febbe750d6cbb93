package checks

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/testfile"
)

// sharing is what a test has in common with the others that the tester has written. Each
// test's fragment holds the helpers that it uses, so it runs alone; a file holds each helper once.
type sharing struct {
	// file has the others that are in the same file.
	file testfile.File
	// taken are the helpers of the other files whose names are one with this file's.
	taken []string
}

func (w *writing) sharing(s slot) (shared sharing) {
	shared.file, _ = testfile.Read(s.file, "")
	isBeside := func(file string) bool {
		return file != s.file && lang.TraitsOf(s.file).FolderIsPackage && path.Dir(file) == path.Dir(s.file)
	}
	for _, criterion := range slices.Sorted(maps.Keys(w.written)) {
		check := w.written[criterion]
		fragment, _ := testfile.Read(check.File, check.Source)
		switch {
		case criterion == s.criterion.ID:
		case check.File == s.file:
			shared.file = attempt(shared.file)(shared.file.Join(fragment, check.Test))
		case isBeside(check.File):
			shared.taken = append(shared.taken, fragment.Helpers()...)
		}
	}
	for _, file := range w.maker.Paths {
		if isBeside(file) && lang.IsTest(file) {
			shared.taken = append(shared.taken, readTests(s.home, file).Helpers()...)
		}
	}
	return shared
}

// setUp is the text of the shared helpers.
func (h sharing) setUp() string {
	var texts []string
	for _, d := range h.file.Decls {
		if text := h.file.Cut(d.Span); d.Kind != lang.Method && slices.Contains(h.file.Helpers(), d.Name) && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n")
}

var styleless = strings.NewReplacer(" ", "", "\t", "", "\n", "", ",", "", ";", "", `"`, "", "'", "")

// complete gives a reply's one test the shared helpers that it uses. It refuses a
// helper that would change another test, or could clash with the code that is to come.
func (h sharing) complete(reply testfile.File) (testfile.File, error) {
	for _, name := range reply.Helpers() {
		own, _ := reply.Declaration(name)
		other, declared := h.file.Declaration(name)
		switch {
		case slices.Contains(h.taken, name), declared && styleless.Replace(reply.Text[own.Code:own.Span.End]) != styleless.Replace(h.file.Text[other.Code:other.Span.End]):
			return reply, fmt.Errorf("other tests have a helper named %s; give yours another name, or use the shared one as it is", name)
		case lang.TraitsOf(reply.Path).FolderIsPackage && !strings.Contains(strings.ToLower(name), "test"):
			return reply, fmt.Errorf("%s could collide with a name in the code; put \"test\" in its name, or move it inside the test", name)
		}
	}
	if len(h.file.Helpers()) == 0 {
		return reply, nil
	}
	name := reply.NameOf(reply.Tests[0])
	joined, err := reply.WithoutHelpers(func(helper string) bool { return slices.Contains(h.file.Helpers(), helper) })
	if err == nil {
		joined, err = h.file.Join(joined, name)
	}
	if err != nil {
		return reply, err
	}
	return joined.Fragment(name, nil)
}

// writtenBy lists the tester's tests by criterion.
func writtenBy(checks []evidence.Check) map[string]evidence.Check {
	written := map[string]evidence.Check{}
	for _, check := range evidence.Only(checks, evidence.Check.IsWritten) {
		written[check.Criterion] = check
	}
	return written
}
