package source

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"assay/specs"
)

// docxText gives a Word document's headings, lists, tables and paragraphs as
// Markdown. Text that is struck out, or deleted with changes tracked, is left out.
func docxText(data []byte) (string, error) {
	const damaged = "the DOCX file is damaged (%w); save it again"
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", fmt.Errorf(damaged, err)
	}
	part, err := archive.Open("word/document.xml")
	if err != nil {
		return "", errBinary
	}
	defer func() { _ = part.Close() }()
	content, err := readLimited(part)
	if err != nil {
		return "", err
	}
	var w wordReader
	for decoder := xml.NewDecoder(bytes.NewReader(content)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return w.out.String(), nil
		}
		if err != nil {
			return "", fmt.Errorf(damaged, err)
		}
		if w.read(token); w.out.Len()+len(w.text) > specs.MaxBytes {
			return "", errTooMuchText
		} else if w.depth > deepestElement {
			return "", fmt.Errorf(damaged, errors.New("it nests too deeply"))
		}
	}
}

// deepestElement bounds the memory that the decoder keeps for open elements.
const deepestElement = 1000

// wordReader turns the tokens of document.xml into Markdown.
type wordReader struct {
	out   strings.Builder
	text  []byte
	depth int
	// prefix marks the open paragraph as a heading or a list item.
	prefix string
	// cells is the open table row, and rows counts those before it.
	cells         []string
	rows          int
	inRow, inText bool
	inRun, struck bool
	// inFormer is set among the formatting that a run had before a tracked change.
	inFormer bool
	// afterStruck is set where text was just left out, and opensStruck if the paragraph began so.
	afterStruck, opensStruck bool
}

func (w *wordReader) read(token xml.Token) {
	switch token := token.(type) {
	case xml.StartElement:
		w.depth++
		w.start(token)
	case xml.EndElement:
		w.depth--
		w.end(token.Name.Local)
	case xml.CharData:
		if w.inText {
			w.write(string(token))
		}
	}
}

// write adds text that is not struck out, and leaves one space where some was.
func (w *wordReader) write(text string) {
	if w.struck {
		w.afterStruck, w.opensStruck = true, w.opensStruck || len(w.text) == 0
		return
	}
	if w.afterStruck && bytes.HasSuffix(w.text, []byte(" ")) {
		text = strings.TrimPrefix(text, " ")
	}
	w.text, w.afterStruck = append(w.text, text...), false
}

func (w *wordReader) start(element xml.StartElement) {
	const deepestList = 8
	value := ""
	for _, attribute := range element.Attr {
		if attribute.Name.Local == "val" {
			value = attribute.Value
		}
	}
	switch element.Name.Local {
	case "pStyle":
		w.prefix = stylePrefix(value)
	case "ilvl":
		if level, _ := strconv.Atoi(value); !strings.HasPrefix(w.prefix, "#") {
			w.prefix = strings.Repeat("  ", min(max(level, 0), deepestList)) + "- "
		}
	case "tbl":
		w.rows = 0
	case "tr":
		w.inRow, w.cells = true, nil
	case "r":
		w.inRun, w.struck = true, false
	case "rPrChange":
		w.inFormer = true
	case "strike", "dstrike":
		w.struck = w.struck || !w.inFormer && value != "0" && value != "false" && value != "off"
	case "t":
		w.inText = true
	case "noBreakHyphen":
		w.write("-")
	case "br":
		w.write("\n")
	case "tab":
		if w.inRun {
			w.write("\t")
		}
	}
}

// stylePrefix knows Word's styles by their IDs, which differ by language.
func stylePrefix(style string) string {
	style = strings.ToLower(style)
	name := strings.TrimRight(style, "0123456789")
	level, _ := strconv.Atoi(style[len(name):])
	level = min(max(level, 1), 5)
	switch {
	case among("title titel ttulo titre", style):
		return "# "
	case among("heading berschrift ttulo titre", name):
		return strings.Repeat("#", level+1) + " "
	case among("listbullet listnumber", name):
		return strings.Repeat("  ", level-1) + "- "
	}
	return ""
}

func (w *wordReader) end(element string) {
	switch element {
	case "t":
		w.inText = false
	case "r":
		w.inRun = false
	case "rPrChange":
		w.inFormer = false
	case "p":
		w.endParagraph()
	case "tc":
		w.cells, w.text = append(w.cells, strings.Join(strings.Fields(string(w.text)), " ")), nil
	case "tr":
		w.endRow()
	case "tbl":
		w.out.WriteString("\n")
	}
}

// endRow leaves out a row with no text, but for the first, which is the table's header.
func (w *wordReader) endRow() {
	if w.rows == 0 || strings.Join(w.cells, "") != "" {
		w.out.WriteString("| " + strings.Join(w.cells, " | ") + " |\n")
	}
	if w.rows++; w.rows == 1 {
		w.out.WriteString(strings.Repeat("| --- ", len(w.cells)) + "|\n")
	}
	w.inRow = false
}

func (w *wordReader) endParagraph() {
	if w.inRow {
		w.text = append(w.text, ' ')
	} else {
		text := strings.TrimSpace(string(w.text))
		onlyRemark := w.opensStruck && strings.HasPrefix(text, "(") && strings.Index(text, ")") == len(text)-1
		if text != "" && !onlyRemark {
			w.out.WriteString(w.prefix + text + "\n\n")
		}
		w.text = nil
	}
	w.prefix, w.opensStruck = "", false
}
