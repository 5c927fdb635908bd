package inbox

import (
	"hash/crc32"
	"time"

	"github.com/prosahq/prosa/internal/whatsapp"
)

// ReasonLoop is why a conversation waits when the other side seems to be a bot.
const ReasonLoop = "loop"

// Two bots would answer each other for ever. So each turn is paid for in time, and a
// conversation that runs more than paceCredit ahead of the clock goes to a person.
// That allows the tenant's limit of turns at once, and as many in each hour after that;
// but only five when each answers the same words, as it does with an auto-reply.
const (
	paceCredit = time.Hour
	repeatCost = 12 * time.Minute
	// minRepeat spares "sim" and "1", which people do say again and again.
	minRepeat = 20
	// noticeEvery is how often content that we cannot read is answered.
	noticeEvery = 10 * time.Minute
)

// unreadable is the AskedDigest of such content.
const unreadable = 1

// Paced reports whether the conversation can afford its next turn.
func (c *Change) Paced() bool { return c.BusyUntil.Sub(c.Now) <= paceCredit }

func (c *Change) spend(cost time.Duration) {
	if c.BusyUntil.Before(c.Now) {
		c.BusyUntil = c.Now
	}
	c.BusyUntil = c.BusyUntil.Add(cost)
}

// worthAnswering notes a customer's message, and reports whether it calls for a turn.
func (c *Change) worthAnswering(content *whatsapp.Content) bool {
	var digest int64
	if content.Kind == whatsapp.KindUnsupported {
		digest = unreadable
	} else if content.Kind == whatsapp.KindText && len(content.Text) >= minRepeat {
		digest = unreadable + 1 + int64(crc32.ChecksumIEEE([]byte(content.Text)))
	}
	if digest != 0 && digest == c.AskedDigest && !c.Unanswered() && c.Status == Bot {
		if digest == unreadable && c.Now.Sub(c.AskedAt) < noticeEvery {
			return false
		}
		c.spend(repeatCost)
	}
	if c.AskedDigest = digest; !c.Unanswered() && (c.Status == Bot || c.Status == Resolved) {
		c.spend(paceCredit / time.Duration(c.contactTurns))
	}
	return true
}
