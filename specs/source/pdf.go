package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"assay/specs"
)

const (
	maxPages = 2000
	// pdfMemoryPages is 256 MB in WebAssembly pages.
	pdfMemoryPages = 1 << 12
)

// pdfText runs PDFium in WebAssembly, with no access to the disk. The engine is
// started only here, and its compiled form is cached between runs.
func pdfText(data []byte) (string, error) {
	runtime := wazero.NewRuntimeConfig().WithMemoryLimitPages(pdfMemoryPages).
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	if folder, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(folder, "assay", "pdfium")); err == nil {
			defer func() { _ = cache.Close(context.Background()) }()
			runtime = runtime.WithCompilationCache(cache)
		}
	}
	pool, err := webassembly.Init(webassembly.Config{
		MaxIdle: 1, MaxTotal: 1, RuntimeConfig: runtime, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		return "", fmt.Errorf("start the PDF reader: %w", err)
	}
	defer func() { _ = pool.Close() }()
	engine, err := pool.GetInstance(time.Minute)
	if err != nil {
		return "", fmt.Errorf("start the PDF reader: %w", err)
	}
	defer func() { _ = engine.Close() }()
	return readPages(engine, data)
}

func readPages(engine pdfium.Pdfium, data []byte) (string, error) {
	const damaged = "the PDF is damaged (%w); export it again"
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return "", errors.New("the PDF is encrypted; save a copy with no password")
	}
	if err != nil {
		return "", fmt.Errorf(damaged, err)
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", fmt.Errorf(damaged, err)
	}
	if count.PageCount > maxPages {
		return "", fmt.Errorf("the PDF has over %d pages; keep the part that is to be built", maxPages)
	}
	var lines []printedLine
	size := 0
	for i := range count.PageCount {
		page, err := pageLines(engine, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}})
		if err != nil {
			return "", fmt.Errorf(damaged, err)
		}
		if lines, size = append(lines, page...), size+textSize(page); size > specs.MaxBytes {
			return "", errTooMuchText
		}
	}
	text := markHeadings(lines)
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the PDF has no text, so it is probably scanned; run OCR on it, or paste its text")
	}
	return text, nil
}
