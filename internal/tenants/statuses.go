package tenants

// StatusKinds gives the kind of each of the tenant's own statuses, by name.
func (t Tenant) StatusKinds() map[string]string {
	kinds := make(map[string]string, len(t.Statuses))
	for _, status := range t.Statuses {
		kinds[status.Name] = status.Kind
	}
	return kinds
}
