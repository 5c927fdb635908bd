package whatsapp

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/rivo/uniseg"
)

// maxTextLength is the limit of a text message, in UTF-16 units.
const maxTextLength = 4096

// breaks are the places to split at, best first.
var breaks = [][]string{{"\n\n", "\n\r\n"}, {"\n"}, {". ", "! ", "? ", "… ", "。"}, {" ", "\t"}}

// split cuts text into parts of at most limit units, dropping only the space around each cut.
func split(text string, limit int) (parts []string) {
	for text = strings.TrimSpace(text); text != ""; {
		end := fit(text, limit)
		if end < len(text) {
			end = cut(text, end)
		}
		parts = append(parts, strings.TrimRightFunc(text[:end], unicode.IsSpace))
		text = strings.TrimLeftFunc(text[end:], unicode.IsSpace)
	}
	return parts
}

// fit returns how many bytes of text make at most limit units.
func fit(text string, limit int) int {
	for i, r := range text {
		if limit -= utf16.RuneLen(r); limit < 0 {
			return i
		}
	}
	return len(text)
}

// cut picks where to end a part of at most end bytes. Every bubble is paid for,
// so a better break is not worth leaving more than half of one empty.
func cut(text string, end int) int {
	window := text[:min(len(text), end+maxPixCodeBytes)]
	spans := literals(window)
	around := func(at int) int {
		return slices.IndexFunc(spans, func(s span) bool { return s.start < at && at < s.end })
	}
	for rank, marks := range breaks {
		floor := end / 2
		if rank == len(breaks)-1 {
			floor = 0 // but any space beats cutting a word
		}
		for at := end; at > floor; at-- {
			if slices.ContainsFunc(marks, func(mark string) bool { return strings.HasSuffix(text[:at], mark) }) && around(at) < 0 {
				return at
			}
		}
	}
	if i := around(end); i >= 0 && spans[i].start > 0 {
		return spans[i].start
	}
	whole := 0
	for graphemes := uniseg.NewGraphemes(window); graphemes.Next(); {
		_, next := graphemes.Positions()
		if next > end {
			break
		}
		whole = next
	}
	if whole == 0 { // one character with thousands of accents
		return end
	}
	return whole
}
