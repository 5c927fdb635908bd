package catalog

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/prosahq/prosa/internal/plain"
)

// usual is what a price list holds beyond ASCII.
const usual = "áàâãäåçéèêëíîïñóôõöúüÁÀÂÃÇÉÊÍÑÓÔÕÖÚÜ\u00a0ªº°²³¼½×µ·§®™£€‘’“”–—•…"

// maxWeighed is how many accents are enough to tell an encoding.
const maxWeighed = 10_000

// decode reads text. Excel also saves "CSV (MS-DOS)" and "CSV (Macintosh)", which bear no
// mark: one of them is taken if it gives more usual characters than Windows-1252 does.
func decode(file []byte) ([]byte, error) {
	if bytes.HasPrefix(file, []byte("\xff\xfe")) || bytes.HasPrefix(file, []byte("\xfe\xff")) {
		return []byte(plain.Decode(file)), nil
	}
	var places []int // of the first bytes that are not UTF-8
	for at := 0; at < len(file) && len(places) < maxWeighed; {
		r, size := utf8.DecodeRune(file[at:])
		if r == utf8.RuneError && size == 1 {
			places = append(places, at)
		}
		at += size
	}
	score := func(encoding *charmap.Charmap) (total int) {
		for _, at := range places {
			before, r, after := encoding.DecodeByte(file[max(at-1, 0)]), encoding.DecodeByte(file[at]), encoding.DecodeByte(file[min(at+1, len(file)-1)])
			wrongCase := unicode.IsLower(before) && unicode.IsUpper(r) || unicode.IsLower(r) && unicode.IsUpper(after) // "CafÇ", "AéCAR"
			if strings.ContainsRune(usual, r) && !wrongCase {
				total++
			}
		}
		return total
	}
	switch dos, mac := score(charmap.CodePage850), score(charmap.Macintosh); {
	case max(dos, mac) <= score(charmap.Windows1252):
		return []byte(plain.Decode(file)), nil
	case dos > mac:
		return charmap.CodePage850.NewDecoder().Bytes(file)
	case mac > dos:
		return charmap.Macintosh.NewDecoder().Bytes(file)
	}
	return file, unreadable("has accents that could be MS-DOS's or Macintosh's: save it as .xlsx, or as CSV in UTF-8")
}
