package httpapi

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/tenants"
)

// maxAllowances is how many a process remembers. One that it forgets starts full.
const maxAllowances = 20_000

// spender has an allowance of its own, so that a runaway key leaves the tenant's people theirs.
// A new limit makes a new spender, and so holds at once.
type spender struct {
	tenant    id.Tenant
	people    bool
	perMinute int
}

// allowances counts tenants' requests in this process.
type allowances struct {
	buckets *lru.Cache[spender, *rate.Limiter]
}

func newAllowances() allowances {
	buckets, _ := lru.New[spender, *rate.Limiter](maxAllowances) // fails only for a size below 1
	return allowances{buckets}
}

// spend counts a request, or refuses it and sets Retry-After. A whole minute's may come at once.
func (a allowances) spend(caller accounts.Caller, reply http.ResponseWriter) error {
	if caller.Tenant.IsZero() || caller.Operator {
		return nil
	}
	who := spender{caller.Tenant, caller.Key.IsZero(), caller.RequestsPerMinute}
	bucket, known := a.buckets.Get(who)
	if !known {
		bucket = rate.NewLimiter(rate.Limit(who.perMinute)/60, who.perMinute)
		if earlier, raced, _ := a.buckets.PeekOrAdd(who, bucket); raced {
			bucket = earlier
		}
	}
	now := time.Now()
	if bucket.AllowN(now, 1) {
		return nil
	}
	seconds := max(1, int(math.Ceil((1-bucket.TokensAt(now))/float64(bucket.Limit()))))
	reply.Header().Set("Retry-After", strconv.Itoa(seconds))
	return &fault.Error{Kind: fault.KindThrottled, Message: fmt.Sprintf("the account is over its limit of %d requests a minute; try again in %d s", who.perMinute, seconds)}
}

// whileSuspended are the changes that a suspended tenant may still make: those that
// take access away, and those that its customers have a right to.
var whileSuspended = []string{
	"delete-api-key", "delete-member", "delete-invitation", "mark-conversation-read",
	"delete-contact", "delete-conversation", "close-own-tenant",
}

func checkSuspension(caller accounts.Caller, method, operation string) error {
	if caller.Suspended && method != http.MethodGet && !slices.Contains(whileSuspended, operation) {
		return tenants.Suspended.Err()
	}
	return nil
}
