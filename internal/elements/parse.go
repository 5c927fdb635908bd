package elements

import (
	"encoding/json"
	"net/mail"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/plain"
)

const (
	// MaxText bounds a text element, which the sender splits into messages of 4096.
	MaxText = 32768

	maxCaption  = 1024
	maxFilename = 240
	maxPlace    = 1000
	maxName     = 256
)

// Parse reads one element, whose problems are reported under path. With any
// problem the element is the zero value and must not be sent. Fields that its
// type does not use are ignored.
func Parse(raw json.RawMessage, path string, pix PixSettings) (Element, []Problem) {
	if !ValidJSON(raw) {
		return Element{}, []Problem{{Path: path, Message: "must be valid JSON"}}
	}
	var problems []Problem
	element := readElement(Value{gjson.ParseBytes(raw), path, &problems}, pix)
	if len(problems) > 0 {
		return Element{}, problems
	}
	return element, nil
}

func readElement(v Value, pix PixSettings) (e Element) {
	if !v.Object() {
		return e
	}
	kind := v.Get("type").Choice(TypeText, TypeButtons, TypeList, TypeCarousel, TypeMedia,
		TypeLink, TypeLocation, TypeContact, TypePix, TypeTemplate)
	switch kind {
	case TypeText:
		e.Text = v.Get("text").Text(MaxText)
	case TypeButtons:
		e = readButtons(v)
	case TypeList:
		e = readList(v)
	case TypeCarousel:
		e = readCarousel(v)
	case TypeMedia:
		e = readMedia(v)
	case TypeLink:
		e = readLink(v)
	case TypeLocation:
		e = readLocation(v)
	case TypeContact:
		e = readContact(v)
	case TypePix:
		e = readPix(v, pix)
	case TypeTemplate:
		e = readTemplate(v)
	}
	e.Type = kind
	return e
}

func readMedia(v Value) Element {
	file := readFile(v, KindImage, KindVideo, KindAudio, KindDocument, KindSticker)
	caption := v.Get("caption")
	if caption.Given() && (file.Kind == KindAudio || file.Kind == KindSticker) {
		caption.Refuse("WhatsApp shows no caption on %s: send a text element with it", file.Kind)
	}
	return Element{Kind: file.Kind, URL: file.URL, Filename: file.Filename, Caption: caption.OptionalText(maxCaption)}
}

func readFile(v Value, kinds ...string) Media {
	file := Media{Kind: v.Get("kind").Choice(kinds...), URL: v.Get("url").url()}
	if file.Kind == KindDocument { // Meta refuses a filename on the other kinds
		file.Filename = v.Get("filename").OptionalText(maxFilename)
	}
	return file
}

func readLocation(v Value) Element {
	return Element{
		Latitude:  new(v.Get("latitude").number(-90, 90)),
		Longitude: new(v.Get("longitude").number(-180, 180)),
		Name:      v.Get("name").OptionalText(maxPlace),
		Address:   v.Get("address").OptionalText(maxPlace),
	}
}

func readContact(v Value) Element {
	e := Element{
		Name:         v.Get("name").Text(maxName),
		Phone:        readPhone(v.Get("phone")),
		Email:        v.Get("email").OptionalText(maxName),
		Organization: v.Get("organization").OptionalText(maxName),
	}
	if e.Email != "" && !isEmail(e.Email) {
		v.Get("email").Refuse("must be an e-mail address")
	}
	return e
}

func readPhone(v Value) string {
	written := v.Text(maxName)
	if written == "" {
		return ""
	}
	phone := phonePunctuation.Replace(written)
	if number := strings.TrimPrefix(phone, "+"); number != plain.Digits(number) || len(number) < 3 || len(number) > 15 {
		v.Refuse("must be a phone number of 3 to 15 digits, such as +5511980000001")
	}
	return phone
}

var phonePunctuation = strings.NewReplacer(" ", "", "\u00a0", "", "-", "", ".", "", "(", "", ")", "")

func isEmail(text string) bool {
	address, err := mail.ParseAddress(text)
	return err == nil && address.Address == text
}
