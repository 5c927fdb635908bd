package app

import "github.com/prosahq/prosa/internal/limits"

func (a *App) limits() *limits.Service {
	return &limits.Service{DB: a.db, Tenants: a.tenants, Inbox: a.inbox}
}
