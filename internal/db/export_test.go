package db

// Waiting is how many steps the committer has yet to take up.
func (d *DB) Waiting() int { return len(d.committer.waiting) }

// TenantRole is SQL for the name of the role that row-level security binds.
const TenantRole = tenantRole
