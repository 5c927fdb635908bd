package catalog

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/plain"
)

// The limits of a file.
const (
	maxFileBytes     = 32 << 20
	maxUnzippedBytes = 128 << 20
	maxColumns       = 500
	maxCells         = 3_000_000
	// headRows is how many filled rows are searched for the header.
	headRows = 30
)

// sheet has the rows of a file that hold anything.
type sheet struct {
	// name is this one of names, a workbook's sheets. Text has neither.
	name  string
	names []string
	rows  []row
	cells int
}

type row struct {
	// line is the number that a spreadsheet shows beside it.
	line  int
	cells []cell
}

type cell struct {
	text string
	// number is the value of a workbook's number, when its text could be read otherwise.
	number string
}

func (r row) at(column int) cell {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return cell{}
}

func (r row) filled() []cell {
	return slices.DeleteFunc(slices.Clone(r.cells), func(c cell) bool { return c.text == "" })
}

var invisible = strings.NewReplacer("\u200b", "", "\ufeff", "", "\x00", "", "\x1a", "", "\r\n", "\n")

func newCell(text string) cell {
	return cell{text: strings.TrimSpace(norm.NFC.String(invisible.Replace(strings.ToValidUTF8(text, "\uFFFD"))))}
}

func unreadable(format string, args ...any) error { return fault.Invalid("file", format, args...) }

func (s *sheet) add(line int, cells []cell) error {
	switch s.cells += len(cells); {
	case len(cells) > maxColumns && len(row{cells: cells[maxColumns:]}.filled()) > 0:
		return unreadable("row %d has more than %d columns", line, maxColumns)
	case s.cells > maxCells || len(s.rows) > maxProducts+headRows:
		return unreadable("has more than %d rows or %d cells: split it, or remove the columns that are not needed", maxProducts, maxCells)
	case slices.ContainsFunc(cells, func(c cell) bool { return c.text != "" }):
		s.rows = append(s.rows, row{line, cells[:min(len(cells), maxColumns)]})
	}
	return nil
}

func readSheet(file []byte, name string) (found sheet, err error) {
	switch {
	case bytes.HasPrefix(file, []byte("PK\x03\x04")):
		found, err = readWorkbook(file, name)
	case bytes.HasPrefix(file, []byte("\xD0\xCF\x11\xE0")):
		err = unreadable("is an old .xls file or has a password: save it as .xlsx or .csv, with no password")
	default:
		found, err = readText(file)
	}
	if err == nil && len(found.rows) == 0 {
		err = unreadable("is empty")
	}
	return found, err
}

func readText(file []byte) (sheet, error) {
	text := []byte(plain.Decode(file))
	if bytes.IndexByte(bytes.TrimRight(text, "\x00"), 0) >= 0 || bytes.HasPrefix(text, []byte("%PDF")) {
		return sheet{}, unreadable("is neither CSV nor XLSX: save it as .xlsx, or as CSV in UTF-8")
	}
	delimiter, best := bestDelimiter(text)
	// Excel also saves "CSV (MS-DOS)" and "CSV (Macintosh)". Only a heading such as "Preço" gives them away.
	if !utf8.Valid(file) {
		for _, encoding := range []*charmap.Charmap{charmap.CodePage850, charmap.Macintosh} {
			other, _ := encoding.NewDecoder().Bytes(file) // every byte has a letter
			if mark, score := bestDelimiter(other); score/(headRows+1) > best/(headRows+1) {
				text, delimiter, best = other, mark, score
			}
		}
	}
	return readDelimited(withNewlines(text), delimiter, maxCells)
}

