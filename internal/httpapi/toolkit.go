package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/toolkit"
)

func (a *api) registerToolkit() {
	r := a.resource(forAdmins, "/toolkit", "tool group", "Built-in tools",
		"Name a group in an agent's `toolkit` to give it those tools. A binding with no `server_id` sets one's permission or fixed values.")
	handle(r.with(forAttendants), r.standard(http.MethodGet, "", "List", "tool groups", nil),
		func(context.Context, id.Tenant, *nothing) (db.List[toolkit.Group], error) {
			return db.List[toolkit.Group]{Items: append([]toolkit.Group{}, a.Agents.Toolkit...)}, nil
		})
}
