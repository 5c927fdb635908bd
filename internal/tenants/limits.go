package tenants

// Limits are what the operator allows a tenant. The column that holds them has their defaults.
type Limits struct {
	ConcurrentTurns   int    `json:"concurrent_turns" example:"1000" doc:"Turns under way at once. More queue."`
	ContactTurns      int    `json:"contact_turns" example:"120" doc:"Turns that one conversation may have at once, and in each hour after that. Then it goes to a person."`
	RequestsPerMinute int    `json:"requests_per_minute" example:"30000" doc:"On each replica of the API: once for the tenant's keys, and again for its people."`
	StorageMB         int64  `json:"storage_mb" example:"10000" doc:"Millions of bytes."`
	Budget            Budget `json:"budget"`
}

// Budget bounds what models are used for in a calendar month. A part that is left out bounds nothing.
type Budget struct {
	Tokens   int64   `json:"tokens,omitzero" minimum:"0" maximum:"1000000000000000" doc:"Input and output together. Needs no prices."`
	Cost     float64 `json:"cost,omitzero" minimum:"0" maximum:"1000000000000" doc:"Counts the models that have a price in this currency."`
	Currency string  `json:"currency,omitzero" pattern:"^[A-Z]{3}$" example:"USD" doc:"Needed with cost."`
}

// LimitsPatch changes the limits that are not nil.
type LimitsPatch struct {
	ConcurrentTurns   *int    `json:"concurrent_turns,omitempty" minimum:"1" maximum:"100000"`
	ContactTurns      *int    `json:"contact_turns,omitempty" minimum:"5" maximum:"100000"`
	RequestsPerMinute *int    `json:"requests_per_minute,omitempty" minimum:"60" maximum:"100000000"`
	StorageMB         *int64  `json:"storage_mb,omitempty" minimum:"1" maximum:"1000000000"`
	Budget            *Budget `json:"budget,omitempty" doc:"Replaces the monthly budget. An empty object is none."`
}
