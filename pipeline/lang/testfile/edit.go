package testfile

import (
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// Fragment takes one test out of a file, with its suite's opening and the imports
// and helpers that it uses. It leaves out the helpers that are named as known.
func (f File) Fragment(name string, known []string) (File, error) {
	test, ok := f.Find(name)
	if !ok {
		return f, fmt.Errorf("it lacks the test %s", name)
	}
	holder, _ := f.holder(test)
	own := f.Lines(holder.Span)
	text, kept := f.Text[:own.End], []lang.Span{test.Span}
	var others []lang.Span
	for _, other := range f.testsIn(holder.Span) {
		lines := f.Lines(other.Span)
		nested := slices.ContainsFunc(others, func(outer lang.Span) bool { return outer.Contains(lines) })
		if !nested && (lines.End <= test.Span.Start || lines.Start >= test.Span.End) {
			others = append(others, lines)
		}
	}
	rest := own
	for _, lines := range slices.Backward(others) {
		text = cutLines(text, lines)
		kept, rest.End = append(kept, lang.Span{Start: lines.End, End: rest.End}), lines.Start
	}
	var before, after []string
	for _, d := range f.neededBy(append(kept, rest)...) {
		switch {
		case slices.Contains(known, d.Name):
		case d.Span.Start < own.Start:
			before = append(before, f.Cut(f.whole(d)))
		default:
			after = append(after, f.Cut(f.whole(d)))
		}
	}
	gap := f.language.Gap()
	body := strings.Join(slices.Compact(slices.Concat(before, []string{text[own.Start:]}, after)), gap)
	fragment, err := f.with(f.language.Head(f.Source) + gap + body)
	if err != nil {
		return f, err
	}
	used := fragment.uses()
	if fragment, err = fragment.WithoutImports(func(name string) bool { return !used[name] }); err != nil {
		return f, err
	}
	fragment.crlf = false
	return fragment.with(strings.TrimLeft(f.language.Head(fragment.Source)+gap+body, "\n"))
}

// cutLines removes whole lines, and the blank lines that set them apart.
func cutLines(text string, lines lang.Span) string {
	before, after := text[:lines.Start], text[lines.End:]
	if strings.HasSuffix(before, "\n\n") {
		return strings.TrimRight(before, "\n") + "\n" + after
	}
	return before + strings.TrimLeft(after, "\n")
}

// Join adds a fragment's test to the file, with the helpers and imports that the
// file lacks. They take the place of any of the same names. Joining twice changes nothing.
func (f File) Join(fragment File, name string) (File, error) {
	test, ok := fragment.Find(name)
	if !ok {
		return f, fmt.Errorf("it lacks the test %s", name)
	}
	if f.Text == "" {
		return f.with(fragment.Text)
	}
	joined, err := f.put(fragment, test, name)
	for _, helper := range fragment.helpers() {
		if err == nil {
			joined, err = joined.putHelper(fragment, helper, name)
		}
	}
	if err != nil {
		return f, err
	}
	return joined.withImports(fragment, f)
}

// withImports finishes an edit of earlier: the file gains the imports of from that it lacks,
// and loses those that only the lines which went had used.
func (f File) withImports(from, earlier File) (File, error) {
	var err error
	if slices.ContainsFunc(from.Imports, func(i lang.Import) bool { _, lacks := f.Lacks(i); return lacks }) {
		var text string
		if text, err = lang.MergeImports(f.Path, f.Text, from.Text); err == nil {
			f, err = f.with(text)
		}
	}
	if err != nil {
		return earlier, err
	}
	was, now := earlier.uses(), f.uses()
	return f.WithoutImports(func(name string) bool { return was[name] && !now[name] })
}

func (f File) put(fragment File, test lang.Test, name string) (File, error) {
	text := fragment.Cut(fragment.linesOf(test))
	holder, inSuite := fragment.holder(test)
	if old, ok := f.Find(name); ok {
		lines := f.linesOf(old)
		return f.replace(lines, withMargin(text, margin(f.Cut(lines))))
	}
	for _, other := range slices.Backward(f.Tests) {
		suite, isSuite := f.holder(other)
		if !inSuite || !isSuite || f.title(suite) != fragment.title(holder) {
			continue
		}
		if lines := strings.SplitAfter(fragment.Cut(fragment.Lines(holder.Span)), "\n"); strings.Count(name, " > ") > 1 && len(lines) > 3 {
			// The test is in a group of its own within the suite.
			text = strings.Join(lines[1:len(lines)-2], "")
		}
		lines := f.Lines(suite.Span)
		if suite.Kind != lang.Type {
			lines.End = f.Lines(lang.Span{Start: suite.Span.End - 1, End: suite.Span.End}).Start
		}
		at := len(strings.TrimRight(f.Text[:lines.End], "\n")) + 1
		return f.replace(lang.Span{Start: at, End: at}, "\n"+text)
	}
	at := len(strings.TrimRight(f.Text, "\n")) + 1
	if len(f.Tests) > 0 {
		before, _ := f.holder(likest(f.Tests, fragment.NameOf(test)))
		at = f.Lines(before.Span).End
	}
	return f.replace(lang.Span{Start: at, End: at}, f.language.Gap()+fragment.Cut(fragment.Lines(holder.Span)))
}

// likest is the last of the tests whose names begin most like this one. A few letters say nothing.
func likest(tests []lang.Test, name string) (best lang.Test) {
	most := 0
	for _, test := range tests {
		shared := 0
		for shared < min(len(name), len(test.Name)) && name[shared] == test.Name[shared] {
			shared++
		}
		// A test of a method may have the type's name first, as TestStack_Push has.
		if _, method, _ := strings.Cut(test.Name, "_"); strings.HasPrefix(name, "Test"+method) {
			shared = max(shared, len("Test"+method))
		}
		if shared = max(shared, len("test_ab")); shared >= most {
			best, most = test, shared
		}
	}
	return best
}

func (f File) putHelper(fragment File, helper lang.Decl, test string) (File, error) {
	text := fragment.Cut(fragment.whole(helper))
	for _, old := range f.helpers() {
		if old.Name == helper.Name {
			return f.replace(f.whole(old), text)
		}
	}
	user, _ := f.Find(test)
	holder, _ := f.holder(user)
	at := f.Lines(holder.Span).Start
	return f.replace(lang.Span{Start: at, End: at}, text+f.language.Gap())
}

func (f File) replace(span lang.Span, text string) (File, error) {
	if f.Cut(span) == text {
		return f, nil
	}
	return f.with(f.Text[:span.Start] + text + f.Text[span.End:])
}

func margin(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

// withMargin moves lines so that the first has a margin.
func withMargin(text, to string) string {
	from := margin(text)
	var moved strings.Builder
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, from); ok && line != "\n" {
			line = to + rest
		}
		moved.WriteString(line)
	}
	return moved.String()
}

