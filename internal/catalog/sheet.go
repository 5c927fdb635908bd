package catalog

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/prosahq/prosa/internal/fault"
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
