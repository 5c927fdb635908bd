//go:build unix

package faults

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// tally is how a shop's conversations ended, beyond what is promised.
type tally struct {
	// waiting counts conversations by why they went to a person.
	waiting map[string]int
	// unpaid counts the orders that were answered without a charge known to have worked.
	unpaid int
}

// record is what Prosa has of one customer.
type record struct {
	Phone, Status, Reason string
	Messages, Conversions int
}

const sqlRecords = `
SELECT p.phone, c.status, coalesce(c.reason, ''),
       (SELECT count(*) FROM messages WHERE conversation_id = c.id AND author = 'customer'),
       (SELECT count(*) FROM conversions WHERE conversation_id = c.id)
FROM conversations c JOIN contacts p ON p.id = c.contact_id`

// wantPromisesKept lets all work end, and then checks every customer that the shop has had.
func (s *shop) wantPromisesKept() tally {
	s.t.Helper()
	s.settle()
	rows, _ := s.DB.Query(s.t.Context(), sqlRecords)
	records, err := pgx.CollectRows(rows, pgx.RowToStructByPos[record])
	must(s.t, err)

	s.mu.Lock()
	defer s.mu.Unlock()
	if len(records) != len(s.customers) {
		s.t.Errorf("%d customers have %d conversations", len(s.customers), len(records))
	}
	total := tally{waiting: map[string]int{}}
	for _, kept := range records {
		c := s.customers[kept.Phone]
		if broken := c.brokenPromise(kept); broken != "" {
			s.t.Errorf("%s\n   said %q\n    got %q\ncharged %q\n   kept %+v", broken, c.said, c.got, c.charged, kept)
		}
		if kept.Status == "waiting" {
			total.waiting[kept.Reason]++
		}
		for _, text := range c.got {
			if strings.HasPrefix(text, replyMark) && strings.Contains(text, "buy") && !strings.HasSuffix(text, paidMark) {
				total.unpaid++
			}
		}
	}
	return total
}

// wantAllAnswered is for a fault that must send nobody to a person.
func (s *shop) wantAllAnswered() tally {
	s.t.Helper()
	total := s.wantPromisesKept()
	if len(total.waiting) > 0 {
		s.t.Errorf("conversations went to a person: %v", total.waiting)
	}
	return total
}

// wantUnnoticed is for a fault that must not even leave a charge in doubt.
func (s *shop) wantUnnoticed() {
	s.t.Helper()
	if total := s.wantAllAnswered(); total.unpaid > 0 {
		s.t.Errorf("%d orders were not paid", total.unpaid)
	}
}

func (c *customer) brokenPromise(kept record) string {
	var replied, receipts []string
	for _, text := range c.got {
		replied = append(replied, answers(text)...)
		order, isReceipt := strings.CutPrefix(text, receiptMark)
		switch {
		case isReceipt && (slices.Contains(receipts, order) || slices.Contains(replied, order) || !slices.Contains(c.charged, order)):
			return "a receipt came twice, after its reply or with no charge"
		case isReceipt:
			receipts = append(receipts, order)
		case len(answers(text)) == 0:
			return fmt.Sprintf("%q is neither a reply nor a receipt", text)
		case strings.HasSuffix(text, paidMark) && !slices.Contains(receipts, replied[len(replied)-1]) && kept.Status != "waiting":
			return "a paid order has no receipt before its reply"
		}
	}
	waiting := kept.Status == "waiting" && kept.Reason != ""
	switch {
	case kept.Messages != len(c.said):
		return "an acknowledged message was lost or stored twice"
	case len(replied) > len(c.said) || !slices.Equal(replied, c.said[:len(replied)]):
		return "a message was skipped, answered twice or answered out of order"
	case len(replied) < len(c.said) && !waiting:
		return "a message has no reply, and no person was asked for one"
	case len(slices.Compact(slices.Sorted(slices.Values(c.charged)))) < len(c.charged):
		return "an order was charged twice"
	case kept.Conversions > len(c.charged), kept.Conversions < len(receipts), kept.Conversions > len(receipts) && !waiting:
		return "the conversions are not one for each receipt"
	}
	return ""
}
