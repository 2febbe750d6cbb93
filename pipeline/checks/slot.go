package checks

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/agents"
	"assay/agents/locate"
	"assay/pipeline/lang"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testfile"
	"assay/specs"
)

const mostPlaces, mostSubjects = 8, 3

// slot is the place for a test that the tester writes.
type slot struct {
	criterion          specs.Criterion
	target, file, name string
	// fixed is set when the spec's command gives the name.
	fixed bool
	// function is what the criterion is about, if that is known.
	function string
	writer   lang.TestWriter
	home     fs.FS
	names    *names
	// uses are the names of the code that the test is likely to call, and places the code that the spec is about.
	uses    []string
	places  []locate.Place
	nearest locate.Place
	// others are the tests that come next in nearness, in any file.
	others []locate.Place
	shared sharing
}

// slotFor is false when the project's runner can test none of a criterion's files.
func (m Maker) slotFor(criterion specs.Criterion, names *names) (slot, bool) {
	contract := m.State.Contract
	files := slices.DeleteFunc(m.sourceFiles(criterion.ID), func(file string) bool { return !m.Project.CanTest(file) })
	if len(files) == 0 {
		return slot{}, false
	}
	text := contract.Title + "\n" + criterion.Text + "\n" + contract.Goal
	s := slot{criterion: criterion, target: files[0], home: m.home(), names: names, places: m.placesFor(criterion, text)}
	for _, signature := range slices.Backward(signaturesOf(m.State)) {
		if slices.Contains(files, signature.File) && !slices.Contains(m.Paths, files[0]) {
			s.target = signature.File
		}
	}
	if i := slices.IndexFunc(s.places, func(p locate.Place) bool { return slices.Contains(files, p.File) }); i >= 0 && slices.Contains(m.Paths, s.target) {
		s.target = s.places[i].File
	}
	for _, word := range slices.Backward(codeWords(criterion.Text)) {
		for _, place := range m.Index.Declared(word) {
			if slices.Contains(files, place.File) {
				s.target = place.File
			}
		}
	}
	named, isNamed := m.Project.NamedTest(criterion.Command)
	if !isNamed {
		named.File, _ = m.Project.NamedFile(criterion.Command)
	}
	if dir := strings.TrimSuffix(named.Package, "/..."); dir != "" && !strings.HasPrefix(s.target, dir+"/") && path.Dir(s.target) != dir {
		s.target = path.Join(dir, path.Base(s.target))
	}
	function, declared := m.namesIn(&s)
	var subjects []locate.Place
	for _, name := range append([]string{function}, codeWords(criterion.Text)...) {
		if name != "" && len(subjects) < mostSubjects && !slices.ContainsFunc(subjects, func(p locate.Place) bool { return p.Name == name }) && len(m.Index.References(name)) > 0 {
			subjects = append(subjects, locate.Place{File: s.target, Name: name})
		}
	}
	near := m.Index.Tests(append(subjects, s.places[:min(len(s.places), mostSubjects)]...), text, mostNearTests)
	var planned []string
	if m.State.Plan != nil {
		planned = m.State.Plan.Tests
	}
	// Code that is there is mostly tested through other code, so any near file will do for it.
	anyNear := slices.Contains(m.Paths, s.target) && len(near) > 0 && near[len(near)-1].File != near[0].File
	s.file = m.hostOf(hostWish{target: s.target, needs: s.uses, subjects: declared, planned: planned, near: near, anyNear: anyNear})
	if m.Project.CanTest(named.File) && lang.IsTest(named.File) {
		s.file = named.File
	}
	if i := max(0, slices.IndexFunc(near, func(p locate.Place) bool { return p.File == s.file })); len(near) > 0 && m.Project.CanTest(near[i].File) {
		s.nearest = near[i]
	}
	s.others = slices.DeleteFunc(near, func(p locate.Place) bool { return p == s.nearest })
	s.function, s.writer = function, m.writer(s.target, s.file)
	s.fixed, s.name = named.Name != "", cmp.Or(named.Name, names.next(s.file, s.writer.Name(function, lowerFirst(plain(criterion.Text)))))
	return s, true
}

