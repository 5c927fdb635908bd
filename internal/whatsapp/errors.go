package whatsapp

import (
	"cmp"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Action is what to do about a failure.
type Action string

const (
	// Retry means that the message was certainly not sent and may be tried again, a bounded number of times.
	Retry Action = "retry"
	// Unknown means that the message may have been sent. Look for its status before sending it again.
	Unknown Action = "unknown"
	// SlowNumber means that all of the number's messages should wait.
	SlowNumber Action = "slow_number"
	// SlowCustomer means that only this customer's messages should wait.
	SlowCustomer Action = "slow_customer"
	// PauseNumber means that nothing will go out until someone fixes the token, the number or the billing.
	PauseNumber Action = "pause_number"
	// WindowClosed means that only a template can reach the customer.
	WindowClosed Action = "window_closed"
	// OptedOut means that the customer has stopped marketing messages.
	OptedOut Action = "opted_out"
	// FallBack means that the element was refused and its [Fallback], if it has one, should go instead.
	FallBack Action = "fall_back"
	// RefreshTemplates means that the template is gone or paused, so the stored list is stale.
	RefreshTemplates Action = "refresh_templates"
	// Permanent means that trying again will not help.
	Permanent Action = "permanent"
)

// The codes of Meta's that matter outside [classify].
const (
	codeBadParameter       = 100
	codeMediaUnavailable   = 131052
	codeContentUnavailable = 131060
)

// Error is a failed call or delivery. It never holds the access token.
type Error struct {
	// Code is Meta's error code. It is zero when Meta gave none.
	Code int
	// HTTPStatus is zero when there was no response, and in a [Status].
	HTTPStatus int
	// Message says what happened, and then gives Meta's own words.
	Message string
	Action  Action
	// RetryAfter is the least wait before the next try. Back off from it.
	RetryAfter time.Duration
	// Alert is true when the business must be told, because only it can fix the cause.
	Alert bool
}

func (e *Error) Error() string {
	if e.Code == 0 {
		return e.Message
	}
	return fmt.Sprintf("WhatsApp error %d: %s", e.Code, e.Message)
}

// LogValue leaves out the message, in which Meta may quote a text or a phone.
func (e *Error) LogValue() slog.Value {
	return slog.StringValue(fmt.Sprintf("WhatsApp: %s (HTTP %d, code %d)", e.Action, e.HTTPStatus, e.Code))
}

// graphError reads an error object from a response or a failed status.
func graphError(object gjson.Result, httpStatus int) *Error {
	code := object.Get("code")
	e := &Error{Action: Permanent, Message: "Meta gave no reason"}
	if code.Exists() && code.Int() >= math.MinInt32 && code.Int() <= math.MaxInt32 { // or it could not be stored
		e = classify(int(code.Int()), object.Get("error_subcode").Int(), httpStatus)
		e.Code = int(code.Int())
	}
	e.HTTPStatus = httpStatus
	var words []string
	for _, text := range []string{
		cmp.Or(field(object, "message"), field(object, "title")),
		cmp.Or(field(object, "error_data.details"), field(object, "error_user_msg")),
	} {
		if text != "" {
			words = append(words, text)
		}
	}
	if trace := field(object, "fbtrace_id"); trace != "" {
		words = append(words, "trace "+trace)
	}
	if words != nil {
		e.Message += " (" + excerpt(strings.Join(words, "; ")) + ")"
	}
	return e
}

// classify goes by the code. The HTTP status misleads: rate limits come as 400,
// and some permanent errors as 500.
func classify(code int, subcode int64, httpStatus int) *Error {
	wait := func(action Action, after time.Duration, message string) *Error {
		return &Error{Action: action, RetryAfter: after, Message: message}
	}
	alert := func(action Action, message string) *Error {
		return &Error{Action: action, Alert: true, Message: message}
	}
	stop := func(action Action, message string) *Error { return &Error{Action: action, Message: message} }

	switch {
	case code == codeBadParameter && subcode == 33: // not a bad parameter, so plain text would fail too
		return alert(PauseNumber, "the id does not exist or the access token cannot reach it")
	case code == 3, code == 10, code >= 200 && code <= 299, code == 131005:
		return alert(PauseNumber, "the access token lacks a permission; it needs whatsapp_business_messaging and whatsapp_business_management")
	}
	switch code {
	case 2, 131016, 133004:
		return wait(Retry, time.Second, "WhatsApp is unavailable")
	case 1, 131000:
		return wait(Retry, time.Second, "WhatsApp failed for an unknown reason")
	case 131057, 2494100:
		return wait(Retry, time.Minute, "the number is under maintenance")
	case 4, 80007:
		return wait(SlowNumber, 5*time.Minute, "the app or account reached its call limit")
	case 130429:
		return wait(SlowNumber, time.Second, "the number reached its throughput limit")
	case 131056:
		return wait(SlowCustomer, time.Second, "too many messages went to this customer")
	case 0, 190:
		return alert(PauseNumber, "the access token is invalid, expired or revoked; create a new one for a system user")
	case 33, 133010, 131045, 131037:
		return alert(PauseNumber, "the number is deleted or unregistered, or its display name is not approved; check it in WhatsApp Manager")
	case 131042:
		return alert(PauseNumber, "the account has a billing problem; check its payment method in WhatsApp Manager")
	case 368, 131031, 130497:
		return alert(Permanent, "the account is restricted, locked or barred from the customer's country")
	case 131048, 131064:
		return alert(Permanent, "Meta limited this number for spam or misuse of templates")
	case 131047:
		return stop(WindowClosed, "more than 24 hours have passed since the customer wrote; send a template")
	case 131026:
		return stop(Permanent, "the customer is not on WhatsApp or cannot receive this message")
	case 131049, 130472:
		return stop(Permanent, "Meta withheld this marketing message; wait at least a day before another")
	case 131050:
		return stop(OptedOut, "the customer has stopped marketing messages")
	case 131021:
		return stop(Permanent, "a number cannot message itself")
	case 131030:
		return stop(Permanent, "the recipient is not on the test number's list")
	case 131062:
		return stop(Permanent, "this message needs the customer's phone number")
	case codeBadParameter, 131008, 131009, 131051, 135000:
		return stop(FallBack, "Meta refused a parameter")
	case 131053:
		return stop(FallBack, "Meta could not fetch the file or does not accept its type")
	case 2040:
		return stop(FallBack, "the customer cannot receive payment messages")
	case 134011:
		return alert(FallBack, "the business has not accepted WhatsApp's payment terms")
	case 2046, 2047:
		return stop(Permanent, "the order cannot move to that status")
	case codeMediaUnavailable:
		return stop(Permanent, "the customer's file is unavailable; ask for it again")
	case 132000, 132005, 132007, 132012, 132018:
		return stop(Permanent, "the parameters do not fit the template")
	case 132001, 132015, 132016:
		return stop(RefreshTemplates, "the template is paused, disabled or missing in that language")
	case 133005, 133008, 133009, 133016:
		return alert(Permanent, "the PIN is wrong or registration was tried too often")
	}
	if httpStatus >= http.StatusInternalServerError || httpStatus == http.StatusTooManyRequests {
		return wait(Retry, time.Second, "WhatsApp failed")
	}
	return stop(Permanent, "Meta refused it")
}
