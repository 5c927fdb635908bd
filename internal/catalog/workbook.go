package catalog

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/prosahq/prosa/internal/fault"
)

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
