package whatsapp

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"strconv"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/elements"
)

// PixReference returns a legal reference_id that starts with as much of the
// tenant's own reference as fits. Meta refuses one that the business has used
// before, so unique should identify the outgoing message. The same arguments
// give the same result, except that an empty unique stands for a random one.
func PixReference(tenantReference, unique string) string {
	const maxLength, suffixLength = 60, 16
	if unique == "" {
		unique = rand.Text()
	}
	sum := sha256.Sum256([]byte(unique))
	suffix := base32.StdEncoding.EncodeToString(sum[:])[:suffixLength]
	if tenantReference == "" {
		return suffix
	}
	legal := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '_' || r == '.' {
			return r
		}
		return '-'
	}, tenantReference)
	return legal[:min(len(legal), maxLength-suffixLength-1)] + "." + suffix
}

func renderPix(e elements.Element, reference string) message {
	pix := object{"code": e.Code, "merchant_name": e.MerchantName, "key": e.Key, "key_type": e.KeyType}
	parameters := object{
		"reference_id":     reference,
		"type":             "digital-goods", // the element does not say whether anything ships
		"payment_type":     "br",
		"currency":         "BRL",
		"payment_settings": []object{tagged("pix_dynamic_code", pix)},
		"total_amount":     renderAmount(e.Amount),
	}
	if len(e.Items) > 0 {
		var lines []object
		for i, item := range e.Items {
			lines = append(lines, object{"retailer_id": strconv.Itoa(i + 1), "name": item.Name, "amount": renderAmount(item.Amount), "quantity": item.Quantity})
		}
		parameters["order"] = object{"status": "pending", "items": lines, "subtotal": renderAmount(e.Amount), "tax": renderAmount(0)}
	}
	return interactive("order_details", e, object{"name": "review_and_pay", "parameters": parameters})
}

func renderAmount(amount elements.Centavos) object {
	return object{"value": int64(amount), "offset": 100}
}

func renderOrderStatus(status OrderStatus) message {
	return interactive("order_status", elements.Text(status.Text), object{"name": "review_order", "parameters": object{
		"reference_id": status.Reference,
		"order":        object{"status": "processing"},
		"payment":      object{"status": "captured", "timestamp": time.Now().Unix()},
	}})
}
