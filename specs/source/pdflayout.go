package source

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// printedLine is a line of a PDF with the size of its type, in points.
type printedLine struct {
	text string
	size float64
}

func pageLines(engine pdfium.Pdfium, page requests.Page) ([]printedLine, error) {
	loaded, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	defer func() { _, _ = engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	count, err := engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil || count.Count <= 0 {
		return nil, err
	}
	all, err := engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: count.Count})
	if err != nil {
		return nil, err
	}
	// PDFium marks a hyphen at the end of a line with one of two stand-ins.
	hyphens := strings.NewReplacer("\x02", "-", "\uFFFE", "-")
	var lines []printedLine
	offset := 0
	for line := range strings.Lines(all.Text) {
		text := strings.TrimRightFunc(line, unicode.IsSpace)
		last := offset + len(utf16.Encode([]rune(text))) - 1
		lines = append(lines, printedLine{text: hyphens.Replace(text), size: typeSize(engine, loaded.TextPage, last)})
		offset += len(utf16.Encode([]rune(line)))
	}
	return lines, nil
}

// typeSize is the printed size of a character, or 0 if it has none.
func typeSize(engine pdfium.Pdfium, page references.FPDF_TEXTPAGE, index int) float64 {
	font, err := engine.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: page, Index: index})
	if err != nil {
		return 0
	}
	scale, err := engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: page, Index: index})
	if err != nil {
		return 0
	}
	return math.Round(font.FontSize * math.Hypot(float64(scale.Matrix.C), float64(scale.Matrix.D)))
}

// markHeadings joins lines into Markdown in which short lines in large type are
// headings, so that a section of the PDF ends where the next begins.
func markHeadings(lines []printedLine) string {
	const longest, deepest = 100, 6
	body := bodySize(lines)
	isHeading := func(line printedLine) bool {
		return line.size > body && line.text != "" && utf8.RuneCountInString(line.text) <= longest && !strings.HasSuffix(line.text, ".")
	}
	used := map[float64]bool{}
	for _, line := range lines {
		if isHeading(line) {
			used[line.size] = true
		}
	}
	sizes := slices.Sorted(maps.Keys(used))
	var out strings.Builder
	for _, line := range lines {
		if isHeading(line) {
			rank, _ := slices.BinarySearch(sizes, line.size)
			out.WriteString(strings.Repeat("#", min(len(sizes)-rank, deepest)) + " ")
		}
		out.WriteString(line.text + "\n")
	}
	return out.String()
}

// bodySize is the size that two thirds of the text does not exceed. The most
// common size would be that of the code samples in many API documents.
func bodySize(lines []printedLine) float64 {
	total, seen := textSize(lines), 0
	for _, line := range slices.SortedFunc(slices.Values(lines), func(a, b printedLine) int { return cmp.Compare(a.size, b.size) }) {
		if seen += len(line.text); 3*seen >= 2*total {
			return line.size
		}
	}
	return 0
}

func textSize(lines []printedLine) (size int) {
	for _, line := range lines {
		size += len(line.text)
	}
	return size
}
