package catalog

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

func readText(file []byte) (sheet, error) {
	text, err := decode(file)
	if bytes.IndexByte(bytes.TrimRight(text, "\x00"), 0) >= 0 || bytes.HasPrefix(text, []byte("%PDF")) {
		return sheet{}, unreadable("is neither CSV nor XLSX: save it as .xlsx, or as CSV in UTF-8")
	}
	if err != nil {
		return sheet{}, err
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return readDelimited(text, bestDelimiter(text), maxCells)
}

// bestDelimiter is the one that gives the best header, or else the most rows of several cells.
func bestDelimiter(text []byte) rune {
	delimiter, best := ';', 0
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
	return delimiter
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
