package document

import (
	"context"
	"errors"
	"io"
	"math"
	"runtime"
	"runtime/debug"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	maxPages     = 2000
	pdfTimeout   = 3 * time.Minute
	pdfLinger    = 30 * time.Second
	pdfHeapBytes = 256 << 20
)

var (
	// pdfTurn lets a process read one PDF at a time, which bounds its memory. It guards the rest.
	pdfTurn = make(chan struct{}, 1)
	// pdfCode is PDFium compiled, which takes seconds. It is kept while PDFs keep coming.
	pdfCode     wazero.CompilationCache
	pdfLastUsed time.Time
)

func releasePDFCode() {
	pdfTurn <- struct{}{}
	defer func() { <-pdfTurn }()
	if pdfCode != nil && time.Since(pdfLastUsed) >= pdfLinger {
		_ = pdfCode.Close(context.Background()) // nothing is using it
		pdfCode = nil
		runtime.GC() // the code is unmapped by finalizers
		debug.FreeOSMemory()
	}
}

func readPDF(ctx context.Context, data []byte, progress func(float64)) (Document, error) {
	select {
	case pdfTurn <- struct{}{}:
		defer func() { <-pdfTurn }()
	case <-ctx.Done():
		return Document{}, ctx.Err()
	}
	if pdfCode == nil {
		pdfCode = wazero.NewCompilationCache()
	}
	defer func() {
		pdfLastUsed = time.Now()
		time.AfterFunc(pdfLinger, releasePDFCode)
	}()
	limited, cancel := context.WithTimeout(ctx, pdfTimeout)
	defer cancel()
	pages, err := pdfPages(limited, data, progress)
	_, refused := errors.AsType[*Error](err)
	switch {
	case err == nil:
		return outlinePDF(pages)
	case refused:
		return Document{}, err
	case ctx.Err() != nil:
		return Document{}, ctx.Err()
	case limited.Err() != nil:
		return Document{}, refuse(TooLarge, "the PDF took more than the limit of %.0f minutes to read; split it", pdfTimeout.Minutes())
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return Document{}, errLocked
	}
	return Document{}, refuse(Damaged, "the PDF is damaged, or needs more than %d MB of memory; export it again", pdfHeapBytes>>20)
}

// pdfPages gives each file a new PDFium in WebAssembly, with no files and no network.
func pdfPages(ctx context.Context, data []byte, progress func(float64)) ([][]pdfLine, error) {
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // the default mounts "/"
		RuntimeConfig: wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(pdfHeapBytes >> 16).WithCloseOnContextDone(true).WithDebugInfoEnabled(false).WithCompilationCache(pdfCode),
	})
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	debug.FreeOSMemory() // compiling leaves some 300 MB behind
	library, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	opened, err := library.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return nil, err
	}
	count, err := library.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, err
	}
	if count.PageCount > maxPages {
		return nil, refuse(TooLarge, "the PDF has %d pages, and the limit is %d; split it", count.PageCount, maxPages)
	}
	reader := pdfReader{library: library}
	pages := make([][]pdfLine, count.PageCount)
	for i := range pages {
		if pages[i], err = reader.lines(requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}); err != nil {
			return nil, err
		}
		progress(float64(i+1) / float64(len(pages)))
	}
	return pages, nil
}

type pdfReader struct {
	library    pdfium.Pdfium
	page       references.FPDF_TEXTPAGE
	characters int
}

func (r *pdfReader) lines(page requests.Page) (lines []pdfLine, err error) {
	loaded, err := r.library.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	r.page = loaded.TextPage
	count, err := r.library.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: r.page})
	if err != nil {
		return nil, err
	}
	if r.characters += count.Count; r.characters > MaxTextBytes {
		return nil, errTooMuchText
	}
	var (
		units       []uint16
		first, last int
	)
	for i := 0; i <= count.Count; i++ {
		character := '\n'
		if i < count.Count {
			read, err := r.library.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: r.page, Index: i})
			if err != nil {
				return nil, err
			}
			character = rune(read.Unicode) //nolint:gosec // a code point
		}
		switch {
		case character == '\n' && len(units) > 0:
			opens, closes := r.font(first), r.font(last)
			lines = append(lines, pdfLine{string(utf16.Decode(units)), font{min(opens.size, closes.size), opens.bold && closes.bold}})
			units = units[:0]
			continue
		case unicode.IsSpace(character) && len(units) == 0:
			continue
		case len(units) == 0:
			first, last = i, i
		case !unicode.IsSpace(character):
			last = i
		}
		if utf16.IsSurrogate(character) { // PDFium gives an emoji in halves
			units = append(units, uint16(character)) //nolint:gosec // a surrogate has 16 bits
		} else {
			units = utf16.AppendRune(units, character)
		}
	}
	_, err = r.library.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: r.page})
	return lines, err
}

// font describes a character. One that PDFium made up, such as a space, has none.
func (r *pdfReader) font(index int) (f font) {
	size, sizeErr := r.library.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: r.page, Index: index})
	scale, scaleErr := r.library.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: r.page, Index: index})
	if sizeErr == nil && scaleErr == nil {
		f.size = int(math.Round(size.FontSize * math.Hypot(float64(scale.Matrix.C), float64(scale.Matrix.D))))
	}
	if info, err := r.library.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: r.page, Index: index}); err == nil {
		f.bold = strings.Contains(info.FontName, "Bold")
	}
	return f
}
