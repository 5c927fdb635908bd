package tenants

import (
	"context"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// StatusKinds gives the kind of each of the tenant's own statuses, by name.
func (t Tenant) StatusKinds() map[string]string {
	kinds := make(map[string]string, len(t.Statuses))
	for _, status := range t.Statuses {
		kinds[status.Name] = status.Kind
	}
	return kinds
}

// Status reads a conversation's status as a caller names it. own is empty unless it is one of the tenant's own.
func (s *Store) Status(ctx context.Context, tenant id.Tenant, name string) (kind, own string, err error) {
	switch name {
	case "", "bot", "waiting", "human", "resolved":
		return name, "", nil
	}
	settings, err := s.Get(ctx, tenant)
	if err != nil {
		return "", "", err
	}
	kind, ok := settings.StatusKinds()[name]
	if !ok {
		return "", "", fault.Invalid("status", "must be bot, waiting, human, resolved or one of the tenant's own statuses")
	}
	return kind, name, nil
}
