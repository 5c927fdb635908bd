package db

// Waiting is how many steps the committer has yet to take up.
func (d *DB) Waiting() int { return len(d.committer.waiting) }