func withNewlines(text []byte) []byte {
	if bytes.Contains(text, []byte("\n")) {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// bestDelimiter is the one that gives the best header, or else the most rows of several cells.
func bestDelimiter(text []byte) (delimiter rune, best int) {
	text, delimiter = withNewlines(text), ';'
	for _, candidate := range ";\t|," {
		head, _ := readDelimited(text, candidate, headRows) // the whole reading reports what is wrong
		_, score := head.bestHeader()
		score *= headRows + 1
		for _, r := range head.rows {
			score += min(len(r.cells)-1, 1)
		}
		if score > best {
			delimiter, best = candidate, score
		}
	}
	return delimiter, best
}

func readDelimited(text []byte, delimiter rune, limit int) (found sheet, err error) {
	open := func(text []byte, lazy bool) *csv.Reader {
		reader := csv.NewReader(bytes.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = delimiter, -1, lazy, delimiter != '\t'
		return reader
	}
	reader := open(text, false)
	for line := 1; len(found.rows) < limit; {
		from := reader.InputOffset()
		record, err := reader.Read()
		source := text[from:reader.InputOffset()]
		// An inch mark is fine. Lazy quotes for the whole file would let one that is left open swallow the rows after it.
		if errors.Is(err, csv.ErrBareQuote) {
			record, err = open(source, true).Read()
			if slices.ContainsFunc(record, func(field string) bool { return strings.Contains(field, "\n") }) {
				err = csv.ErrQuote
			}
		}
		line += bytes.Count(source[:len(source)-len(bytes.TrimLeft(source, "\r\n"))], []byte("\n"))
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return found, unreadable("row %d has a quotation mark that is not closed where its cell ends", line)
		}
		if err := found.add(line, each(record, newCell)); err != nil {
			return found, err
		}
		line++
	}
	return found, nil
}

// readWorkbook reads the named sheet, or else the first visible one that has a header.
func readWorkbook(file []byte, name string) (sheet, error) {
	book, err := excelize.OpenReader(bytes.NewReader(file), excelize.Options{UnzipSizeLimit: maxUnzippedBytes, UnzipXMLSizeLimit: maxUnzippedBytes})
	if err == nil {
		defer book.Close()
	}
	if err != nil && strings.Contains(err.Error(), "unzip size") || err == nil && sharedBytes(file) > maxUnzippedBytes {
		return sheet{}, unreadable("unpacks to more than %d MiB: split it, or save it as CSV", maxUnzippedBytes>>20)
	} else if err != nil {
		return sheet{}, errNotWorkbook
	}
	names := book.GetSheetList()
	if len(names) == 0 {
		return sheet{}, errNotWorkbook
	}
	if name == "" {
		best := -1
		for _, candidate := range names[:min(len(names), 20)] {
			head, _ := readWorksheet(book, candidate, headRows) // the whole reading reports what is wrong
			_, score := head.bestHeader()
			if visible, _ := book.GetSheetVisible(candidate); !visible || len(head.rows) == 0 {
				score = -1
			}
			if score = min(score, 2); name == "" || score > best {
				name, best = candidate, score
			}
		}
	} else if !slices.Contains(names, name) {
		return sheet{}, fault.Invalid("query.sheet", "the file has no sheet of this name")
	}
	found, err := readWorksheet(book, name, maxCells)
	found.name, found.names = name, names
	return found, err
}

var errNotWorkbook = unreadable("is damaged, or is not an XLSX workbook: save it again as .xlsx or .csv")

// readWorksheet reads each row twice: a code's zeros are in its format, and a price's value is not.
func readWorksheet(book *excelize.File, name string, limit int) (found sheet, err error) {
	shown, shownErr := book.Rows(name)
	stored, storedErr := book.Rows(name)
	if shownErr != nil || storedErr != nil {
		return found, errNotWorkbook
	}
	for line := 1; len(found.rows) < limit && shown.Next() && stored.Next(); line++ {
		texts, shownErr := shown.Columns()
		values, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
		if shownErr != nil || storedErr != nil {
			return found, errNotWorkbook
		}
		cells := each(texts, newCell)
		for i := range min(len(texts), len(values)) {
			if values[i] == texts[i] && !isAmbiguousNumber(book, name, i, line, texts[i]) {
				continue
			}
			if number, err := strconv.ParseFloat(values[i], 64); err == nil {
				cells[i].number = strconv.FormatFloat(number, 'f', -1, 64)
			}
		}
		if err := found.add(line, cells); err != nil {
			return found, err
		}
	}
	if shown.Error() != nil {
		return found, errNotWorkbook
	}
	return found, nil
}

// isAmbiguousNumber reports whether a cell such as 16.887 holds a number, whose point
// is a decimal point whatever the rest of its column uses.
func isAmbiguousNumber(book *excelize.File, sheet string, column, line int, text string) bool {
	if comma, point := readings(text); comma == "" || point == "" || comma == point {
		return false
	}
	at, _ := excelize.CoordinatesToCellName(column+1, line) // the cell has just been read
	kind, err := book.GetCellType(sheet, at)
	return err == nil && (kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber)
}
