package httpapi

import (
	"context"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/prosahq/prosa/internal/conversions"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/reports"
)

type spreadsheet struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (a *api) registerReports() {
	r := a.resource(forAdmins, "", "channel", "Reports",
		"What conversations achieved and cost, and which conversions Meta is told of.")
	handle(r, r.standard(http.MethodGet, "/reports", "Get", "report", []string{"A cost is null while one of its prices is missing, and `missing_prices` names them."}), a.report)
	export := r.operation(r.standard(http.MethodGet, "/reports.csv", "Export", "report",
		[]string{"The report for a spreadsheet in the tenant's locale: pt-BR has semicolons and decimal commas."}))
	export.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{"text/csv": {Schema: &huma.Schema{Type: huma.TypeString}}}}}
	huma.Register(a.huma, export, func(ctx context.Context, query *reports.Query) (*spreadsheet, error) {
		report, err := a.report(ctx, callerOf(ctx).Tenant, query)
		if err != nil {
			return nil, explain(ctx, export.OperationID, err)
		}
		return &spreadsheet{Type: "text/csv; charset=utf-8", Body: report.CSV(),
			Disposition: fmt.Sprintf(`attachment; filename="prosa-%s-%s-%s.csv"`, report.By, report.From, report.To)}, nil
	})

	handle(r, r.standard(http.MethodGet, "/prices", "Get", "prices", nil),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (reports.Prices, error) {
			return a.Reports.Prices(ctx, tenant)
		})
	handle(r, r.standard(http.MethodPut, "/prices", "Set", "prices", []string{"Replaces them all. Reports use the present prices, for past days too."}),
		func(ctx context.Context, tenant id.Tenant, in *withBody[reports.Prices]) (reports.Prices, error) {
			return a.Reports.SetPrices(ctx, tenant, in.Body)
		})

	const path = "/channels/{id}/conversion-settings"
	handle(r, r.standard(http.MethodGet, path, "Get", "conversion settings", nil),
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Channel]) (conversions.Settings, error) {
			return a.Conversions.Settings(ctx, tenant, in.ID)
		})
	handle(r, r.standard(http.MethodPut, path, "Set", "conversion settings",
		[]string{"Turning them on asks Meta for the account's dataset. The token needs `whatsapp_business_manage_events`."}),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Channel, conversions.Settings]) (conversions.Settings, error) {
			return a.Conversions.Configure(ctx, tenant, in.ID, in.Body)
		})
}

func (a *api) report(ctx context.Context, tenant id.Tenant, query *reports.Query) (*reports.Report, error) {
	settings, err := a.Tenants.Get(ctx, tenant)
	if err != nil {
		return nil, err
	}
	return a.Reports.Report(ctx, settings, *query)
}