// Dedent moves lines to the margin.
func Dedent(text string) string { return withMargin(text, "") }

// Replace puts another text in a test's place, with the imports of the file that it is from.
func (f File) Replace(name, text string, from File) (File, error) {
	old, ok := f.Find(name)
	if !ok {
		return f, fmt.Errorf("%s lacks the test %s", f.Path, name)
	}
	lines := f.linesOf(old)
	replaced, err := f.replace(lines, withMargin(text, margin(f.Cut(lines))))
	if err != nil {
		return f, err
	}
	used := replaced.uses()
	if from, err = from.WithoutImports(func(name string) bool { return !used[name] }); err != nil {
		return f, err
	}
	return replaced.withImports(from, f)
}

// Without removes a test, and the suite, helpers and imports that only it needed.
// What the original has stays, and a file that differs from it only in layout becomes it again.
func (f File) Without(name string, original File) (File, error) {
	test, ok := f.Find(name)
	if !ok {
		return f, nil
	}
	lines := f.linesOf(test)
	if holder, _ := f.holder(test); len(f.testsIn(holder.Span)) == len(f.testsIn(test.Span)) {
		lines = f.Lines(holder.Span)
	}
	old, doubtful := original.Helpers(), map[string]bool{}
	for _, d := range f.neededBy(lines) {
		doubtful[d.Name] = !slices.Contains(old, d.Name)
	}
	left, err := f.with(cutLines(f.Text, lines))
	var users []lang.Span
	for _, d := range left.Decls {
		if !doubtful[d.Name] {
			users = append(users, d.Span)
		}
	}
	for _, d := range left.neededBy(users...) {
		delete(doubtful, d.Name)
	}
	if err == nil {
		left, err = left.WithoutHelpers(func(name string) bool { return doubtful[name] })
	}
	if err != nil {
		return f, err
	}
	was, now := f.uses(), left.uses()
	left, err = left.WithoutImports(func(name string) bool {
		_, old := original.Binding(name)
		return was[name] && !now[name] && !old
	})
	if err == nil && (layout.Replace(left.Text) == layout.Replace(original.Text) || original.Text == "" && len(left.Decls) == 0) {
		return original, nil
	}
	return left, err
}

var layout = strings.NewReplacer(" ", "", "\t", "", "\n", "", ",", "", "(", "", ")", "")

// WithoutHelpers removes the top-level declarations of some names.
func (f File) WithoutHelpers(drop func(name string) bool) (File, error) {
	var spans []lang.Span
	for _, d := range f.helpers() {
		if drop(d.Name) {
			spans = append(spans, f.whole(d))
		}
	}
	if len(spans) == 0 {
		return f, nil
	}
	text := f.Text
	for _, span := range slices.Backward(slices.Compact(spans)) {
		text = cutLines(text, span)
	}
	return f.with(text)
}
