package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/limits"
	"github.com/prosahq/prosa/internal/overview"
	"github.com/prosahq/prosa/internal/sandbox/terminal"
	"github.com/prosahq/prosa/internal/tenants"
)

// tenantVerbs are the operator's commands that concern one tenant.
var tenantVerbs = []string{"limits", "suspend", "resume"}

const governTimeout = time.Minute

// govern does one of tenantVerbs through the API, which checks and audits it, and prints how the tenant then stands.
func govern(ctx context.Context, environment map[string]string, args []string, out io.Writer) error {
	api := apiClient{http: egress.New(ownNetworks).Client(), key: environment["PROSA_OPERATOR_TOKEN"],
		url: strings.TrimRight(cmp.Or(environment["PROSA_PUBLIC_URL"], "http://"+cmp.Or(environment["PROSA_ADDR"], "127.0.0.1:8080")), "/")}
	switch verb := args[0]; {
	case len(args) < 2, verb == "suspend" && len(args) < 3, verb == "resume" && len(args) > 2:
		return errors.New(`give a tenant's name or id, and to suspend it a reason; see "prosa help operator"`)
	case api.key == "":
		return errors.New("set PROSA_OPERATOR_TOKEN as the API has it")
	}
	ctx, cancel := context.WithTimeout(ctx, governTimeout)
	defer cancel()
	tenant, err := findTenant(ctx, api, args[1])
	if err != nil {
		return err
	}
	path := "/tenants/" + tenant.ID.String()
	switch verb, rest := args[0], args[2:]; {
	case verb == "suspend":
		err = api.call(ctx, http.MethodPost, path+"/suspend", limits.SuspendInput{Reason: strings.Join(rest, " ")}, new(any))
	case verb == "resume":
		err = api.call(ctx, http.MethodPost, path+"/resume", nil, new(any))
	case len(rest) > 0:
		err = setLimits(ctx, api, path+"/limits", rest)
	}
	var standing limits.Standing
	if err == nil {
		err = api.call(ctx, http.MethodGet, path+"/limits", nil, &standing)
	}
	if err != nil {
		return err
	}
	return printStanding(out, tenant.Name, standing)
}

// findTenant takes only a whole name or id, so that a slip suspends nobody else.
func findTenant(ctx context.Context, api apiClient, name string) (overview.Tenant, error) {
	var found db.List[overview.Tenant]
	if err := api.call(ctx, http.MethodGet, "/overview?limit=200&q="+url.QueryEscape(name), nil, &found); err != nil {
		return overview.Tenant{}, err
	}
	exact := slices.DeleteFunc(slices.Clone(found.Items), func(t overview.Tenant) bool { return !strings.EqualFold(t.Name, name) && t.ID.String() != name })
	if len(exact) == 1 {
		return exact[0], nil
	}
	problem := fmt.Sprintf("%d tenants have the name or id %q", len(exact), name)
	for _, near := range found.Items[:min(len(found.Items), 10)] {
		problem += fmt.Sprintf("\n  %s  %s", near.ID, terminal.Printable(near.Name))
	}
	return overview.Tenant{}, errors.New(problem)
}

// setLimits applies settings such as storage_mb=500. Those of the budget keep its other parts.
func setLimits(ctx context.Context, api apiClient, path string, settings []string) error {
	var current struct {
		Limits struct {
			Budget map[string]any `json:"budget"`
		} `json:"limits"`
	}
	if err := api.call(ctx, http.MethodGet, path, nil, &current); err != nil {
		return err
	}
	patch, budget := map[string]any{}, current.Limits.Budget
	for _, setting := range settings {
		name, text, found := strings.Cut(setting, "=")
		if !found {
			return fmt.Errorf("%q is not a setting such as storage_mb=500", setting)
		}
		var value any = text
		if json.Valid([]byte(text)) {
			value = json.RawMessage(text)
		}
		if part, ok := strings.CutPrefix(name, "budget."); ok {
			budget[part], patch["budget"] = value, budget
		} else {
			patch[name] = value
		}
	}
	return api.call(ctx, http.MethodPatch, path, patch, new(any))
}

func printStanding(out io.Writer, name string, s limits.Standing) error {
	state := "is running"
	if s.Suspension != nil {
		state = "is suspended: " + s.Suspension.Reason
	} else if s.Halt == tenants.OverBudget {
		state = "has used up its budget"
	}
	fmt.Fprintf(out, "%s\n\n", terminal.Printable(name+" "+state))
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	budget := s.Limits.Budget
	fmt.Fprintf(table, "LIMIT\tALLOWED\tUSED\nconcurrent_turns\t%d\t%d\ncontact_turns\t%d\t\nrequests_per_minute\t%d\t\nstorage_mb\t%d\t%.1f\n",
		s.Limits.ConcurrentTurns, s.Use.Turns, s.Limits.ContactTurns, s.Limits.RequestsPerMinute, s.Limits.StorageMB, s.Use.StorageMB())
	tokens := "any"
	if budget.Tokens > 0 {
		tokens = fmt.Sprint(budget.Tokens)
	}
	fmt.Fprintf(table, "budget.tokens\t%s\t%d\n", tokens, s.Use.Tokens)
	if budget.Cost > 0 {
		fmt.Fprintf(table, "budget.cost\t%.2f %s\t%.2f\n", budget.Cost, budget.Currency, s.Use.Cost[budget.Currency])
	}
	return table.Flush()
}
