package locate_test

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"assay/agents/locate"
	"assay/worktree/patch"
)

func project(t testing.TB) fstest.MapFS {
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	if err != nil {
		t.Fatal(err)
	}
	tree := fstest.MapFS{
		"web/bundle.js":  {Data: []byte(strings.Repeat("function hiddenThing(){};", 400))},
		"store/image.py": {Data: []byte("hiddenThing = 1\x00")},
	}
	for _, file := range archive.Files {
		tree[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return tree
}

func indexOf(tree fstest.MapFS) *locate.Index {
	return locate.New(tree, slices.Collect(maps.Keys(tree)))
}

func names(places []locate.Place) string {
	var found []string
	for _, p := range places {
		found = append(found, p.Name)
	}
	return strings.Join(found, ", ")
}

func TestRankPutsFirstWhatTheEvidencePointsAt(t *testing.T) {
	index := indexOf(project(t))
	for _, c := range []struct {
		about     string
		query     locate.Query
		name, why string
	}{
		{"a name", locate.Query{Text: "`Cart.remove` fails"}, "Cart.remove", "named in the spec"},
		{"the subject before what builds its input", locate.Query{Text: "Wrong sign\n\n`Negate` is off.\n- `NewMoney(1).Negate()`\n- `NewMoney(2).Negate()`"}, "Money.Negate", "named in the spec"},
		{"an example", locate.Query{Calls: []string{`slug("A b")`}}, "default", "called by an example"},
		{"a message with its blanks filled", locate.Query{Text: "I get: pears is not on the shelf today"}, "Cart.add", "holds quoted text"},
		{"the innermost Python frame", locate.Query{Output: "File \"/opt/x/store/cart.py\", line 21, in total\nFile \"/opt/x/store/cart.py\", line 99, in _rounded\n"}, "_rounded", "in a stack trace"},
		{"a Go frame", locate.Query{Output: "panic: no\n\t/home/me/shop/money/money.go:12 +0x1d\n"}, "Money.Negate", "in a stack trace"},
		{"a Windows path", locate.Query{Output: `at trim (C:\shop\web\text.js:2:3)`}, "trimEdges", "in a stack trace"},
		{"a name in an error", locate.Query{Output: "undefined: NewMoney"}, "NewMoney", "named in the spec"},
		{"words alone", locate.Query{Text: "Parcels are weighed wrongly"}, "Parcel.weigh", "shares words with the spec"},
	} {
		places := index.Rank(c.query, 3)
		if len(places) == 0 || places[0].Name != c.name || places[0].Why != c.why {
			t.Errorf("%s: got %v, want %s, %s", c.about, places, c.name, c.why)
		}
	}
}

func TestRankFollowsCalls(t *testing.T) {
	places := indexOf(project(t)).Rank(locate.Query{Text: "`Format` is wrong"}, 2)
	want := []locate.Place{
		{File: "money/money.go", Name: "Format", Line: 15, End: 16, Why: "named in the spec"},
		{File: "money/money.go", Name: "pad", Line: 18, End: 18, Why: "called by Format"},
	}
	if !slices.Equal(places, want) {
		t.Errorf("got %v", places)
	}
}

func TestRankGivesSourcePlacesThatDoNotOverlap(t *testing.T) {
	index := indexOf(project(t))
	places := index.Rank(locate.Query{Text: "Cart remove total test hiddenThing Negate"}, 100)
	if len(places) < 5 {
		t.Fatalf("got %v", places)
	}
	for i, p := range places {
		if strings.Contains(p.File+p.Name, "test") || strings.HasSuffix(p.File, ".md") {
			t.Errorf("%v is not source", p)
		}
		for _, other := range places[:i] {
			if p.File == other.File && p.Line <= other.End && other.Line <= p.End {
				t.Errorf("%v overlaps %v", p, other)
			}
		}
	}
	for _, text := range []string{"", "zebra quagga", "```", "\xff(\x00"} {
		if places := index.Rank(locate.Query{Text: text}, 5); len(places) > 0 {
			t.Errorf("%q gives %v", text, places)
		}
	}
}

func TestNoAnswerHoldsASecretOrGeneratedFile(t *testing.T) {
	index := indexOf(project(t))
	if got := fmt.Sprint(index.Search("hiddenThing"), index.References("hiddenThing"), index.Declared("hiddenThing"),
		index.Rank(locate.Query{Text: "hiddenThing"}, 9), index.Outline("vendor/x/x.go")); got != "[] [] [] [] []" {
		t.Error(got)
	}
}

func TestCalled(t *testing.T) {
	index := indexOf(project(t))
	for call, want := range map[string]string{
		"NewMoney(3).Negate()":      "NewMoney, Money.Negate",
		`list(Cart().add("pad()"))`: "Cart.__init__, Cart.add",
		"Wishlist().add(1)":         "Wishlist, Wishlist.add",
		`trim(" a")`:                "trimEdges",
		`slug("A b")`:               "default",
		"x.unknown()":               "",
	} {
		if got := names(index.Called([]string{call})); got != want {
			t.Errorf("%s reaches %q, want %q", call, got, want)
		}
	}
}

func TestDeclared(t *testing.T) {
	index := indexOf(project(t))
	for name, want := range map[string]string{
		"add": "Cart.add, Wishlist.add", "Wishlist.add": "Wishlist.add", "money.Format": "Format",
		"Parcel::weigh": "Parcel.weigh", "Cart.Format": "", "": "",
	} {
		if got := names(index.Declared(name)); got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}

func TestOutline(t *testing.T) {
	index := indexOf(project(t))
	for file, want := range map[string]string{
		"store/cart.py":  "Cart 1-21; Cart.__init__ 4-5; Cart.add 7-10; Cart.remove 12-13; Cart.total 15-21; Wishlist 24-26; Wishlist.add 25-26; _rounded 29-30; ",
		"post/Parcel.cs": "Parcel 1-12; Parcel.weigh 3-11; ",
		"post/stamp.rb":  "Stamp 1-6; Stamp.price 2-5; ",
		"store/torn.py":  "whole 1-2; ",
		"README.md":      "Shop 1-3; Removing 5-12; Prices 14-17; ",
		"nothing.go":     "",
	} {
		got := ""
		for _, p := range index.Outline(file) {
			got += fmt.Sprintf("%s %d-%d; ", p.Name, p.Line, p.End)
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", file, got, want)
		}
	}
}

func TestReferencesAndSearch(t *testing.T) {
	index := indexOf(project(t))
	for _, c := range []struct {
		got  []locate.Match
		want string
	}{
		{index.References("pad"), "money/money.go:16 Format; money/money.go:18 pad; "},
		{index.References("Cart.remove"), "store/cart.py:12 Cart.remove; store/cart.py:13 Cart.remove; testing/carts.py:7 test_removal; README.md:7 Removing; "},
		{index.Search("pad(m)"), "money/money.go:16 Format; "},
		{index.Search(`^currency = \w+$`), "shop.ini:1 ; "},
		{index.Search("no such ("), ""},
	} {
		got := ""
		for _, m := range c.got {
			got += fmt.Sprintf("%s:%d %s; ", m.File, m.Line, m.In)
		}
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestNearestTestsAndDocs(t *testing.T) {
	index := indexOf(project(t))
	for name, want := range map[string]string{"Cart.remove": "test_removal", "Negate": "TestSigns", "trimEdges": "drops spaces"} {
		if got := names(index.Tests(index.Declared(name), "", 1)); got != want {
			t.Errorf("the test nearest %s is %q, want %q", name, got, want)
		}
	}
	if got := names(index.Docs([]string{"Cart.remove"}, "", 1)); got != "Removing" {
		t.Errorf("got %q", got)
	}
	if got := index.Docs([]string{"Negate"}, "", 3); len(got) > 0 {
		t.Errorf("nothing speaks of Negate, but got %v", got)
	}
}

type countingTree struct {
	fs.FS
	opened atomic.Int32
}

func (c *countingTree) Open(name string) (fs.File, error) {
	c.opened.Add(1)
	return c.FS.Open(name)
}

func TestWithLaysFilesOverAndReadsNothingTwice(t *testing.T) {
	files := project(t)
	tree := &countingTree{FS: files}
	base := locate.New(tree, slices.Collect(maps.Keys(files)))
	if tree.opened.Load() > 0 {
		t.Error("New read a file")
	}
	base.Search("x")
	opened := tree.opened.Load()
	changed := base.With([]patch.File{{Path: "store/cart.py", Delete: true}, {Path: "store/bag.py", Text: "def add(): pass\n"}})
	if got := names(changed.Declared("add")) + " / " + names(base.Declared("add")); got != "add / Cart.add, Wishlist.add" {
		t.Error(got)
	}
	if tree.opened.Load() != opened {
		t.Error("a file was read again")
	}
}

// generated is a project of files of about 11 KB, whose functions differ only by number.
func generated(files int) fstest.MapFS {
	tree := fstest.MapFS{}
	for i := range files {
		var text strings.Builder
		for n := range 60 {
			fmt.Fprintf(&text, "def step_%d_%d(order, limit):\n    \"\"\"Checks an order against its limit.\"\"\"\n"+
				"    if order.amount > limit:\n        raise ValueError(order)\n    return step_%d_%d(order, limit)\n\n", i, n, i, n+1)
		}
		tree[fmt.Sprintf("area%d/part%d.py", i%40, i)] = &fstest.MapFile{Data: []byte(text.String())}
	}
	return tree
}

func TestRankFindsANameBeyondWhatItCanOutline(t *testing.T) {
	places := indexOf(generated(320)).Rank(locate.Query{Text: "`step_319_7` ignores the limit of an order"}, 2)
	if !strings.Contains(names(places), "step_319_7") {
		t.Errorf("got %v", places)
	}
}

func BenchmarkRankIn2000Files(b *testing.B) {
	tree := generated(2000)
	for b.Loop() {
		indexOf(tree).Rank(locate.Query{Text: "`step_1999_7` ignores the limit of an order"}, 10)
	}
}
