package source

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assay/pipeline/lang"
	"assay/specs"
)

func project(t *testing.T, files ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, file := range files {
		path := filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("text of "+file), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestResolve(t *testing.T) {
	root := project(t, "wrap.md", "README.md", "parcels/client.go", "docs/Parcels API v2.txt", "docs/tax.md", "docs/tax-rates.md",
		"specs/004-login/spec.md", "specs/004-login/plan.md", "docs/login.md", ".kiro/specs/cart/requirements.md", ".kiro/specs/cart/design.md",
		"docs/mail-in.md", "docs/mail-out.md", "openspec/changes/add-pay/specs/pay/spec.md", "openspec/changes/add-pay/tasks.md")
	for arg, want := range map[string]string{
		"wrap.md":                      "wrap.md",
		filepath.Join(root, "wrap.md"): "wrap.md",
		"wrap":                         "wrap.md",
		"parcels":                      "docs/Parcels API v2.txt",
		"Tax":                          "docs/tax.md",
		"tax-rates.md":                 "docs/tax-rates.md",
		"login":                        "specs/004-login/spec.md",
		"specs/004-login":              "specs/004-login/spec.md",
		"cart":                         ".kiro/specs/cart/requirements.md",
		"add-pay":                      "openspec/changes/add-pay/specs/pay/spec.md",
	} {
		found, err := Resolve(Query{Root: root, Dir: root, Arg: arg})
		if err != nil || found.Name != want || found.Text != "text of "+want || found.Path != filepath.Join(root, want) || !found.Editable || !strings.Contains(found.How, want) {
			t.Errorf("%s: got %+v, %v; want %s", arg, found, err, want)
		}
	}
	for arg, want := range map[string]string{
		"mail": `"docs/mail-in.md", "docs/mail-out.md"`, "absent": "no such file", "ta.md": "no such file", "./parcels": "holds no", "": "no spec was given",
	} {
		if _, err := Resolve(Query{Root: root, Dir: root, Arg: arg}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", arg, err, want)
		}
	}
	if listed := List(root); len(listed) != 10 || slices.Contains(listed, "README.md") {
		t.Errorf("listed %q", listed)
	}
}

func TestPastedTextComesFirst(t *testing.T) {
	found, err := Resolve(Query{Text: "a notes app", Arg: "absent"})
	if err != nil || found.Text != "a notes app" || found.Path != "" || found.Editable {
		t.Errorf("got %+v, %v", found, err)
	}
}

func zipped(t testing.TB, name, content string) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	part, err := archive.Create(name)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := part.Write([]byte(content)); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

const wordDocument = `<w:document xmlns:w="w"><w:body>
<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Acceptance criteria</w:t></w:r></w:p>
<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/></w:numPr></w:pPr><w:r><w:t>Sends api</w:t></w:r><w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:r><w:t>_key &amp; id</w:t></w:r></w:p>
<w:p><w:pPr><w:pStyle w:val="ListBullet"/></w:pPr><w:r><w:rPr><w:strike/></w:rPr><w:t>Withdrawn</w:t></w:r></w:p>
<w:p><w:pPr><w:pStyle w:val="ListBullet"/></w:pPr><w:r><w:t>Retries once</w:t></w:r></w:p>
<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Field</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
</w:body></w:document>`

// pdf writes a one-page PDF with those lines, in larger type after "# ". PDFium rebuilds the index that it lacks.
func pdf(trailer string, lines ...string) string {
	content := "BT 20 TL 72 720 Td"
	for _, line := range lines {
		size := " /F1 12 Tf"
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			size, line = " /F1 14 Tf", heading
		}
		content += size + " (" + line + ") Tj T*"
	}
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>> endobj
4 0 obj <</Length %d>> stream
%s ET
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>> endobj
trailer <</Root 1 0 R%s>>
%%%%EOF`, len(content)+3, content, trailer)
}

func fromStdin(content string) (Found, error) {
	return Resolve(Query{Arg: "-", Stdin: strings.NewReader(content)})
}

func TestEveryKindOfFileGivesTheSameCriteria(t *testing.T) {
	const markdown = "## Acceptance criteria\r\n- Sends api_key & id\r\n- Retries once\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(markdown)
	if err != nil {
		t.Fatal(err)
	}
	for kind, content := range map[string]string{
		"UTF-8":  "\uFEFF" + markdown,
		"UTF-16": utf16,
		"HTML":   "<!DOCTYPE html><script>x</script><h2>Acceptance criteria</h2><ul><li>Sends api_key &amp; id<li>Retries once</ul><nav><ul><li>Home</ul></nav>",
		"DOCX":   zipped(t, "word/document.xml", wordDocument),
		"PDF":    pdf("", "# Acceptance criteria", `\225 Sends api_key & id`, `\225 Retries`, "once", "# Limits", `\225 Ten requests in each second`),
	} {
		found, err := fromStdin(content)
		if err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		book, _ := specs.NewRulebook("", lang.Known{})
		c, err := specs.Compile(found.Document, book)
		if err != nil || len(c.Criteria) != 2 || c.Criteria[0].Text != "Sends api_key & id" || c.Criteria[1].Text != "Retries once" {
			t.Errorf("%s: got %+v, %v from %q", kind, c.Criteria, err, found.Text)
		}
	}
}

func TestEmbeddedPicturesAreNoText(t *testing.T) {
	found, err := fromStdin("<html><p>Lends" + strings.Repeat(`<img src="data:image/png;base64,`+strings.Repeat("A", 1<<20)+`">`, 9))
	if err != nil || found.Text != "Lends" {
		t.Errorf("got %.80q, %v", found.Text, err)
	}
}

func TestStruckTextIsLeftOutOfADOCX(t *testing.T) {
	run := func(format, text string) string { return "<r><rPr>" + format + "</rPr><t>" + text + "</t></r>" }
	row := func(runs string) string { return "<tr><tc><p>" + runs + "</p></tc></tr>" }
	for document, want := range map[string]string{
		"<p>" + run("", "returns ") + run("<strike/>", "404") + run("", " 410") + "</p>":                   "returns 410",
		"<p>" + run("<dstrike/>", "old") + run(`<strike val="0"/>`, "new") + "</p>":                        "new",
		"<p>" + run("<rPrChange><rPr><strike/></rPr></rPrChange>", "restored") + "</p>":                    "restored",
		"<p>" + run("<strike/>", "Fines") + run("", " (dropped)") + "</p>":                                 "",
		"<tbl>" + row(run("", "Rule")) + row(run("<strike/>", "Fines")) + row(run("", "Loans")) + "</tbl>": "| Rule |\n| --- |\n| Loans |",
	} {
		got, err := docxText([]byte(zipped(t, "word/document.xml", document)))
		if err != nil || strings.TrimSpace(got) != want {
			t.Errorf("%s: got %q, %v; want %q", document, got, err, want)
		}
	}
}

func TestUnreadableFilesNameTheCause(t *testing.T) {
	key := "<" + strings.Repeat("ab", 32) + ">"
	for _, tc := range []struct{ content, cause string }{
		{" \n", "empty"},
		{"\x7fELF\x00\x01", "binary"},
		{"\x8c\x9f\x8d\xf5\x82\xb7\x82\xe9", "not UTF-8"},
		{"caf\xe9", "not UTF-8"},
		{"<html>" + strings.Repeat("<br>", maxElements+2), "HTML elements"},
		{"<html>" + strings.Repeat("<p>"+strings.Repeat("a", 1<<20), 9), "text is over 8 MB"},
		{zipped(t, "word/document.xml", strings.Repeat("<a>", 2*deepestElement)), "nests too deeply"},
		{zipped(t, "a.txt", "a"), "binary"},
		{zipped(t, "word/document.xml", "<a><b>"), "damaged"},
		{zipped(t, "word/document.xml", strings.Repeat(" ", maxFileBytes+1)), "over 64 MB"},
		{"%PDF-1.4 junk", "damaged"},
		{pdf(""), "scanned"},
		{pdf("/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O"+key+"/U"+key+">>", "hidden"), "encrypted"},
	} {
		if _, err := fromStdin(tc.content); err == nil || !strings.Contains(err.Error(), tc.cause) {
			t.Errorf("%.20q: got %v, want %q", tc.content, err, tc.cause)
		}
	}
}

func FuzzDOCX(f *testing.F) {
	f.Add(wordDocument)
	f.Fuzz(func(t *testing.T, document string) {
		if found, err := fromStdin(zipped(t, "word/document.xml", document)); err == nil && strings.TrimSpace(found.Text) == "" {
			t.Error("no text and no error")
		}
	})
}
