package agenda

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/oapi-codegen/nullable"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
)

// Service is something that can be booked.
type Service struct {
	ID      id.Service         `json:"id"`
	Name    string             `json:"name"`
	Minutes int                `json:"minutes"`
	Price   *elements.Centavos `json:"price,omitzero" doc:"In reais."`
}

// ServiceInput describes a new service, or changes the fields that it names.
type ServiceInput struct {
	Name    *string                              `json:"name,omitempty" maxLength:"100" example:"Corte de cabelo" doc:"Unique. Required for a new service."`
	Minutes *int                                 `json:"minutes,omitempty" minimum:"5" maximum:"1440" doc:"How long it takes: 30 unless given. Bookings already made keep their length."`
	Price   nullable.Nullable[elements.Centavos] `json:"price,omitzero" minimum:"0" doc:"In reais."`
}

const (
	serviceColumns = `id, name, minutes, price`
	sqlServices    = `SELECT ` + serviceColumns + ` FROM services WHERE tenant_id = $1 AND NOT removed ORDER BY name`
)

// Services gives all of a tenant's services, by name.
func (s *Store) Services(ctx context.Context, tenant id.Tenant) (db.List[Service], error) {
	services, err := read(ctx, s, tenant, func(tx pgx.Tx) ([]Service, error) { return all[Service](ctx, tx, sqlServices, tenant) })
	return db.List[Service]{Items: services}, err
}

// CreateService adds a service.
func (s *Store) CreateService(ctx context.Context, tenant id.Tenant, in ServiceInput) (Service, error) {
	return s.saveService(ctx, tenant, nil, in)
}

// UpdateService changes a service.
func (s *Store) UpdateService(ctx context.Context, tenant id.Tenant, service id.Service, in ServiceInput) (Service, error) {
	return s.saveService(ctx, tenant, &service, in)
}

func (s *Store) saveService(ctx context.Context, tenant id.Tenant, existing *id.Service, in ServiceInput) (Service, error) {
	return change(ctx, s, tenant, func(tx pgx.Tx) (Service, error) {
		service := Service{ID: id.New[id.Service](), Minutes: 30}
		services, err := all[Service](ctx, tx, sqlServices, tenant)
		if err == nil && existing != nil {
			service, err = byID(services, *existing, "service")
		}
		if err != nil {
			return service, err
		}
		set(&service.Name, in.Name)
		set(&service.Minutes, in.Minutes)
		if price, err := in.Price.Get(); err == nil {
			service.Price = &price
		} else if in.Price.IsNull() {
			service.Price = nil
		}
		service.Name = plain.OneLine(service.Name)
		if err := checkAmong(services, service); err != nil {
			return service, err
		}
		_, err = tx.Exec(ctx, `
INSERT INTO services (tenant_id, `+serviceColumns+`) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (tenant_id, id) DO UPDATE SET name = $3, minutes = $4, price = $5`, tenant, service.ID, service.Name, service.Minutes, service.Price)
		return service, err
	})
}

// DeleteService stops a service from being booked. Its bookings stay.
func (s *Store) DeleteService(ctx context.Context, tenant id.Tenant, service id.Service) error {
	_, err := change(ctx, s, tenant, func(tx pgx.Tx) (Service, error) {
		if _, err := tx.Exec(ctx, `UPDATE staff SET service_ids = array_remove(service_ids, $2) WHERE tenant_id = $1`, tenant, service); err != nil {
			return Service{}, err
		}
		return one[Service](ctx, tx, "service",
			`UPDATE services SET removed = true WHERE tenant_id = $1 AND id = $2 AND NOT removed RETURNING `+serviceColumns, tenant, service)
	})
	return err
}

// named is a service or a member of staff.
type named interface{ identity() ([16]byte, string) }

func (s Service) identity() ([16]byte, string) { return s.ID, s.Name }

func byID[T named](items []T, wanted [16]byte, noun string) (none T, err error) {
	for _, item := range items {
		if key, _ := item.identity(); key == wanted {
			return item, nil
		}
	}
	return none, fault.NotFound(noun)
}

// checkAmong keeps names unique, since the model chooses by name.
func checkAmong[T named](items []T, item T) error {
	key, name := item.identity()
	others := slices.DeleteFunc(slices.Clone(items), func(other T) bool {
		otherKey, _ := other.identity()
		return otherKey == key
	})
	switch {
	case name == "":
		return fault.Invalid("name", "is required")
	case slices.ContainsFunc(namesOf(others), func(other string) bool { return sameName(other, name) }):
		return fault.Invalid("name", "another has this name")
	case len(others) >= maxListed:
		return fault.Conflict("an agenda has %d services and %[1]d staff at most", maxListed)
	}
	return nil
}

func namesOf[T named](items []T) []string {
	names := make([]string, len(items))
	for i, item := range items {
		_, names[i] = item.identity()
	}
	return names
}
