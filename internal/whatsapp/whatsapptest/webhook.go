package whatsapptest

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

// Webhook is one signed delivery from Meta. Posting it again is a redelivery.
type Webhook struct {
	// MessageID is the id of the message that it carries or reports on.
	MessageID string
	URL       string
	Body      []byte
	// Signature is the value of the X-Hub-Signature-256 header.
	Signature string
}

// Post delivers the webhook once, and fails unless the answer is 200.
func (w Webhook) Post(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.URL, bytes.NewReader(w.Body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Hub-Signature-256", w.Signature)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the webhook was answered with %s", response.Status)
	}
	return nil
}

// Webhook wraps and signs any change, for those that have no builder of their
// own. It adds the number's metadata to value.
func (n Number) Webhook(field string, value map[string]any) Webhook {
	whole := object{"messaging_product": "whatsapp", "metadata": object{"display_phone_number": n.digits(), "phone_number_id": n.ID}}
	maps.Copy(whole, value)
	change := object{"field": field, "value": whole}
	body := escape(encode(object{"object": "whatsapp_business_account", "entry": []object{{"id": n.WABAID, "changes": []object{change}}}}))
	mac := hmac.New(sha256.New, []byte(n.AppSecret))
	mac.Write(body)
	return Webhook{URL: n.WebhookURL, Body: body, Signature: fmt.Sprintf("sha256=%x", mac.Sum(nil))}
}

// Status reports that send was "sent", "delivered", "read" or "played". A
// delivery is billed as a service message.
func (n Number) Status(send Send, state string) Webhook {
	status := object{"status": state}
	if state == "delivered" {
		status["pricing"] = object{"billable": true, "pricing_model": "PMP", "type": "regular", "category": "service"}
	}
	return n.status(send, status)
}

// Failure reports that send, though accepted, failed with Meta's error code.
func (n Number) Failure(send Send, code int) Webhook {
	return n.status(send, object{"status": "failed", "errors": []object{{"code": code, "title": "Failed by the script"}}})
}

func (n Number) status(send Send, status object) Webhook {
	maps.Copy(status, recipient(send).ids("recipient_id", "recipient_user_id"))
	status["id"], status["timestamp"], status["biz_opaque_callback_data"] = send.ID, timestamp(time.Time{}), send.CallbackData
	w := n.Webhook("messages", object{"statuses": []object{compact(status)}})
	w.MessageID = send.ID
	return w
}

func (n Number) digits() string {
	return strings.NewReplacer("+", "", " ", "", "-", "").Replace(n.DisplayNumber)
}

func recipient(send Send) Customer {
	if userIDPattern.MatchString(send.To) {
		return Customer{UserID: send.To}
	}
	return Customer{Phone: send.To}
}

// timestamp takes the zero time as now.
func timestamp(at time.Time) string {
	if at.IsZero() {
		at = time.Now()
	}
	return strconv.FormatInt(at.Unix(), 10)
}

// compact drops the empty strings, which Meta leaves out.
func compact(o object) object {
	maps.DeleteFunc(o, func(_ string, value any) bool { return value == "" })
	return o
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic("whatsapptest: a fixture is not JSON: " + err.Error())
	}
	return data
}

// escape writes non-ASCII as Meta does, so that a receiver which verifies
// re-encoded JSON fails here too.
func escape(data []byte) (ascii []byte) {
	for _, unit := range utf16.Encode(bytes.Runes(data)) {
		if unit < 0x80 {
			ascii = append(ascii, byte(unit))
		} else {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	return ascii
}
