package elements

// The values of [Element.KeyType], as Meta spells them.
const (
	KeyCPF    = "CPF"
	KeyCNPJ   = "CNPJ"
	KeyEmail  = "EMAIL"
	KeyPhone  = "PHONE"
	KeyRandom = "EVP"
)

// PixSettings are a channel's defaults for Pix charges, and its limits on who
// may be paid.
type PixSettings struct {
	// MerchantName, Key and KeyType are shown when neither the element nor its code gives them.
	MerchantName string `json:"merchant_name,omitzero"`
	Key          string `json:"key,omitzero"`
	KeyType      string `json:"key_type,omitzero"`

	// AllowedKeys are the keys that a static code may pay, and AllowedHosts the
	// payment providers that a dynamic code may point to. With both empty any
	// code is sent; once either has an entry, only a code that is listed.
	AllowedKeys  []string `json:"allowed_keys,omitzero"`
	AllowedHosts []string `json:"allowed_hosts,omitzero"`
}
