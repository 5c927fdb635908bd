package main

import (
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
)

func TestOperatorLimitsSuspendsAndResumesATenant(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Customer.Asks("hello")
	want := func(text string, args ...string) {
		t.Helper()
		var out strings.Builder
		if err := govern(t.Context(), map[string]string{"PROSA_PUBLIC_URL": app.URL, "PROSA_OPERATOR_TOKEN": app.Operator.Key}, args, &out); err != nil {
			out.WriteString("failed: " + err.Error())
		}
		if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), text) {
			t.Errorf("%q: want %q in:\n%s", args, text, out.String())
		}
	}
	want("storage_mb 10000 0.0 budget.tokens any 110", "limits", "padaria aurora")
	want("storage_mb 5 0.0 budget.tokens any 110 budget.cost 9.50 USD 0.00", "limits", app.ID, "storage_mb=5", "budget.cost=9.5", "budget.currency=USD")
	want("has used up its budget", "limits", app.ID, "budget.tokens=100")
	want("budget.tokens any 110 budget.cost 9.50 USD", "limits", app.ID, "budget.tokens=0")
	want("contact_turns: expected number >= 5", "limits", app.ID, "contact_turns=0")
	want("speed: unexpected property", "limits", app.ID, "speed=1")
	want("failed: 0 tenants have the name or id \"Padaria\" "+app.ID, "suspend", "Padaria", "Unpaid")
	want("failed: give a tenant's name", "suspend", app.ID)
	want("Padaria Aurora is suspended: Unpaid since March", "suspend", app.ID, "Unpaid", "since", "March")
	want("Padaria Aurora is running", "resume", app.ID)
}
