package turns

import "github.com/prosahq/prosa/internal/reports"

// Price gives each step its cost, and the turn their sum.
func (t *Trace) Price(prices reports.Prices) { t.Cost = price(t.Steps, prices) }

func price(steps []Step, prices reports.Prices) *reports.Amounts {
	total := &reports.Amounts{}
	for i := range steps {
		step := &steps[i]
		step.Cost = prices.Cost(step.Model, step.Usage)
		total = total.Plus(step.Cost)
		for _, call := range step.Calls {
			total = total.Plus(price(call.Steps, prices))
		}
	}
	return total
}
