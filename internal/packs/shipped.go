package packs

import _ "embed"

var (
	//go:embed shipped/shop.yaml
	shop string
	//go:embed shipped/clinic.yaml
	clinic string
)

// Shipped is a pack that comes with Prosa.
type Shipped struct {
	Name    string `json:"name" enum:"shop,clinic"`
	Content string `json:"content" doc:"The file, to review and install like any other."`
}

// AllShipped lists the packs that come with Prosa.
func AllShipped() []Shipped { return []Shipped{{"shop", shop}, {"clinic", clinic}} }