// placesFor lists the code that a criterion is about: what it names, the best that code ranks, the plan's places, and the rest.
func (m Maker) placesFor(criterion specs.Criterion, text string) []locate.Place {
	var places []locate.Place
	for _, word := range codeWords(criterion.Text) {
		if declared := slices.DeleteFunc(m.Index.Declared(word), func(p locate.Place) bool { return !lang.IsSource(p.File) }); len(declared) <= 2 {
			places = append(places, declared...)
		}
	}
	ranked := m.Index.Rank(locate.Query{Text: text}, mostPlaces/2)
	places = append(places, ranked[:min(len(ranked), 1)]...)
	if m.State.Plan != nil {
		for _, step := range m.State.Plan.Steps {
			for _, p := range step.Places {
				places = append(places, locate.Place{File: p.File, Name: p.Name, Line: p.Line, End: p.End})
			}
		}
	}
	var kept []locate.Place
	for _, p := range append(places, ranked...) {
		if len(kept) < mostPlaces && !slices.ContainsFunc(kept, func(k locate.Place) bool { return k.File == p.File && k.Name == p.Name }) {
			kept = append(kept, p)
		}
	}
	return kept
}

// namesIn fills in the names that a test may use. It gives the one that the spec
// is about, if any, and all that the target declares.
func (m Maker) namesIn(s *slot) (function string, declared []string) {
	for _, signature := range signaturesOf(m.State) {
		if signature.File == s.target || signature.File == "" {
			s.uses = append(s.uses, rootOf(signature.Name))
		}
	}
	code := readTests(m.Home, s.target)
	for _, d := range code.Decls {
		if d.Exported && d.Name != "" && d.Kind != lang.Method || d.Exported && lang.TraitsOf(s.target).FolderIsPackage {
			declared = append(declared, d.ShortName())
		}
	}
	for i, text := range []string{s.criterion.Text, m.State.Contract.Goal} {
		for _, word := range codeWords(text) {
			if slices.Contains(declared, word) || slices.Contains(s.uses, word) {
				if i == 0 {
					function = cmp.Or(function, word)
				}
				s.uses = append(s.uses, word)
			}
		}
	}
	if s.uses = spell.SortedSet(s.uses); len(s.uses) == 1 {
		function = cmp.Or(function, s.uses[0])
	}
	return function, declared
}

func (s slot) order() agents.TestOrder {
	header, opening := s.writer.Begin(s.name, s.uses)
	order := agents.TestOrder{Criterion: s.criterion, Path: s.file, Header: header, Opening: opening, Places: s.places, Others: s.others, Shared: s.shared.setUp(), Read: s.read}
	if order.Unnamed = opening; !s.fixed {
		_, order.Unnamed = s.writer.Begin(s.writer.Name(s.function, unnamed), nil)
	}
	host, near := readTests(s.home, s.file), readTests(s.home, s.nearest.File)
	if i := slices.IndexFunc(near.Tests, func(t lang.Test) bool { return t.Span.EndLine >= s.nearest.Line }); i >= 0 {
		order.Nearest = fragmentText(near, near.NameOf(near.Tests[i]))
	}
	for _, file := range s.names.paths {
		if path.Dir(file) == path.Dir(s.file) && lang.IsTest(file) && lang.IsRunnerConfig(file) {
			order.Support, _ = read(s.home, file)
		}
	}
	if first := s.shared.file; order.Nearest == "" && len(first.Tests) > 0 {
		// With no old test to follow, tests must still agree on what the spec leaves open.
		order.Shared = strings.TrimSpace(order.Shared + "\n\n" + first.TestText(first.NameOf(first.Tests[0])))
	}
	// A long list of imports that the file has anyway would only cost tokens.
	if head, err := testfile.Read(s.file, header); err == nil && len(host.Imports) > mostShownImports {
		order.Header = attempt(head)(head.WithoutImports(func(name string) bool { return !slices.Contains(s.uses, name) })).Head()
	}
	return order
}

const mostShownImports = 3

