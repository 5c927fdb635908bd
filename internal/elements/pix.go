package elements

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	maxReference = 60
	maxItems     = 500
	maxItemName  = 60
	maxQuantity  = 10_000
)

var notInReference = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// CleanReference gives a tenant's reference as a Pix element holds it.
func CleanReference(reference string) string {
	reference = notInReference.ReplaceAllString(strings.TrimSpace(reference), "-")
	return reference[:min(len(reference), maxReference)]
}

func readPix(v Value, settings PixSettings) Element {
	e := Element{Text: v.Get("text").Text(maxBody), Code: v.Get("code").Text(maxBRCode)}
	if e.Code == "" {
		return e
	}
	code, err := ParseBRCode(e.Code)
	if err == nil {
		err = settings.permit(code)
	}
	if err != nil {
		v.Get("code").Refuse("%v", err)
		return e
	}
	e.Amount = readCharge(v.Get("amount"), code.Amount)
	e.Reference = CleanReference(cmp.Or(v.Get("reference").OptionalText(maxReference), code.TransactionID))
	e.MerchantName = cmp.Or(v.Get("merchant_name").OptionalText(maxName), code.MerchantName, settings.MerchantName)
	if key, keyType := readKey(v, code, settings); e.MerchantName != "" { // Meta needs all three
		e.Key, e.KeyType = key, keyType
	}
	e.Items = readItems(v.Get("items"), e.Amount)
	return e
}

func readCharge(v Value, inCode Centavos) Centavos {
	if !v.Given() && inCode > 0 {
		return inCode
	}
	amount, ok := v.Amount()
	switch {
	case !ok:
	case amount == 0:
		v.Refuse("must be more than zero")
	case inCode > 0 && amount != inCode:
		v.Refuse("%s, but the code charges %s", amount, inCode)
	}
	return amount
}

// readKey finds the key that WhatsApp displays; only the code decides who is paid.
func readKey(v Value, code BRCode, settings PixSettings) (key, keyType string) {
	field := v.Get("key")
	written := field.OptionalText(maxKey)
	if written == "" {
		// A code's key of unknown form gives none: the channel's could be someone else's.
		if code.Key != "" {
			key, keyType, _ = parseKey(code.Key, "")
		} else {
			key, keyType, _ = parseKey(settings.Key, settings.KeyType)
		}
		return key, keyType
	}
	if claimed := v.Get("key_type"); claimed.Given() {
		keyType = claimed.Choice(keyTypes...)
	}
	key, keyType, err := parseKey(written, keyType)
	if err != nil {
		field.Refuse("%v", err)
	} else if len(settings.AllowedKeys) > 0 && !settings.listsKey(key) {
		field.Refuse("is not in the channel's allowed_keys")
	}
	return key, keyType
}

// readItems leaves out what Meta would refuse the whole charge for: items that
// cost nothing, and every item if they do not add up to the amount.
func readItems(list Value, amount Centavos) []Item {
	if !list.Given() {
		return nil
	}
	var total Centavos
	items := objects(list.List(0, maxItems), func(v Value) Item {
		item := Item{Name: v.Get("name").Text(maxItemName), Quantity: 1}
		item.Amount, _ = v.Get("amount").Amount()
		if quantity := v.Get("quantity"); quantity.Given() {
			item.Quantity = quantity.integer(1, maxQuantity)
		}
		total += item.Amount * Centavos(item.Quantity)
		return item
	})
	if total != amount {
		return nil
	}
	return slices.DeleteFunc(items, func(item Item) bool { return item.Amount == 0 })
}
