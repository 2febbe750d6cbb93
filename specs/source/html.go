package source

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"assay/specs"
)

// htmlText gives a page as Markdown, without its navigation. Nothing is escaped,
// so that names such as api_key stay exact.
func htmlText(page string) (string, error) {
	page, err := readable(page)
	if err != nil {
		return "", err
	}
	convert := converter.NewConverter(
		converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(
			base.NewBasePlugin(),
			commonmark.NewCommonmarkPlugin(),
			strikethrough.NewStrikethroughPlugin(),
			table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithNewlineBehavior(table.NewlineBehaviorPreserve)),
		))
	convert.Register.TagType("nav", converter.TagTypeRemove, converter.PriorityStandard)
	text, err := convert.ConvertString(page)
	if err != nil {
		return "", fmt.Errorf("its HTML cannot be read (%w); save it as text or Markdown", err)
	}
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(text), nil
}

// maxElements bounds the memory that a page takes once it is parsed.
const maxElements = 200_000

// readable is a page without its scripts, styles and embedded files. It builds
// no tree, so that a page which is too large is refused at little cost.
func readable(page string) (string, error) {
	var kept strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(page))
	tokens.SetMaxBuf(specs.MaxBytes)
	for elements, text, hidden := 0, 0, false; ; {
		switch kind := tokens.Next(); {
		case kind == html.ErrorToken && errors.Is(tokens.Err(), io.EOF) && text <= specs.MaxBytes:
			return kept.String(), nil
		case kind == html.ErrorToken, text > specs.MaxBytes:
			return "", errTooMuchText
		case elements > maxElements:
			return "", fmt.Errorf("it has over %d HTML elements; split it, or save only its text", maxElements)
		case kind == html.TextToken && !hidden:
			text += len(tokens.Raw())
			kept.Write(tokens.Raw())
		case kind == html.StartTagToken, kind == html.SelfClosingTagToken, kind == html.EndTagToken:
			tag := tokens.Token()
			tag.Attr = slices.DeleteFunc(tag.Attr, isUnread)
			if hidden = kind != html.EndTagToken && among("script style", tag.Data); kind != html.EndTagToken {
				elements++
			}
			kept.WriteString(tag.String())
		}
	}
}

// isUnread reports whether an attribute adds nothing to the text, or would swell it.
func isUnread(a html.Attribute) bool {
	if among("colspan rowspan", a.Key) {
		return len(a.Val) > 2
	}
	return !among("href src alt title class start role", a.Key) || strings.HasPrefix(a.Val, "data:")
}
