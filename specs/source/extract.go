package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"assay/specs"
)

// maxFileBytes bounds a file and each part unpacked from it. It is above the
// limit on text, since documents carry pictures.
const maxFileBytes = 64 << 20

var (
	errEmpty    = errors.New("it is empty; write a goal and its acceptance criteria")
	errBinary   = errors.New("it is a binary file, not text; give a Markdown, text, PDF, HTML or DOCX file")
	errTooLarge = fmt.Errorf("it is over %d MB; split it, or save only its text", maxFileBytes>>20)
	// errTooMuchText ends the reading of a document as soon as its text is past the limit.
	errTooMuchText = fmt.Errorf("its text is over %d MB; split it into several specs", specs.MaxBytes>>20)
)

// Read gives a file's text, and whether that is all that the file holds.
func Read(file string) (text string, plain bool, err error) {
	opened, err := os.Open(file)
	if err != nil {
		return "", false, err
	}
	defer func() { _ = opened.Close() }()
	return extract(file, opened)
}

func readLimited(stream io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(stream, maxFileBytes+1))
	if err == nil && len(data) > maxFileBytes {
		return nil, errTooLarge
	}
	return data, err
}

// extract gives a document's text, and whether that is all that the file holds.
// The kind of file is told by its content.
func extract(name string, stream io.Reader) (text string, plain bool, err error) {
	data, err := readLimited(stream)
	switch {
	case err != nil:
	case bytes.HasPrefix(data, []byte("%PDF-")):
		text, err = pdfText(data)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		text, err = docxText(data)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		err = errors.New("it is an encrypted or old-style Word file; save it as DOCX with no password")
	default:
		text, err = decode(data)
		if plain = !isHTML(name, text); err == nil && !plain {
			text, err = htmlText(text)
		}
	}
	if err == nil && strings.TrimSpace(text) == "" {
		err = errEmpty
	}
	return text, plain, err
}

// decode reads UTF-8, or UTF-16 with a byte-order mark.
func decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	switch {
	case err != nil || bytes.IndexByte(text, 0) >= 0:
		return "", errBinary
	case !utf8.Valid(text):
		return "", errors.New("it is binary, or text that is not UTF-8 or UTF-16; save it as UTF-8")
	}
	return string(text), nil
}

func isHTML(name, text string) bool {
	const sniffed = 16
	text = strings.TrimSpace(text)
	start := strings.ToLower(text[:min(len(text), sniffed)])
	return strings.HasPrefix(start, "<!doctype html") || strings.HasPrefix(start, "<html") || among(".html .htm", strings.ToLower(path.Ext(name)))
}
