package bench

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/whatsapp"
)

// patience is how long a reply may take before it counts as lost.
const patience = 2 * time.Minute

// customer is someone who writes to a tenant.
type customer struct {
	tenant  *tenant
	phone   string
	replied chan time.Time
	// reporting is the statuses of a reply on their way.
	reporting sync.WaitGroup

	mu sync.Mutex
	// owed has the serials that may be answered. Each may be once.
	owed map[int64]bool
}

// newCustomer gives one of the tenant's returning customers while they last, and then strangers.
func (s *stack) newCustomer(t *tenant) *customer {
	c := &customer{tenant: t, replied: make(chan time.Time, 1), owed: map[int64]bool{}}
	select {
	case c.phone = <-t.returning:
	default:
		c.phone = fmt.Sprintf("55219%08d", 60_000_000+s.serial.Add(1)%40_000_000)
	}
	s.customers.Store(t.Number+c.phone, c)
	return c
}

// say delivers a message, which is to be answered only if it is the last of its burst.
func (s *stack) say(ctx context.Context, c *customer, last bool) {
	serial := s.serial.Add(1)
	if last {
		c.mu.Lock()
		c.owed[serial] = true
		c.mu.Unlock()
	}
	s.deliver(ctx, c.tenant, `"contacts":[{"profile":{"name":"Marina Duarte"},"wa_id":"%[1]s","user_id":"BR.%[1]s"}],"messages":[{"from":"%[1]s",`+
		`"from_user_id":"BR.%[1]s","id":"wamid.in%[2]d","timestamp":"%[3]d","type":"text","text":{"body":"Oi, onde está o meu pedido? É o %[4]s%[5]c%[2]d."}}]`,
		c.phone, serial, time.Now().Unix(), mark, asked)
}

// wait gives the time at which the customer's reply reached Meta.
func (s *stack) wait(ctx context.Context, c *customer) (at time.Time) {
	select {
	case at = <-c.replied:
	case <-ctx.Done():
	case <-time.After(patience):
		s.fail(fmt.Errorf("%s had no reply in %v", c.phone, patience))
	}
	return at
}

// deliver posts a signed webhook. format and args give the fields of its value.
func (s *stack) deliver(ctx context.Context, t *tenant, format string, args ...any) {
	body := fmt.Appendf(make([]byte, 0, 1024), `{"object":"whatsapp_business_account","entry":[{"id":"%[1]s","changes":[{"field":"messages","value":{`+
		`"messaging_product":"whatsapp","metadata":{"display_phone_number":"551140000000","phone_number_id":"%[1]s"},`, t.Number)
	body = append(fmt.Appendf(body, format, args...), "}}]}]}"...)
	if err := s.meta.post(ctx, t.WebhookPath, whatsapp.SignatureHeader+": "+whatsapp.Sign(body, appSecret), body); err != nil {
		s.fail(fmt.Errorf("deliver a webhook: %w", err))
	}
}

// accept is Meta taking a message. Anything but a first reply to what its recipient asked ends the run.
func (s *stack) accept(out []byte, t *tenant, send []byte) []byte {
	phone := strings.TrimPrefix(gjson.GetBytes(send, "to").Str, "+")
	stage, serial := lastMark(send)
	known, _ := s.customers.Load(t.Number + phone)
	c, _ := known.(*customer)
	if c == nil || stage != answered || !c.settle(serial) {
		s.fail(fmt.Errorf("a reply was wrong or repeated: %s", send))
		return append(out, "{}"...)
	}
	if t.statuses {
		callback := gjson.GetBytes(send, "biz_opaque_callback_data").Raw
		c.reporting.Go(func() { s.report(c, serial, callback) })
	}
	select {
	case c.replied <- time.Now():
	default: // someone who floods does not read
	}
	return fmt.Appendf(out, `{"messaging_product":"whatsapp","contacts":[{"wa_id":%q}],"messages":[{"id":"wamid.out%d"}]}`, phone, serial)
}

func (c *customer) settle(serial int64) (owed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	owed = c.owed[serial]
	delete(c.owed, serial)
	return owed
}

// report posts the three statuses of a reply.
func (s *stack) report(c *customer, serial int64, callback string) {
	for _, status := range []string{`"sent"`, `"delivered","pricing":{"billable":true,"pricing_model":"PMP","type":"regular","category":"service"}`, `"read"`} {
		s.deliver(s.alive, c.tenant, `"statuses":[{"id":"wamid.out%d","status":%s,"timestamp":"%d","recipient_id":"%s","biz_opaque_callback_data":%s}]`,
			serial, status, time.Now().Unix(), c.phone, callback)
	}
}
