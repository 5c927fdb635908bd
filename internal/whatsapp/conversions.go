package whatsapp

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/elements"
)

// maxConversionAge is the oldest event that Meta takes.
const maxConversionAge = 7 * 24 * time.Hour

// Conversion is something that a customer did after clicking an ad.
type Conversion struct {
	// Name is the tenant's name for the event, or Meta's. See [EventName].
	Name string
	At   time.Time
	// ClickID is from the [Referral] that began the conversation.
	ClickID string
	// Value may be zero for none. Currency is BRL by default.
	Value    elements.Centavos
	Currency string
}

// eventAliases lists, under each of Meta's names, what else tenants call the event.
var eventAliases = map[string][]string{
	"Purchase":         {"purchased", "sale", "paid", "payment", "orderpaid", "pixpaid", "compra", "venda", "pagamento", "pedidopago", "pixpago"},
	"LeadSubmitted":    {"lead", "generatelead", "signup", "cadastro"},
	"QualifiedLead":    {"leadqualified", "leadqualificado"},
	"ViewContent":      {"viewitem"},
	"AddToCart":        nil,
	"InitiateCheckout": {"checkout", "begincheckout"},
	"CartAbandoned":    {"carrinhoabandonado"},
	"OrderCreated":     {"order", "pedido", "pedidocriado"},
	"OrderShipped":     {"pedidoenviado"},
	"OrderDelivered":   {"pedidoentregue"},
	"OrderCanceled":    {"ordercancelled", "pedidocancelado"},
	"OrderReturned":    {"pedidodevolvido"},
	"RatingProvided":   {"rating"},
	"ReviewProvided":   {"review"},
}

var nameSeparators = strings.NewReplacer("_", "", "-", "", " ", "", ".", "")

// EventName returns Meta's name for a tenant's event, ignoring case and
// separators: "purchase" and "pix_pago" are both "Purchase". Meta takes no
// other events from WhatsApp, so for the rest ok is false.
func EventName(tenantName string) (metaName string, ok bool) {
	key := strings.ToLower(nameSeparators.Replace(tenantName))
	for name, aliases := range eventAliases {
		if strings.EqualFold(key, name) || slices.Contains(aliases, key) {
			return name, true
		}
	}
	return "", false
}

// Dataset returns the id of the WABA's dataset, which Meta creates if there is none.
func (c *Client) Dataset(ctx context.Context, n Number) (string, error) {
	answer, err := c.post(ctx, n, n.WABAID, "/dataset", nil)
	if err != nil {
		return "", aboutEvents(err)
	}
	id := field(answer, "id")
	if id == "" {
		return "", unsent("Meta's answer has no dataset id")
	}
	return id, nil
}

// SendConversion reports one event to the Conversions API. Meta does not
// deduplicate these, so repeating one whose outcome is [Unknown] may count it twice.
func (c *Client) SendConversion(ctx context.Context, n Number, datasetID string, conversion Conversion) error {
	name, ok := EventName(conversion.Name)
	switch {
	case !ok:
		return permanent("Meta has no event like %q", conversion.Name)
	case conversion.ClickID == "":
		return permanent("the conversion has no click id from an ad")
	case time.Since(conversion.At) > maxConversionAge:
		return permanent("Meta takes no conversion older than seven days")
	}
	event := object{
		"event_name":        name,
		"event_time":        conversion.At.Unix(),
		"action_source":     "business_messaging",
		"messaging_channel": "whatsapp",
		"user_data":         object{"whatsapp_business_account_id": n.WABAID, "ctwa_clid": conversion.ClickID},
	}
	if conversion.Value != 0 || name == "Purchase" { // a purchase must have a value
		event["custom_data"] = object{"currency": cmp.Or(conversion.Currency, "BRL"), "value": conversion.Value}
	}
	answer, err := c.post(ctx, n, datasetID, "/events", object{"data": []object{event}, "partner_agent": "prosa"})
	if err == nil && answer.Get("events_received").Int() < 1 {
		return unanswered(http.MethodPost, "Meta did not confirm the conversion")
	}
	return aboutEvents(err)
}

// aboutEvents corrects advice that was written for messages: a token that
// cannot report conversions may still send them.
func aboutEvents(err error) error {
	if e, ok := errors.AsType[*Error](err); ok && (e.Action == PauseNumber || e.Action == FallBack) {
		if e.Action == PauseNumber {
			e.Message += "; reporting conversions also needs the permission whatsapp_business_manage_events"
		}
		e.Action = Permanent
	}
	return err
}
