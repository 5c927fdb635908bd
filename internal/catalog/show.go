package catalog

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/plain"
)

const (
	// pageSize is the most that a list or a carousel holds.
	pageSize  = 10
	tapPrefix = "product:"
)

// wording is what customers read, in one language.
type wording struct{ found, similar, open, choose, visit, onRequest, unavailable string }

var wordings = map[string]wording{
	"pt-BR": {"Veja o que encontrei:", "Estes são os mais parecidos que encontrei:", "Ver produtos", "Ver detalhes", "Ver no site", "Preço sob consulta", "Indisponível"},
	"en":    {"Here is what I found:", "These are the closest that I found:", "See products", "See details", "Open the page", "Price on request", "Unavailable"},
}

// results shows products in one message: a carousel if all have an image, or else a list.
func (w wording) results(products []Product, partial bool) []elements.Element {
	shown := elements.Element{Text: w.found}
	if partial {
		shown.Text = w.similar
	}
	switch {
	case len(products) == 0, len(products) == 1 && partial:
		return nil
	case len(products) == 1:
		return w.product(products[0])
	case slices.ContainsFunc(products, func(p Product) bool { return !p.pictured() }):
		shown.Type, shown.Button, shown.Rows = elements.TypeList, w.open, each(products, w.row)
	default:
		shown.Type, shown.Cards = elements.TypeCarousel, each(products, w.card)
	}
	return []elements.Element{shown}
}

// pictured leaves out the formats that WhatsApp would refuse, along with the whole message.
func (p Product) pictured() bool {
	address, err := url.Parse(p.ImageURL)
	return err == nil && p.ImageURL != "" && !slices.Contains([]string{".webp", ".gif", ".svg", ".avif"}, strings.ToLower(path.Ext(address.Path)))
}

func (w wording) terms(p Product) string {
	terms := w.onRequest
	if p.Price != nil {
		terms = p.Price.String()
	}
	if !p.onSale() {
		terms += " · " + w.unavailable
	}
	return terms
}

func (w wording) row(p Product) elements.Row {
	row := elements.Row{ID: tapPrefix + p.reference(), Title: elements.Fit(p.Name, 24), Description: w.terms(p)}
	// Long names often differ only in their ends.
	if row.Title != p.Name {
		row.Description += " · " + p.Name
	} else if p.Description != "" {
		row.Description += " · " + plain.OneLine(p.Description)
	}
	row.Description = elements.Fit(row.Description, 72)
	return row
}

func (w wording) card(p Product) elements.Card {
	return elements.Card{Image: p.ImageURL, Text: elements.Fit(p.Name, 110) + "\n" + w.terms(p),
		Buttons: []elements.Button{{ID: tapPrefix + p.reference(), Title: w.choose}}}
}

// product shows one product, if it has something that the model's own words cannot carry.
func (w wording) product(p Product) []elements.Element {
	text := p.Name + "\n" + w.terms(p)
	switch {
	case p.pictured():
		if withLink := text + "\n" + p.Link; p.Link != "" && elements.Length(withLink) <= 1024 {
			text = withLink
		}
		return []elements.Element{{Type: elements.TypeMedia, Kind: elements.KindImage, URL: p.ImageURL, Caption: text}}
	case p.Link != "":
		return []elements.Element{{Type: elements.TypeLink, Text: text, URL: p.Link, Label: w.visit}}
	}
	return nil
}
