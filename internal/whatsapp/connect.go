package whatsapp

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/plain"
)

// NumberInfo is what Meta says about a number.
type NumberInfo struct {
	// DisplayNumber is formatted, as in "+55 31 98000-0100".
	DisplayNumber string
	VerifiedName  string
	// Status is CONNECTED for a number that can send. It may be empty.
	Status string
}

// CheckNumber proves that the token reaches the WABA and that the number
// belongs to it. Its errors say what to fix; one whose action is [Retry] or
// [SlowNumber] is no fault of the number's.
func (c *Client) CheckNumber(ctx context.Context, n Number) (NumberInfo, error) {
	for _, id := range [][2]string{{"phone_number_id", n.ID}, {"waba_id", n.WABAID}} {
		if id[1] == "" || plain.Digits(id[1]) != id[1] {
			return NumberInfo{}, permanent("%s must be the numeric id shown under WhatsApp > API Setup in the Meta app", id[0])
		}
	}
	numbers, err := c.list(ctx, n, "phone_numbers", url.Values{})
	if e, ok := errors.AsType[*Error](err); ok && e.Code == codeBadParameter {
		e.Action = Permanent
		e.Message = "the access token does not reach WhatsApp Business Account " + n.WABAID +
			"; check waba_id, and assign that account to the token's system user in Meta's business settings"
	}
	if err != nil {
		return NumberInfo{}, err
	}
	i := slices.IndexFunc(numbers, func(number gjson.Result) bool { return field(number, "id") == n.ID })
	if i < 0 {
		var known []string
		for _, number := range numbers[:min(len(numbers), 10)] {
			known = append(known, field(number, "id")+" ("+field(number, "display_phone_number")+")")
		}
		if known == nil {
			return NumberInfo{}, permanent("WhatsApp Business Account %s has no numbers; check waba_id, or add one in WhatsApp Manager", n.WABAID)
		}
		return NumberInfo{}, permanent("phone_number_id %s is not in WhatsApp Business Account %s, which has %s", n.ID, n.WABAID, join(", ", known...))
	}
	about, err := c.get(ctx, n, n.ID, "?fields=status")
	if err != nil {
		return NumberInfo{}, err
	}
	return NumberInfo{
		DisplayNumber: field(numbers[i], "display_phone_number"),
		VerifiedName:  field(numbers[i], "verified_name"),
		Status:        field(about, "status"),
	}, nil
}

// Subscription is whether the token's Meta app gets a WABA's webhooks.
type Subscription struct {
	Subscribed bool
	// OverrideURL, if set, gets the WABA's messages in place of the app's callback URL.
	OverrideURL string
}

// Subscription reads the subscription of the token's own app. Other providers'
// apps may be subscribed to the same WABA, and do not count.
func (c *Client) Subscription(ctx context.Context, n Number) (Subscription, error) {
	apps, err := c.list(ctx, n, "subscribed_apps", url.Values{})
	if err != nil || len(apps) == 0 {
		return Subscription{}, err
	}
	own, err := c.get(ctx, n, "app", "?fields=id")
	if err != nil {
		return Subscription{}, err
	}
	for _, app := range apps {
		if field(app, "whatsapp_business_api_data.id") == field(own, "id") {
			return Subscription{Subscribed: true, OverrideURL: field(app, "override_callback_uri")}, nil
		}
	}
	return Subscription{}, nil
}

// Subscribe makes sure that the token's app gets the WABA's webhooks. It leaves
// an existing subscription alone, since subscribing again removes its override.
func (c *Client) Subscribe(ctx context.Context, n Number) (Subscription, error) {
	if current, err := c.Subscription(ctx, n); err != nil || current.Subscribed {
		return current, err
	}
	answer, err := c.post(ctx, n, n.WABAID, "/subscribed_apps", nil)
	if err != nil {
		return Subscription{}, err
	}
	if !answer.Get("success").Bool() {
		return Subscription{}, permanent("Meta did not subscribe the app to WhatsApp Business Account %s; check that the app has the WhatsApp product", n.WABAID)
	}
	return Subscription{Subscribed: true}, nil
}