var assertion = regexp.MustCompile(`(?m)^[^#/\n]*?(\bassert|\bexpect\(|\.should\b|raises\(|\.warns\(|\brequire\.|\.(Fatalf?|Errorf?|Fail|FailNow)\(|\w\(t, |` +
	`\bt\.(is|not|ok|true|false|truthy|falsy|like|regex|match|has|same|(deep|strict|not)?([eE]quals?|Same|Ok|[tT]hrows\w*)|rejects)\().*`)

func assertionsIn(test string) int {
	return len(spell.SortedSet(assertion.FindAllString(test, -1)))
}

// readReply outlines code that may lack its package clause, or be indented.
func readReply(path, code string) (testfile.File, error) {
	code = testfile.Dedent(strings.TrimLeft(code, "\n"))
	reply, err := testfile.Read(path, code)
	if opening := lang.TraitsOf(path).Opening; err != nil && opening != "" && !strings.Contains("\n"+code, "\n"+strings.Fields(opening)[0]+" ") {
		reply, err = testfile.Read(path, opening+"\n"+code)
	}
	if err != nil {
		return reply, fmt.Errorf("the test does not parse: %w", err)
	}
	if len(reply.Tests) == 0 {
		return reply, errors.New("it holds no test")
	}
	return reply, nil
}

// read makes a fragment of one test of a reply. The reply's package clause and build tags are not taken.
func (s slot) read(code string, leastAssertions int) (agents.Test, error) {
	reply, err := readReply(s.file, code)
	if err != nil {
		return agents.Test{}, err
	}
	test, ok := reply.Find(s.name)
	if !ok {
		test = reply.Tests[0]
	}
	whole, err := reply.Fragment(reply.NameOf(test), nil)
	if found := assertionsIn(strings.TrimPrefix(whole.Text, whole.Head())); err == nil && found < leastAssertions {
		return agents.Test{}, fmt.Errorf("the test has %d different assertions, and needs %d", found, leastAssertions)
	}
	// A copy of the code under test would be tested in its place.
	known := slices.Concat(readTests(s.home, s.file).Helpers(), readTests(s.home, s.target).Helpers(), s.uses)
	if reply, err = reply.Fragment(reply.NameOf(test), known); err != nil {
		return agents.Test{}, err
	}
	if reply, err = s.named(reply); err != nil {
		return agents.Test{}, err
	}
	if reply, err = s.shared.complete(reply); err != nil {
		return agents.Test{}, err
	}
	source, err := s.withImports(reply)
	name := reply.NameOf(reply.Tests[0])
	if err == nil {
		source, err = finish(s.writer, s.file, source, name)
	}
	return agents.Test{Name: name, Source: source}, err
}

// named puts a fragment's test into the slot's suite, and gives it the slot's name unless its own will do.
func (s slot) named(reply testfile.File) (testfile.File, error) {
	var err error
	if test := reply.Tests[0]; !reply.InSuite(test) || s.fixed && reply.NameOf(test) != s.name {
		if reply, err = reply.Rewrap(test, func(bare string) string { return s.writer.Enclose(s.name, bare) }); err != nil {
			return reply, err
		}
	}
	own := reply.NameOf(reply.Tests[0])
	if own == s.name || !s.fixed && isDescriptive(own) && s.names.isFree(s.file, own) {
		return reply, nil
	}
	if reply, own, err = reply.Rename(reply.Tests[0], s.name); err == nil && own != s.name && !s.fixed {
		reply, _, err = reply.Rename(reply.Tests[0], s.names.next(s.file, own))
	}
	return reply, err
}

// withImports puts a fragment's code under the slot's header, which wins over the reply's own imports.
func (s slot) withImports(reply testfile.File) (string, error) {
	header, _ := s.writer.Begin(s.name, s.uses)
	head, err := testfile.Read(s.file, header)
	if err != nil {
		return "", err
	}
	body := strings.TrimPrefix(reply.Text, reply.Head())
	if _, imported := reply.Binding(head.Package); head.Package != "" && (imported || reply.Package == head.Package+"_test") {
		body = regexp.MustCompile(`\b`+head.Package+`\.([A-Z])`).ReplaceAllString(body, "$1")
	}
	text, err := lang.MergeImports(s.file, header+"\n"+body, reply.Text)
	return lang.Tidy(s.home, s.file, "", text), err
}
