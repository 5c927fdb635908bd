package reports

import (
	"math"
	"slices"
)

// Report is a tenant's figures for a range of days.
type Report struct {
	By       string  `json:"by" enum:"day,agent,ad"`
	From     string  `json:"from" format:"date"`
	To       string  `json:"to" format:"date"`
	TimeZone string  `json:"time_zone"`
	Rows     []*Row  `json:"rows" nullable:"false"`
	Total    Figures `json:"total"`

	locale string
}

// Row is one day, agent or ad.
type Row struct {
	Key  string `json:"key" doc:"The date, or the id of the agent or ad. Empty for what had no agent or ad."`
	Name string `json:"name,omitzero" doc:"The agent's name or the ad's headline."`
	Figures
}

// Figures are what happened and what it cost.
type Figures struct {
	Conversations   int64    `json:"conversations" doc:"Visits of customers that began in the period."`
	NeededPerson    int64    `json:"needed_person" doc:"Those that waited for a person or were taken over."`
	ResolvedAlone   int64    `json:"resolved_alone" doc:"Those that were resolved with no person."`
	ResolvedShare   *float64 `json:"resolved_share" doc:"resolved_alone over conversations. Null with no conversations."`
	Conversions     int64    `json:"conversions"`
	Revenue         Amounts  `json:"revenue" doc:"The conversions' values, by currency, less steps around a sale such as a checkout or a lead."`
	Tokens          Tokens   `json:"tokens"`
	DiscardedTokens int64    `json:"discarded_tokens" doc:"Those of the tokens that went on answers which were not used, mostly because the customer wrote again."`
	ModelCost       *Amounts `json:"model_cost" nullable:"true" doc:"By currency. Null if a price is missing."`
	BilledMessages  int64    `json:"billed_messages" doc:"Delivered messages that Meta charges for."`
	MetaFees        *Amounts `json:"meta_fees" nullable:"true" doc:"By currency. Null if a price is missing."`
	MissingPrices   []string `json:"missing_prices" nullable:"false" doc:"Such as \"model: some-model\" or \"meta: utility\"."`
}

// Amounts are sums of money by currency.
type Amounts map[string]float64

// Tokens are counts over all models.
type Tokens struct {
	Input  int64 `json:"input" doc:"Cached ones included."`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}

func newFigures() Figures {
	return Figures{Revenue: Amounts{}, ModelCost: &Amounts{}, MetaFees: &Amounts{}}
}

func (f *Figures) spend(s spending, prices Prices) {
	cost := &f.ModelCost
	if s.model == "" {
		cost = &f.MetaFees
		f.BilledMessages += s.count
	}
	f.Tokens = Tokens{f.Tokens.Input + s.Input, f.Tokens.Cached + s.Cached, f.Tokens.Output + s.Output}
	switch currency, amount, missing := prices.cost(s); {
	case missing != "":
		*cost = nil
		if at, found := slices.BinarySearch(f.MissingPrices, missing); !found {
			f.MissingPrices = slices.Insert(f.MissingPrices, at, missing)
		}
	case *cost != nil:
		(**cost)[currency] += amount
	}
}

// finish works out the share, and rounds away the noise of adding fractions.
func (f *Figures) finish() {
	if f.Conversations > 0 {
		f.ResolvedShare = new(round(float64(f.ResolvedAlone)/float64(f.Conversations), 1e4))
	}
	f.Revenue.round(1e2)
	f.ModelCost.round(1e8)
	f.MetaFees.round(1e8)
}

func (a *Amounts) round(scale float64) {
	if a != nil {
		for currency, amount := range *a {
			(*a)[currency] = round(amount, scale)
		}
	}
}

func round(value, scale float64) float64 { return math.Round(value*scale) / scale }
