// Package catalog keeps a business's products, imports them from spreadsheets, and
// lets agents search and show them.
package catalog

import (
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/oapi-codegen/nullable"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
)

// maxProducts is how many one tenant may have.
const maxProducts = 200_000

// Product is something that the business sells.
type Product struct {
	ID id.Product `json:"id"`
	Details
}

// Details is all that a business says of a product.
type Details struct {
	Code        string             `json:"code"`
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Category    string             `json:"category"`
	Price       *elements.Centavos `json:"price,omitzero" doc:"In reais. Absent if it is on request."`
	Stock       *float64           `json:"stock,omitzero" doc:"Absent if it is not counted."`
	Available   bool               `json:"available" doc:"Customers are told that it is unavailable if this is false, or if the stock has run out."`
	ImageURL    string             `json:"image_url"`
	Link        string             `json:"link"`
}

// Input describes a new product, or changes the fields that it names.
type Input struct {
	Code        *string                              `json:"code,omitempty" maxLength:"100" doc:"Unique, whatever its case."`
	Name        *string                              `json:"name,omitempty" maxLength:"300" example:"Pão de queijo" doc:"Required for a new product."`
	Description *string                              `json:"description,omitempty" maxLength:"10000"`
	Category    *string                              `json:"category,omitempty" maxLength:"300"`
	Price       nullable.Nullable[elements.Centavos] `json:"price,omitzero" minimum:"0" doc:"In reais."`
	Stock       nullable.Nullable[float64]           `json:"stock,omitzero"`
	Available   *bool                                `json:"available,omitempty" doc:"True unless given."`
	ImageURL    *string                              `json:"image_url,omitempty" maxLength:"2000" doc:"A public JPEG or PNG of up to 5 MB, which WhatsApp fetches."`
	Link        *string                              `json:"link,omitempty" maxLength:"2000"`
}

// textField is a field that holds text, with its limit in characters.
type textField struct {
	name  Field
	value *string
	limit int
}

func (d *Details) texts() []textField {
	return []textField{{Code, &d.Code, 100}, {Name, &d.Name, 300}, {Description, &d.Description, 10_000},
		{Category, &d.Category, 300}, {ImageURL, &d.ImageURL, 2000}, {Link, &d.Link, 2000}}
}

func (in Input) apply(d *Details) error {
	given := map[Field]*string{Code: in.Code, Name: in.Name, Description: in.Description, Category: in.Category, ImageURL: in.ImageURL, Link: in.Link}
	for _, field := range d.texts() {
		if text := given[field.name]; text != nil {
			*field.value = *text
		}
	}
	setNullable(&d.Price, in.Price)
	setNullable(&d.Stock, in.Stock)
	if in.Available != nil {
		d.Available = *in.Available
	}
	if problem := d.tidy(); problem != nil {
		return fault.Invalid(string(problem.Field), "%s", problem.Message)
	}
	return nil
}

func setNullable[T any](field **T, given nullable.Nullable[T]) {
	if value, err := given.Get(); err == nil {
		*field = &value
	} else if given.IsNull() {
		*field = nil
	}
}

// tidy trims the texts and names the first that is unfit.
func (d *Details) tidy() *Problem {
	for _, field := range d.texts() {
		text := strings.TrimSpace(*field.value)
		if field.name != Description {
			text = plain.OneLine(text)
		}
		if text != "" && (field.name == ImageURL || field.name == Link) {
			if text = strings.ReplaceAll(text, " ", "%20"); strings.HasPrefix(text, "www.") {
				text = "https://" + text
			}
			if address, err := url.Parse(text); err != nil || address.Hostname() == "" || (address.Scheme != "https" && address.Scheme != "http") {
				return refuse(field.name, "not_address", *field.value, "must be a full http:// or https:// address")
			}
		}
		if utf8.RuneCountInString(text) > field.limit {
			return refuse(field.name, "too_long", text, fmt.Sprintf("is over the limit of %d characters", field.limit))
		}
		*field.value = text
	}
	if d.Name == "" {
		return refuse(Name, "no_name", "", "is required")
	}
	return nil
}

func (d Details) onSale() bool { return d.Available && (d.Stock == nil || *d.Stock > 0) }

func (d Details) equal(other Details) bool {
	sameNumbers := samePointed(d.Price, other.Price) && samePointed(d.Stock, other.Stock)
	d.Price, d.Stock = other.Price, other.Stock
	return sameNumbers && d == other
}

func samePointed[T comparable](a, b *T) bool { return a == b || (a != nil && b != nil && *a == *b) }

// key is what makes two codes or two names the same.
func key(text string) string { return plain.OneLine(plain.Fold(text)) }
