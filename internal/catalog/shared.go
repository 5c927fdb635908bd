package catalog

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io"
	"strconv"
	"strings"
)

// sharedBytes is how much text a workbook's cells take from its shared strings. Each use of one
// is a copy, so a small file can hold far more text than it unpacks to.
func sharedBytes(file []byte) (total int) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return 0
	}
	var lengths []int
	for _, part := range archive.File {
		if strings.HasSuffix(strings.ToLower(part.Name), "sharedstrings.xml") {
			n := 0
			eachElement(part, "si", func(_ xml.StartElement, text []byte) {
				if n == len(lengths) {
					lengths = append(lengths, 0)
				}
				lengths[n] = max(lengths[n], len(text))
				n++
			})
		}
	}
	for _, part := range archive.File {
		eachElement(part, "c", func(cell xml.StartElement, text []byte) {
			for _, a := range cell.Attr {
				if a.Name.Local == "t" && a.Value == "s" {
					if n, _ := strconv.Atoi(string(bytes.TrimSpace(text))); n >= 0 && n < len(lengths) { // as excelize reads it
						total += lengths[n]
					}
				}
			}
		})
	}
	return total
}

// eachElement gives the elements of a name with their text, or a cell with its value, as far as the part is XML.
func eachElement(part *zip.File, name string, visit func(xml.StartElement, []byte)) {
	content, err := part.Open()
	if err != nil {
		return
	}
	defer content.Close()
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	var (
		element xml.StartElement
		text    []byte
	)
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return
		}
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local == name {
				element, text = token, text[:0]
			} else if token.Name.Local == "v" {
				text = text[:0]
			}
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			if token.Name.Local == name {
				visit(element, text)
			}
		}
	}
}
